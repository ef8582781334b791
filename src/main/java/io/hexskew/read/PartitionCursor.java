package io.hexskew.read;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.PartitionClock;
import io.hexskew.count.RecordBuffer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** How far one partition has been read, the records that wait for its clock, and that clock. */
final class PartitionCursor {
  private final TopicPartition partition;
  private final PartitionClock clock;
  private final RecordBuffer buffer;
  private final LocalAggregator counts;

  private long offset;

  /** The oldest end that has not been reached yet. */
  private @Nullable EndOffsets awaited;

  /** An older end cannot tell where a loss ends: it was jumped over, not read. */
  private long skippedAt;

  PartitionCursor(
      TopicPartition partition,
      long offset,
      PartitionClock clock,
      RecordBuffer buffer,
      LocalAggregator counts) {
    this.partition = partition;
    this.offset = offset;
    this.clock = clock;
    this.buffer = buffer;
    this.counts = counts;
  }

  /** The buffer needs no state of its own: after a restore it is read again. */
  Split.Position position() {
    return new Split.Position(
        partition.partition(), buffer.size() == 0 ? offset : buffer.firstOffset(), clock.state());
  }

  TopicPartition partition() {
    return partition;
  }

  PartitionClock clock() {
    return clock;
  }

  RecordBuffer buffer() {
    return buffer;
  }

  /** The next offset to read. */
  long offset() {
    return offset;
  }

  void moveTo(long next) {
    offset = next;
  }

  /** Goes back to the first record that is not counted yet, as a restore would. */
  void rewind() {
    offset = position().offset();
    buffer.clear();
  }

  /** Counts all buffered records but the newest {@code lookAhead}. */
  void release(int lookAhead, long now) {
    buffer.release(buffer.size() - lookAhead, now, clock, counts);
  }

  /**
   * Moves the clock to the time of these ends, or of earlier ones, where they have been reached.
   */
  void catchUp(EndOffsets latest) {
    if (latest.time() < skippedAt) {
      return;
    }
    if (reach(latest)) {
      awaited = null;
    } else if (awaited == null || reach(awaited)) {
      awaited = latest;
    }
  }

  /** Goes on at {@code next}, because the records before it were gone by {@code now}. */
  void skipLost(long next, long now) {
    release(0, now);
    offset = next;
    skippedAt = now;
    awaited = null;
    clock.recordsLost();
  }

  private boolean reach(EndOffsets ends) {
    long end = ends.end(partition.partition());
    if (offset < end) {
      return false;
    }
    buffer.release(buffer.countBefore(end), ends.answered(), clock, counts);
    clock.caughtUp(ends.time());
    return true;
  }
}
