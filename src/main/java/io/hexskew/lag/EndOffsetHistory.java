package io.hexskew.lag;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a topic's partitions ended at past times, oldest first. It dates an offset by when it was
 * seen to arrive, which no producer's clock can falsify. Marks thin out as they age, so a few dozen
 * span hours and the error stays a small part of the age.
 */
record EndOffsetHistory(List<Mark> marks) {
  static final EndOffsetHistory EMPTY = new EndOffsetHistory(List.of());
  static final int MOST_MARKS = 48;

  /** Two neighbours may be this many times closer to each other than to the present. */
  private static final int FINENESS = 4;

  /** {@code stable} is null where no transaction was open. */
  record Mark(long time, long[] ends, long @Nullable [] stable) {
    long end(int partition, boolean uncommitted) {
      long[] offsets = uncommitted || stable == null ? ends : stable;
      return partition < offsets.length ? offsets[partition] : 0;
    }
  }

  /** An offset arrived between two times, and at {@code likely} if the traffic was steady. */
  record Arrival(long earliest, long likely, long latest) {}

  EndOffsetHistory after(LagSample sample) {
    long now = sample.time();
    List<Mark> kept = new ArrayList<>();
    for (int i = 0; i < marks.size() && marks.get(i).time() < now; i++) {
      long next = i + 1 < marks.size() ? marks.get(i + 1).time() : now;
      if (kept.isEmpty() || (next - kept.get(kept.size() - 1).time()) * FINENESS > now - next) {
        kept.add(marks.get(i));
      }
    }
    List<LagSample.Log> logs = sample.logs();
    kept.add(
        new Mark(
            now,
            logs.stream().mapToLong(LagSample.Log::end).toArray(),
            logs.stream().anyMatch(LagSample.Log::inTransaction)
                ? logs.stream().mapToLong(LagSample.Log::stable).toArray()
                : null));
    return new EndOffsetHistory(
        List.copyOf(kept.subList(Math.max(0, kept.size() - MOST_MARKS), kept.size())));
  }

  /** By partition, from the oldest mark to the latest. */
  long[] growth() {
    long[] latest = marks.get(marks.size() - 1).ends();
    return IntStream.range(0, latest.length)
        .mapToLong(p -> latest[p] - marks.get(0).end(p, true))
        .toArray();
  }

  /** When an offset before the latest mark's end became readable. */
  Arrival of(int partition, long offset, boolean uncommitted) {
    for (int i = marks.size() - 1; i > 0; i--) {
      Mark before = marks.get(i - 1);
      Mark after = marks.get(i);
      long first = before.end(partition, uncommitted);
      if (first <= offset) {
        double part = (offset - first + 0.5) / (after.end(partition, uncommitted) - first);
        long likely = before.time() + Math.round(part * (after.time() - before.time()));
        return new Arrival(before.time(), likely, after.time());
      }
    }
    long oldest = marks.get(0).time();
    return new Arrival(0, oldest, oldest);
  }
}
