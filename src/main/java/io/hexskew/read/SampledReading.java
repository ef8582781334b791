package io.hexskew.read;

import io.hexskew.count.Cluster;
import io.hexskew.count.MarkerCheck;
import io.hexskew.count.MarkerCheck.Extent;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.SampleCost;
import io.hexskew.count.Tolerance;
import io.hexskew.count.WindowOffsets;
import io.hexskew.count.WindowReading;
import io.hexskew.count.WindowSample;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.LogSizes;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.model.Notice;
import io.hexskew.model.Rule;
import io.hexskew.skew.SampledCauses;
import io.hexskew.skew.ScoringConfig;
import io.hexskew.skew.SkewScores;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;

/** Counts windows by their offsets, and estimates their keys and bytes from a sample. */
final class SampledReading extends LookUpReading {
  /** A skewed window's sample may hold as many records as so many more partitions. */
  private static final int PARTITIONS_A_SAMPLE = 32;

  private static final int SMALL_IN_A_ROW = 2;
  private static final int MEASURED_PARTITIONS = 4;
  private static final int MOST_MEASURED_RECORDS = 1 << 14;

  /** Large records come and go, so a partition that had them is watched for this many windows. */
  private static final int LARGE_FOR = 12;

  /** More consecutive offsets without a record than transaction markers explain. */
  static final int COMPACTED_GAP = 3;

  private final LogSizes sizes;

  SampledReading(KafkaAdmin admin, PartitionSampler sampler, SchemaCache schemas, Clock clock) {
    super(admin, sampler, schemas);
    sizes = new LogSizes(admin, clock);
  }

  @Override
  WindowPolicy policy(TopicReader topic) {
    return new Policy(topic);
  }

  @Override
  int weight(int partitions) {
    return partitions + PARTITIONS_A_SAMPLE;
  }

  static WindowSample.Judging judging(
      ScoringConfig config, int partitions, LongPredicate outOfOrder) {
    Rule rule = config.rule();
    return new WindowSample.Judging(
        rule.calmRatio(),
        counts -> new SkewScores(counts).breaches(rule),
        summary -> SampledCauses.isInDoubt(summary, partitions, rule),
        config.topCells(),
        outOfOrder);
  }

  private final class Policy implements WindowPolicy {
    private final ScoringConfig config;
    private final long size;
    private final Tolerance tolerance;
    private final boolean compacted;
    private final boolean measures;
    private final Map<Integer, Long> largeUntil = new HashMap<>();
    private SampleCost cost;
    private boolean markers;
    private int smallWindows;
    private long lastSearched;

    Policy(TopicReader topic) {
      config = topic.options().scoring();
      size = config.windows().size();
      tolerance = Tolerance.of(config.windows(), config.grace());
      compacted = topic.splits().topic().compacted();
      measures = !compacted && topic.sampleCost().isEmpty();
      cost = topic.sampleCost().orElse(SampleCost.typical(topic.splits().cursors().size()));
    }

    /** Fetches where the busiest partitions stand show how large batches and records are. */
    @Override
    public List<Cluster> measure(List<WindowOffsets.Range> backlog) {
      return backlog.stream()
          .filter(range -> measures && range.size() > 0)
          .sorted(Comparator.comparingLong(WindowOffsets.Range::size).reversed())
          .limit(MEASURED_PARTITIONS)
          .map(
              range ->
                  Cluster.ofTwoFetches(
                      range.partition(),
                      range.from(),
                      Math.min(range.to(), range.from() + MOST_MEASURED_RECORDS)))
          .toList();
    }

    @Override
    public void measured(List<Cluster> clusters, List<WindowOffsets.Range> backlog, long windows) {
      cost = cost.after(clusters);
      markers = clusters.stream().anyMatch(c -> c.records().size() < c.to() - c.from());
      // Traffic may have ended long before the range does, which its rate at the start shows.
      Set<Integer> measured = clusters.stream().map(Cluster::partition).collect(Collectors.toSet());
      double byRate =
          backlog.stream()
                  .filter(range -> measured.contains(range.partition()))
                  .mapToLong(WindowOffsets.Range::size)
                  .sum()
              / (size * clusters.stream().mapToDouble(Cluster::offsetsPerMilli).sum());
      double offsets = (double) backlog.stream().mapToLong(WindowOffsets.Range::size).sum();
      smallWindows =
          cost.size(offsets / Math.max(1, Math.min((double) windows, byRate))) <= 1
              ? SMALL_IN_A_ROW
              : 0;
    }

