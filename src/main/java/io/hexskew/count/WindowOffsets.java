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
  public record Range(int partition, long from, long to) {}

  private static final int STRETCH = 256;
  private static final int SHORTEST_STRETCH = 16;

  /** One stretch of every partition holds no more records than this, but for the widest topics. */
  private static final int RECORDS_OF_A_PASS = 1 << 16;

  public long total() {
    return ranges.stream().mapToLong(range -> range.to() - range.from()).sum();
  }

  /** Empty samples. The same window of the same log always draws the same stretches. */
  List<PartitionSample> samples() {
    int length = Math.max(SHORTEST_STRETCH, Math.min(STRETCH, RECORDS_OF_A_PASS / partitions));
    return ranges.stream()
        .map(
            range ->
                new PartitionSample(
                    range.partition(),
                    range.from(),
                    range.to(),
                    length,
                    (window * 31 + topic.hashCode()) * 1_000_003 + range.partition()))
        .toList();
  }
}
