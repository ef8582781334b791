package io.hexskew.placement;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Sampled records, each weighted by the load of its partition, since a sample takes about as many
 * from a cold partition as from a hot one.
 */
final class Rows {
  private final List<ConsumerRecord<byte[], byte[]>> records;
  private final long[] loads;
  private final int[] sampled;
  private final double total;

  /** Records of a partition without load are from another time, and are left out. */
  Rows(List<ConsumerRecord<byte[], byte[]>> all, long[] loads) {
    this.loads = loads;
    records =
        all.stream()
            .filter(record -> record.partition() < loads.length && loads[record.partition()] > 0)
            .toList();
    sampled = new int[loads.length];
    records.forEach(record -> sampled[record.partition()]++);
    total = Arrays.stream(loads).sum();
  }

  List<ConsumerRecord<byte[], byte[]>> records() {
    return records;
  }

  int size() {
    return records.size();
  }

  IntStream all() {
    return IntStream.range(0, size());
  }

  int partitions() {
    return loads.length;
  }

  int partition(int row) {
    return records.get(row).partition();
  }

  /** The share of the topic's records that a row stands for. */
  double weight(int row) {
    return share(partition(row)) / sampled[partition(row)];
  }

  double weightOf(IntPredicate rows) {
    return all().filter(rows).mapToDouble(this::weight).sum();
  }

  double share(int partition) {
    return loads[partition] / total;
  }

  /** One more than the highest partition with any load. */
  int partitionsInUse() {
    return IntStream.range(0, loads.length).filter(p -> loads[p] > 0).max().orElse(-1) + 1;
  }

  /** The share of the topic's records that each value of a column has. */
  double[] shares(Column column) {
    double[] shares = new double[column.distinct()];
    all().filter(column::has).forEach(row -> shares[column.at(row)] += weight(row));
    return shares;
  }

  /**
   * By row, how far it is through the chosen rows of its partition, from 0 to under 1. A guess is
   * made on older records and tested on newer ones, since neighbours are too alike to test each
   * other.
   */
  double[] progress(int[] chosen) {
    int[] count = new int[partitions()];
    Arrays.stream(chosen).forEach(row -> count[partition(row)]++);
    int[] seen = new int[partitions()];
    double[] progress = new double[size()];
    for (int row : chosen) {
      progress[row] = (double) seen[partition(row)]++ / count[partition(row)];
    }
    return progress;
  }

  /** By row, whether it is in the newer half of the chosen rows of its partition. */
  boolean[] newerHalf(int[] chosen) {
    double[] progress = progress(chosen);
    boolean[] newer = new boolean[size()];
    Arrays.stream(chosen).forEach(row -> newer[row] = progress[row] >= 0.5);
    return newer;
  }

  /** How often the records, in the order of time, come back to a partition, on average. */
  double visitsPerPartition() {
    // Of records with one timestamp, the order across partitions is unknown.
    int[] rank = new int[size()];
    int[] seen = new int[partitions()];
    all().forEach(row -> rank[row] = seen[partition(row)]++);
    int[] visited =
        all()
            .boxed()
            .sorted(
                Comparator.<Integer>comparingLong(row -> records.get(row).timestamp())
                    .thenComparingInt(row -> rank[row]))
            .mapToInt(this::partition)
            .toArray();
    long visits = all().filter(i -> i == 0 || visited[i] != visited[i - 1]).count();
    return (double) visits / Math.max(1, Arrays.stream(sampled).filter(n -> n > 0).count());
  }
}
