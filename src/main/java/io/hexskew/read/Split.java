package io.hexskew.read;

import io.hexskew.count.PartitionClock;
import io.hexskew.model.CountMode;
import io.hexskew.model.Notice;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import io.hexskew.preflight.TopicStart;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The partitions of one topic whose number is {@code id} modulo the topic's count of splits,
 * present and future. Since every partition that can ever exist already has a reader, that reader
 * reports its progress, and a window never closes over a partition that was added a moment ago.
 *
 * @param pastDay in a topic's first split, until its reader has passed it on
 */
public record Split(
    int id, Topic topic, Seen seen, List<Position> positions, Notice.@Nullable PastDay pastDay) {

  /** Bounds the state of a wide topic. No job has more readers. */
  private static final int MOST_SPLITS = 128;

  /** Within this much before a log's first record, a timestamp is trusted. */
  private static final Duration BEFORE_FIRST_RECORD = Duration.ofDays(1);

  /**
   * What was settled when the job took the topic on, and no restore changes.
   *
   * @param compacted its history is counted by offsets, since compaction may have removed records
   * @see TopicStart
   */
  public record Topic(Scope scope, int splits, long lead, boolean inSeconds, boolean compacted) {
    public PartitionClock.Range range() {
      long to = scope.to() == null ? Long.MAX_VALUE : scope.to().toEpochMilli();
      return new PartitionClock.Range(scope.from().toEpochMilli(), scope.openStart(), to);
    }
  }

  /**
   * The topic when it was last seen.
   *
   * @param topicId tells it from a later one of the same name
   * @param floor the oldest open window of a partition that has yet to appear
   */
  public record Seen(long time, String topicId, int partitions, long floor) {}

  /** {@code offset} is that of the first record not yet counted. */
  public record Position(int partition, long offset, PartitionClock.State clock) {}

  /**
   * A topic that is not read in full is one split, so that its reader sees which partition is hot.
   */
  public static List<Split> opening(TopicStart start, Tumbling windows, CountMode count) {
    long[] offsets = start.offsets();
    Scope scope = start.scope();
    Topic topic =
        new Topic(
            scope,
            count == CountMode.RECORDS && !start.compacted()
                ? Math.min(offsets.length, MOST_SPLITS)
                : 1,
            start.lead(),
            start.inSeconds(),
            start.compacted());
    long from = scope.from().toEpochMilli();
    long floor =
        scope.openStart() ? windows.start(from - BEFORE_FIRST_RECORD.toMillis()) : Long.MIN_VALUE;
    Seen seen = new Seen(from, start.topicId(), offsets.length, floor);
    return IntStream.range(0, topic.splits())
        .mapToObj(
            id ->
                new Split(
                    id,
                    topic,
                    seen,
                    partitions(id, topic.splits(), offsets.length)
                        .mapToObj(
                            p -> new Position(p, offsets[p], PartitionClock.State.at(floor, false)))
                        .toList(),
                    id == 0 ? start.pastDay() : null))
        .toList();
  }

  /** The partitions of one split, where the topic has so many in all. */
  static IntStream partitions(int id, int splits, int partitions) {
    return IntStream.iterate(id, p -> p < partitions, p -> p + splits);
  }

  String topicName() {
    return topic.scope().topic();
  }
}
