package io.hexskew.count;

import io.hexskew.key.grid.Cells;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The sample of one partition's offsets in one window. They are cut into equal slices, and a
 * cluster begins at a random offset of each, so no long run of records can lie between clusters. To
 * grow, the sample halves every slice. See {@link ClusterEstimator} for its estimates.
 */
final class PartitionSample {
  /** A cluster's least and greatest length in offsets. */
  record Length(int least, int most) {}

  private final WindowOffsets.Range range;
  private final long offsets;
  private final Length length;
  private final SplittableRandom random;
  private final List<Cluster> clusters = new ArrayList<>();

  /** Where each cluster was drawn, as a part of the range. */
  private final List<Double> places = new ArrayList<>();

  PartitionSample(WindowOffsets.Range range, Length length, long seed) {
    this.range = range;
    this.length = length;
    offsets = range.to() - range.from();
    random = new SplittableRandom(seed);
  }

  int partition() {
    return range.partition();
  }

  long offsets() {
    return offsets;
  }

  List<Cluster> clusters() {
    return clusters;
  }

  int draws() {
    return clusters.size();
  }

  /** Doubles the clusters until there are at least so many. Returns the new ones, to be read. */
  List<Cluster> extendTo(int wanted) {
    int before = draws();
    if (before == 0 && wanted > 0) {
      draw(random.nextDouble());
    }
    while (draws() < wanted && !isWhole()) {
      int slices = 2 * draws();
      for (double place : List.copyOf(places)) {
        int emptyHalf = (int) (place * slices) ^ 1;
        draw((emptyHalf + random.nextDouble()) / slices);
      }
    }
    return List.copyOf(clusters.subList(before, draws()));
  }

  /** Replaces the sample by one cluster of all offsets, unless all have been read. */
  List<Cluster> extendToAll() {
    if (isWhole()) {
      return List.of();
    }
    clusters.clear();
    clusters.add(Cluster.ofAll(partition(), range.from(), range.to()));
    return List.copyOf(clusters);
  }

  boolean isWhole() {
    return draws() == 1 && clusters.get(0).offsets() == offsets;
  }

  /** The records among the offsets. Until a cluster has been read, all count. */
  long events() {
    return clusters.isEmpty() ? offsets : Math.round(total(cluster -> cluster.records().size()));
  }

  long markers() {
    return offsets - events();
  }

  double eventsVariance() {
    return variance(cluster -> cluster.records().size());
  }

  double bytes() {
    return total(Cluster::bytes);
  }

  /** The share of the records that was read. */
  double rate() {
    return (double) records() / Math.max(1, events());
  }

  /** Whether its clusters show several keys, but each of them hardly more than one. */
  boolean hasBatchesOfOneKey() {
    long keys = keysAmongFirst(Long.MAX_VALUE);
    return keys > 1 && keys <= 2L * draws() && records() > 4 * keys && unseen() > 0;
  }

  /** About how many records have such a timestamp. */
  double stamped(LongPredicate test) {
    return total(
        cluster ->
            (double)
                IntStream.range(0, cluster.records().size())
                    .filter(i -> test.test(cluster.records().timestamp(i)))
                    .count());
  }

  /** Counts each record for all that it stands for, in whole numbers that add up to the events. */
  void countInto(LocalAggregator.Slot slot, LongPredicate late) {
    long events = events();
    long left = records();
    double due = 0;
    long counted = 0;
    for (Cluster cluster : clusters) {
      RecordBuffer records = cluster.records();
      for (int i = 0; i < records.size(); i++) {
        due += weight(cluster);
        long upTo = --left == 0 ? events : Math.min(events, Math.round(due));
        if (upTo > counted) {
          records.count(i, upTo - counted, late.test(records.timestamp(i)), slot);
        }
        counted = upTo;
      }
    }
  }

  /** {@code commonRate} is the {@link #rate} at which to count distinct keys. */
  SampleStats stats(double commonRate) {
    double events = events();
    return new SampleStats(
        events(),
        0,
        0,
        records(),
        draws(),
        markers(),
        keysAmongFirst(Math.round(commonRate * events)),
        isWhole() ? 0 : Math.round(unseen()),
        isWhole() ? 0 : events * events / ClusterEstimator.effectiveSize(clusters),
        eventsVariance(),
        variance(Cluster::bytes));
  }

  private void draw(double place) {
    long last = Math.max(range.from(), range.to() - length.least());
    long from = Math.min(last, range.from() + (long) (place * offsets));
    places.add(place);
    clusters.add(
        new Cluster(
            partition(),
            from,
            Math.min(range.to(), from + length.least()),
            Math.min(range.to(), from + length.most())));
  }

  private long records() {
    return clusters.stream().mapToLong(cluster -> cluster.records().size()).sum();
  }

  private double weight(Cluster cluster) {
    return (double) offsets / draws() / cluster.offsets();
  }

  private double total(ToDoubleFunction<Cluster> figure) {
    return clusters.stream().mapToDouble(c -> weight(c) * figure.applyAsDouble(c)).sum();
  }

  private double variance(ToDoubleFunction<Cluster> figure) {
    return ClusterEstimator.varianceOfMean(
        clusters.stream()
            .mapToDouble(c -> offsets * figure.applyAsDouble(c) / c.offsets())
            .toArray());
  }

  /**
   * Good and Turing's estimate: keys that were missed weigh as much as those met in one run only.
   */
  private double unseen() {
    Long2IntOpenHashMap runs = new Long2IntOpenHashMap();
    for (Cluster cluster : clusters) {
      RecordBuffer records = cluster.records();
      for (int i = 0; i < records.size(); i++) {
        runs.addTo(records.id(i), i == 0 || records.id(i) != records.id(i - 1) ? 1 : 0);
      }
    }
    return total(
        cluster ->
            (double)
                IntStream.range(0, cluster.records().size())
                    .filter(i -> runs.get(cluster.records().id(i)) == 1)
                    .count());
  }

  private long keysAmongFirst(long records) {
    return clusters.stream()
        .map(Cluster::records)
        .flatMapToLong(read -> IntStream.range(0, read.size()).mapToLong(read::id))
        .limit(records)
        .filter(id -> id != Cells.NONE)
        .distinct()
        .count();
  }
}
