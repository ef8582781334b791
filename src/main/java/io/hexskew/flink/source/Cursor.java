package io.hexskew.flink.source;

import io.hexskew.model.Notice;
import io.hexskew.model.Tumbling;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One partition's position and clock. The clock decides the {@code floor}, the oldest window that
 * can still take a record. It moves on two kinds of proof: timestamps that agree with one another,
 * and having read everything that existed at a known time.
 */
public final class Cursor {
  /** An offset that has yet to be looked up. */
  public static final long UNKNOWN = -1;

  /** The window of a record that lies outside the job's range. */
  static final long OUTSIDE = Long.MIN_VALUE;

  /**
   * The clock takes the earliest of this many timestamps, so a shorter run of strays is harmless.
   */
  static final int QUORUM = 16;

  /** A producer's clock may be this fast. Records stamped further ahead count at once, as late. */
  static final long AHEAD = Duration.ofMinutes(5).toMillis();

  /**
   * @param earliest the earliest of the {@code votes} timestamps since the clock last moved
   * @param lost records before {@code offset} vanished unread, and it is not yet known until when
   */
  public record State(
      int partition, long offset, long floor, long earliest, int votes, boolean lost) {
    static State at(int partition, long offset, long floor, boolean lost) {
      return new State(partition, offset, floor, Long.MAX_VALUE, 0, lost);
    }
  }

  private final int partition;
  private final PartitionSplit.Range range;
  private final Tumbling windows;
  private final long grace;
  private final long to;
  private final Consumer<Notice> notices;
  private long offset;
  private long floor;
  private long earliest;
  private int votes;
  private boolean lost;

  /** The last window found, which spares most records a division. */
  private long recent;

  /** The oldest probe whose end offset has not been reached yet. */
  private @Nullable EndOffsets awaited;

  /** An older probe cannot tell where a loss ends: its end was jumped over, not read. */
  private long skippedAt;

  Cursor(State state, PartitionSplit.Range range, ReadSpec spec, Consumer<Notice> notices) {
    this.range = range;
    this.notices = notices;
    windows = spec.windows();
    grace = spec.grace().toMillis();
    to = spec.to();
    partition = state.partition();
    offset = state.offset();
    floor = state.floor();
    earliest = state.earliest();
    votes = state.votes();
    lost = state.lost();
  }

  State state() {
    return new State(partition, offset, floor, earliest, votes, lost);
  }

  int partition() {
    return partition;
  }

  long offset() {
    return offset;
  }

  void moveTo(long next) {
    offset = next;
  }

  /** The oldest window in range that this partition can still add to. */
  long oldestOpen() {
    return range.open() ? floor : Math.max(floor, range.from());
  }

  long from() {
    return range.from();
  }

  boolean finished() {
    return oldestOpen() >= to;
  }

  /** Whether a record with this timestamp, read at {@code now}, counts in its own window. */
  boolean isTimely(long timestamp, long now) {
    return timestamp >= 0 && timestamp >= floor && timestamp <= now + AHEAD;
  }

  /** The window of a timely record, or {@link #OUTSIDE}. The timestamp gets a vote on the clock. */
  long place(long timestamp, long now) {
    if (timestamp < recent || timestamp - recent >= windows.size()) {
      recent = windows.start(timestamp);
    }
    earliest = Math.min(earliest, timestamp);
    if (++votes == QUORUM) {
      advance(Math.min(earliest, now));
    }
    return inRange(recent);
  }

  /** The window of any other record: the oldest open one, or {@link #OUTSIDE}. */
  long placeLate() {
    boolean unstarted = range.open() || floor == Long.MIN_VALUE;
    return inRange(unstarted ? Math.max(floor, range.from()) : floor);
  }

  /** Moves the clock to the time of a probe, this one or an earlier, whose end has been read. */
  void catchUp(EndOffsets latest) {
    if (lost && latest.time() < skippedAt) {
      return;
    }
    if (offset >= latest.end(partition)) {
      advance(latest.time());
      awaited = null;
    } else if (awaited == null) {
      awaited = latest;
    } else if (offset >= awaited.end(partition)) {
      advance(awaited.time());
      awaited = latest;
    }
  }

  /** Goes on at {@code next}, because the records before it were gone by {@code now}. */
  void skipLost(long next, long now) {
    offset = next;
    skippedAt = now;
    awaited = null;
    lost = true;
    earliest = Long.MAX_VALUE;
    votes = 0;
  }

  /** Says that the open windows before {@code until} have lost records. */
  void reportLoss(long until) {
    lost = false;
    notices.accept(new Notice.Gap(oldestOpen(), until));
  }

  /** Closes the windows before {@code window}, for a reader that counts whole windows at once. */
  void closeBefore(long window) {
    if (lost) {
      reportLoss(window);
    }
    floor = Math.max(floor, window);
  }

  private void advance(long time) {
    if (lost) {
      // What vanished is older than what follows it, but for disorder.
      reportLoss(windows.end(votes > 0 ? earliest + grace : time));
    }
    floor = Math.max(floor, windows.start(time - grace));
    earliest = Long.MAX_VALUE;
    votes = 0;
  }

  private long inRange(long window) {
    return window >= to || (window < range.from() && !range.open()) ? OUTSIDE : window;
  }
}
