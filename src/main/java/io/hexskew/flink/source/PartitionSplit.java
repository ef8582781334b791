package io.hexskew.flink.source;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * A split: the partitions whose number is {@code id} modulo {@link #COUNT}, present and future.
 * Since every partition that can ever exist already has a reader, that reader can vouch for it, and
 * a window never closes over a partition that was added a moment ago.
 *
 * @param topicId tells the topic from a later one of the same name
 * @param partitions the topic's partition count when last seen
 * @param floor the oldest open window of a partition that has yet to appear
 * @param seen when the topic was last seen
 */
public record PartitionSplit(
    int id,
    Range range,
    String topicId,
    int partitions,
    long floor,
    long seen,
    List<Cursor.State> cursors)
    implements SourceSplit {

  /** Stored state depends on this number. */
  static final int COUNT = 128;

  /**
   * Where the job first started, which a restore must not change.
   *
   * @param open all of the log is in range, so no record may be passed over as too early
   */
  public record Range(long from, boolean open) {}

  /** Within this much before a log's first record, a timestamp is disorder; beyond it, a stray. */
  private static final Duration BEFORE_FIRST_RECORD = Duration.ofDays(1);

  static List<PartitionSplit> opening(ReadSpec spec) {
    Range range = new Range(spec.scope().from().toEpochMilli(), spec.scope().openStart());
    long floor =
        range.open()
            ? spec.windows().start(range.from() - BEFORE_FIRST_RECORD.toMillis())
            : Long.MIN_VALUE;
    long[] offsets = spec.start().offsets();
    return IntStream.range(0, COUNT)
        .mapToObj(
            id ->
                new PartitionSplit(
                    id,
                    range,
                    spec.start().topicId(),
                    offsets.length,
                    floor,
                    range.from(),
                    partitionsOf(id, offsets.length)
                        .mapToObj(p -> Cursor.State.at(p, offsets[p], floor, false))
                        .toList()))
        .toList();
  }

  static IntStream partitionsOf(int lane, int partitions) {
    return IntStream.iterate(lane, p -> p < partitions, p -> p + COUNT);
  }

  @Override
  public String splitId() {
    return String.valueOf(id);
  }
}
