package io.hexskew.count;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Estimates one window's keys, cells and bytes. It fetches about a fiftieth of the window, and more
 * only where that decides something: on a hot partition, on one with large records, and while the
 * cause is in doubt.
 */
public final class WindowSample implements WindowReading {
  /** Of a window's bytes. */
  public static final double USUAL_SHARE = 0.02;

  /** Two clusters are the fewest that show a variance. */
  private static final int LEAST_DRAWS = 2;

  private static final int MOST_DRAWS_IF_CALM = 8;

  /** For markers, out-of-order timestamps, or large records that nothing else would point to. */
  private static final int DRAWS_IF_UNTIDY = 4;

  /** Where a batch holds one key, fewer would make whichever key was drawn look busy. */
  private static final int DRAWS_IF_ONE_KEY = 16;

  /** The hottest partition gets this many times the draws of a calm one. */
  private static final int HOTTEST = 8;

  /** A run of a twentieth of a partition's records then holds three clusters. */
  private static final int DRAWS_IF_LARGE = 64;

  private static final int MOST_FURTHER_DRAWS = 256;
  private static final double GREATEST_SHARE = 0.25;

  /** Fewer records would each stand for too many. Where they are large, more would cost a fetch. */
  private static final int USUAL_SHORTEST_CLUSTER = 16;

  private static final int SHORTEST_CLUSTER = 4;

  /** Records that are so many times the others' size may be what makes a partition hot. */
  private static final double LARGER = 1.2;

  /**
   * What a sample must know of how its window will be judged.
   *
   * @param hotRatio the fair shares from which a partition may come to matter
   * @param outOfOrder whether a timestamp is too far from the window to be trusted
   */
  public record Judging(
      double hotRatio,
      Predicate<long[]> breaches,
      Predicate<WindowSummary> causeInDoubt,
      int topKeys,
      LongPredicate outOfOrder) {}

  /**
   * What is known of the topic before the window is read.
   *
   * @param markers it has transaction markers
   * @param large the partitions that have lately had large records
   * @param diskBytes by partition, the bytes on disk for each offset; empty where unknown
   */
  public record Prior(
      SampleCost cost, boolean markers, Set<Integer> large, Map<Integer, Double> diskBytes) {}

  private final WindowOffsets offsets;
  private final Judging judging;
  private final Prior prior;
  private final List<PartitionSample> samples;
  private final Set<Integer> large = new HashSet<>();
  private SampleCost cost;
  private @Nullable List<PartialCounts> counts;

  public WindowSample(WindowOffsets offsets, Judging judging, Prior prior) {
    this.offsets = offsets;
    this.judging = judging;
    this.prior = prior;
    cost = prior.cost();
    int most = offsets.longestCluster();
    int ofAFetch = (int) Math.min(most, cost.fetchBytes() / cost.recordBytes());
    int least = Math.max(SHORTEST_CLUSTER, Math.min(USUAL_SHORTEST_CLUSTER, ofAFetch / 4));
    // A fetch tends to end at a marker, so only clusters of a fixed length count markers fairly.
    int fixed = Math.max(USUAL_SHORTEST_CLUSTER, ofAFetch);
    samples =
        offsets.samples(
            prior.markers()
                ? new PartitionSample.Length(fixed, fixed)
                : new PartitionSample.Length(least, most));
    large.addAll(
        withLargeRecords(s -> s.offsets() * prior.diskBytes().getOrDefault(s.partition(), 0.0)));
  }

  /** Of a skewed window. */
  static int leastDraws(int partitions) {
    return LEAST_DRAWS * (partitions + HOTTEST);
  }

  @Override
  public List<Cluster> next() {
    List<Cluster> next = plan();
    counts = next.isEmpty() ? counts : null;
    return next;
  }

  @Override
  public List<PartialCounts> counts() {
    if (counts == null) {
      counts = count();
    }
    return counts;
  }

  @Override
  public boolean foundMarkers() {
    return sum(PartitionSample::markers) > 0;
  }

  /** The most consecutive offsets that were seen to hold no record. */
  public long longestGap() {
    return clusters().stream().mapToLong(Cluster::longestGap).max().orElse(0);
  }

  /** What the next window's sample can expect. */
  public SampleCost cost() {
    return cost;
  }

  /** See {@link SampleCost#size}. */
  public double size() {
    return cost.size(offsets.total(), sum(PartitionSample::bytes));
  }

  /** The partitions that large records make hot, as far as the sample shows. */
  public Set<Integer> withLargeRecords() {
    return withLargeRecords(PartitionSample::bytes);
  }

  /** About how many of a partition's records have such a timestamp. */
  public double stamped(int partition, LongPredicate test) {
    return sum(sample -> sample.partition() == partition ? sample.stamped(test) : 0);
  }

  private List<Cluster> plan() {
    List<Cluster> next = new ArrayList<>();
    if (draws() == 0) {
      samples.forEach(sample -> next.addAll(sample.extendTo(1)));
      return next;
    }
    cost = cost.after(clusters());
    if (size() <= 1) {
      samples.forEach(sample -> next.addAll(sample.extendToAll()));
      return next;
    }
    large.addAll(withLargeRecords());
    Draws draws = new Draws();
    extend(draws::wanted, next);
    if (next.isEmpty() && draws.skewed && room() > 0 && isCauseInDoubt()) {
      extend(sample -> 2 * sample.draws(), next);
    }
    return next;
  }