    @Override
    public WindowReading begin(WindowEnds.Found window, boolean late) {
      WindowOffsets offsets = window.offsets();
      if (late && !markers && !looksSkewed(offsets, config.rule())) {
        return new MarkerCheck(offsets, Extent.NOTHING);
      }
      largeUntil.values().removeIf(until -> until < offsets.window());
      return new WindowSample(
          offsets,
          judging(config, offsets.partitions(), outOfOrder(offsets.window())),
          new WindowSample.Prior(
              cost, markers, Set.copyOf(largeUntil.keySet()), diskBytes(window)));
    }

    @Override
    public List<PartialCounts> end(WindowEnds.Found window, WindowReading reading) {
      WindowOffsets offsets = window.offsets();
      if (!(reading instanceof WindowSample sample)) {
        smallWindows = 0;
        return reading.counts();
      }
      if (compacted && sample.longestGap() >= COMPACTED_GAP) {
        // Offsets still count every write, but the records that are left say nothing about them.
        return new MarkerCheck(offsets, Extent.NOTHING).counts();
      }
      if (offsets.total() > 0) {
        markers = sample.foundMarkers();
        // Only a search that recurs is part of what each window costs.
        cost = sample.cost().withSearchOf(Math.min(lastSearched, window.searched()));
        lastSearched = window.searched();
        sample
            .withLargeRecords()
            .forEach(p -> largeUntil.put(p, offsets.window() + LARGE_FOR * size));
      }
      // An empty window of history may well be the last before the traffic starts.
      if (offsets.total() > 0 || config.live()) {
        smallWindows = sample.size() <= SampleCost.SMALL_AGAIN ? smallWindows + 1 : 0;
      }
      return sample.counts();
    }

    @Override
    public boolean hasMarkers() {
      return markers && !compacted;
    }

    @Override
    public Optional<SampleCost> tooSmall() {
      return smallWindows >= SMALL_IN_A_ROW && !compacted ? Optional.of(cost) : Optional.empty();
    }

    /** As when two clocks write to the partition: the spans in which records may have arrived. */
    @Override
    public List<Notice.Doubt> doubts(WindowEnds.Closed closed, WindowReading reading, long now) {
      if (closed.evidence() == WindowEnds.Evidence.END_OFFSET
          || !(reading instanceof WindowSample sample)) {
        return List.of();
      }
      LongPredicate outOfOrder = outOfOrder(closed.window());
      long end = closed.window() + size;
      // With no record in the next window, they may have come at any time until there is one.
      boolean undated = closed.next().window() > end;
      double records =
          sample.stamped(
              closed.partition(),
              time -> outOfOrder.test(time) && (undated || (time > 0 && time <= now)));
      if (records <= 2 * WindowEnds.FEW) {
        return List.of();
      }
      List<Notice.Doubt> doubts = new ArrayList<>();
      if (undated) {
        doubts.add(
            new Notice.Doubt(closed.window(), closed.next().window() + size, Math.round(records)));
      }
      // Spread over a long gap they weigh nothing, yet this window's count holds them all.
      if (3 * records > closed.offsets()) {
        doubts.add(new Notice.Doubt(closed.window(), end, closed.offsets()));
      }
      return doubts;
    }

    private Map<Integer, Double> diskBytes(WindowEnds.Found window) {
      Map<Integer, Double> perOffset = new HashMap<>();
      if (window.offsets().total() > 0) {
        Map<Integer, Long> onDisk = sizes.of(window.offsets().topic());
        for (WindowOffsets.Range log : window.logs()) {
          Long bytes = onDisk.get(log.partition());
          if (bytes != null && log.size() > 0) {
            perOffset.put(log.partition(), (double) bytes / log.size());
          }
        }
      }
      return perOffset;
    }

    private LongPredicate outOfOrder(long window) {
      return time ->
          time < window - tolerance.behind() || time >= window + size + tolerance.ahead();
    }
  }
}
