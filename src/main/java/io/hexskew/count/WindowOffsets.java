package io.hexskew.count;

import java.util.List;

/**
 * Where one window of a topic lies on its partitions.
 *
 * @param ranges of the partitions that have offsets in it
 * @param partitions how many there are in all
 */
public record WindowOffsets(String topic, long window, List<Range> ranges, int partitions) {

  /** The offsets [from, to). */
  public record Range(int partition, long from, long to) {
    public long size() {
      return Math.max(0, to - from);
    }
  }

  private static final int LONGEST_CLUSTER = 256;
  private static final int SHORTEST_CLUSTER = 16;

  /** One cluster of every partition holds no more records than this, but for the widest topics. */
  private static final int RECORDS_OF_A_PASS = 1 << 15;

  public long total() {
    return ranges.stream().mapToLong(Range::size).sum();
  }

  int longestCluster() {
    return Math.max(SHORTEST_CLUSTER, Math.min(LONGEST_CLUSTER, RECORDS_OF_A_PASS / partitions));
  }

  /** Empty samples. The same window of the same log always draws the same offsets. */
  List<PartitionSample> samples(PartitionSample.Length length) {
    long seed = (window * 31 + topic.hashCode()) * 1_000_003;
    return ranges.stream()
        .map(range -> new PartitionSample(range, length, seed + range.partition()))
        .toList();
  }
}