  /** Those that want most are served first. */
  private void extend(ToIntFunction<PartitionSample> wanted, List<Cluster> next) {
    Map<PartitionSample, Integer> wants = new LinkedHashMap<>();
    Map<PartitionSample, Double> fetchesIfWhole = new HashMap<>();
    for (PartitionSample sample : samples) {
      if (!sample.isWhole()) {
        wants.put(sample, wanted.applyAsInt(sample));
        fetchesIfWhole.put(sample, fetches(sample.offsets(), sample.bytes()));
      }
    }
    double room = room() - wants.keySet().stream().filter(s -> s.draws() < LEAST_DRAWS).count();
    for (Map.Entry<PartitionSample, Integer> want :
        wants.entrySet().stream()
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .toList()) {
      PartitionSample sample = want.getKey();
      int draws = Math.max(LEAST_DRAWS, sample.draws());
      for (; draws < want.getValue() && draws <= room; draws *= 2) {
        room -= draws;
      }
      boolean cheaperWhole =
          draws > sample.draws() && requireNonNull(fetchesIfWhole.get(sample)) <= draws;
      next.addAll(cheaperWhole ? sample.extendToAll() : sample.extendTo(draws));
    }
  }

  /** How many more clusters may be drawn. */
  private double room() {
    int least = leastDraws(samples.size());
    return Math.max(least, Math.min(least + MOST_FURTHER_DRAWS, GREATEST_SHARE * fetchesIfWhole()))
        - draws();
  }

  private double fetchesIfWhole() {
    return fetches(offsets.total(), sum(PartitionSample::bytes));
  }

  private double fetches(long records, double bytes) {
    return (bytes + (double) SampleCost.RECORD_OVERHEAD * records) / cost.fetchBytes();
  }

  private Set<Integer> withLargeRecords(ToDoubleFunction<PartitionSample> bytes) {
    double all = sum(bytes);
    double total = (double) offsets.total();
    return samples.stream()
        .filter(
            sample -> {
              double share = bytes.applyAsDouble(sample) / all;
              return share * offsets.partitions() >= judging.hotRatio()
                  && share >= LARGER * sample.offsets() / total;
            })
        .map(PartitionSample::partition)
        .collect(Collectors.toSet());
  }

  private boolean isCauseInDoubt() {
    return counts().stream()
        .map(bucket -> WindowSummary.of(bucket, judging.topKeys()))
        .reduce((some, more) -> some.plus(more, judging.topKeys()))
        .filter(judging.causeInDoubt())
        .isPresent();
  }

  private List<PartialCounts> count() {
    // Distinct keys cannot be scaled up, but at one rate on all partitions they can be compared.
    double commonRate =
        samples.stream()
            .filter(sample -> sample.events() > 0)
            .mapToDouble(PartitionSample::rate)
            .min()
            .orElse(0);
    LocalAggregator scaled = new LocalAggregator();
    for (PartitionSample sample : samples) {
      LocalAggregator.Slot slot = scaled.slot(offsets.window(), sample.partition());
      sample.countInto(slot, judging.outOfOrder());
      slot.add(sample.stats(commonRate));
    }
    return scaled.drain();
  }

  private List<Cluster> clusters() {
    return samples.stream().flatMap(sample -> sample.clusters().stream()).toList();
  }

  private double draws() {
    return sum(PartitionSample::draws);
  }

  private double sum(ToDoubleFunction<PartitionSample> figure) {
    return samples.stream().mapToDouble(figure).sum();
  }

  /** How many clusters each partition calls for, as the sample shows the window so far. */
  private final class Draws {
    final long[] events = samples.stream().mapToLong(PartitionSample::events).toArray();
    final double total = Math.max(1, Arrays.stream(events).sum());
    final long most = Arrays.stream(events).max().orElse(0);
    final boolean skewed =
        most / total * offsets.partitions() >= judging.hotRatio()
            || judging.breaches().test(Arrays.copyOf(events, offsets.partitions()));
    final int usual =
        Integer.highestOneBit(
            (int)
                Math.max(
                    LEAST_DRAWS,
                    Math.min(
                        MOST_DRAWS_IF_CALM,
                        USUAL_SHARE * fetchesIfWhole() / (samples.size() + HOTTEST))));

    int wanted(PartitionSample sample) {
      if (large.contains(sample.partition()) || prior.large().contains(sample.partition())) {
        return DRAWS_IF_LARGE;
      }
      double byShare = !skewed ? 0 : sample.events() == most ? 1 : sample.events() / total;
      boolean untidy =
          sample.markers() > 0
              || 10 * sample.stamped(judging.outOfOrder()) > sample.events()
              || (!skewed && prior.diskBytes().isEmpty());
      int least = sample.hasBatchesOfOneKey() ? DRAWS_IF_ONE_KEY : untidy ? DRAWS_IF_UNTIDY : 0;
      return Math.max((int) (HOTTEST * usual * byShare), Math.max(usual, least));
    }
  }
}
