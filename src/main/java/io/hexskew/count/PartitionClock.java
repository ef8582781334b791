package io.hexskew.count;

import io.hexskew.model.Notice;
import io.hexskew.model.Tumbling;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * Knows when a partition's records arrived, and so in which window each counts and which windows
 * are closed. It moves on two kinds of proof: timestamps that {@link ArrivalOrder} trusts, and
 * having read all that the partition held at a known time. A record whose timestamp is out of order
 * counts where the clock stands.
 */
public final class PartitionClock {
  /** A time before any proof. */
  public static final long UNKNOWN = Long.MIN_VALUE;

  /** Fewer out-of-order records than this cannot make a window look skewed. */
  private static final int FEW_OUT_OF_ORDER = 16;

  /**
   * Out-of-order records that come this often in one window are from another clock, and no single
   * upload.
   */
  private static final int ANOTHER_CLOCK = 8;

  /**
   * The windows to count.
   *
   * @param open the log is read from its start, so no record is passed over as too early
   * @param to {@link Long#MAX_VALUE} for a live job
   */
  public record Range(long from, boolean open, long to) {}

  /**
   * @param time the latest time of arrival that is known
   * @param floor the oldest window that can still take a record
   * @param undated the out-of-order records since {@code time}
   * @param lost records vanished unread, and it is not yet known until when
   */
  public record State(long time, long floor, long undated, Votes votes, boolean lost) {
    public static State at(long floor, boolean lost) {
      return new State(UNKNOWN, floor, 0, Votes.NONE, lost);
    }
  }

  /**
   * How the records in the clock's own window have voted so far.
   *
   * @param interruptions runs of out-of-order records
   * @param longest the records in the longest of them, which may be one phone's upload
   */
  public record Votes(long records, long outOfOrder, long interruptions, long longest) {
    static final Votes NONE = new Votes(0, 0, 0, 0);

    /** {@code inARun} is how many consecutive out-of-order records end with these. */
    Votes plus(int more, int moreOutOfOrder, long inARun) {
      boolean interrupts = moreOutOfOrder > 0 && inARun == moreOutOfOrder;
      return new Votes(
          records + more,
          outOfOrder + moreOutOfOrder,
          interruptions + (interrupts ? 1 : 0),
          Math.max(longest, inARun));
    }

    boolean contested() {
      return 3 * (outOfOrder - longest) > records - longest && interruptions >= ANOTHER_CLOCK;
    }
  }

  /** Hears in which window records count. */
  public interface Placements {
    /** The records [from, to) count in this window; {@code late} where it is not their own. */
    void place(int from, int to, long window, boolean late);
  }

  private final Tumbling windows;
  private final Tolerance tolerance;
  private final Range range;
  private final Consumer<Notice> notices;

  private long time;
  private long floor;
  private long undated;
  private Votes votes;
  private boolean lost;

  public PartitionClock(
      State state, Range range, Tumbling windows, Duration grace, Consumer<Notice> notices) {
    this.windows = windows;
    this.tolerance = Tolerance.of(windows, grace);
    this.range = range;
    this.notices = notices;
    time = state.time();
    floor = state.floor();
    undated = state.undated();
    votes = state.votes();
    lost = state.lost();
  }

  public State state() {
    return new State(time, floor, undated, votes, lost);
  }

  /** The oldest window in range that this partition can still add to. */
  public long oldestOpen() {
    return range.open() ? floor : Math.max(floor, range.from());
  }

  /**
   * Places the first {@code count} of these records, which follow those placed before. The others
   * are a look ahead. Records outside the range are passed over.
   *
   * @param timestamps from {@link Timestamps#millis}
   * @param now none of the records arrived later
   */
  public void place(long[] timestamps, int size, int count, long now, Placements out) {
    long notBefore = time == UNKNOWN ? floor : Math.max(floor, time - tolerance.behind());
    List<ArrivalOrder.Run> runs =
        ArrivalOrder.of(timestamps, size, notBefore, now + tolerance.ahead(), tolerance);
    if (time == UNKNOWN) {
      // Out-of-order records at the head belong with the first records that can be trusted.
      runs.stream()
          .filter(ArrivalOrder.Run::trusted)
          .findFirst()
          .ifPresent(run -> advanceByRecord(Math.min(run.earliest(), now)));
    }
    // Just now the partition had been read to its end, so arrival is known whatever the stamps say.
    boolean witnessed = time >= now - windows.size();
    long inARun = 0;
    for (ArrivalOrder.Run run : runs) {
      if (run.from() >= count) {
        break;
      }
      int to = Math.min(run.to(), count);
      if (run.trusted()) {
        advanceByRecord(Math.min(run.earliest(), now));
      }
      long notAfter = run.trusted() ? Long.MAX_VALUE : time + tolerance.ahead();
      int outOfOrder = placeRun(timestamps, run.from(), to, notAfter, out);
      undated += outOfOrder;
      if (!witnessed) {
        boolean otherClock =
            outOfOrder > 0 && run.earliest() != Timestamps.NONE && run.earliest() <= now;
        inARun = otherClock ? inARun + outOfOrder : 0;
        votes = votes.plus(to - run.from(), otherClock ? outOfOrder : 0, inARun);
      }
    }
  }

  /** All that arrived before {@code proven} has been placed. */
  public void caughtUp(long proven) {
    if (lost) {
      reportLoss(windows.end(proven));
    }
    advance(proven);
  }

  /** Records after those placed so far were deleted unread. */
  public void recordsLost() {
    lost = true;
  }

  /** Says that the open windows before {@code until} have lost records. */
  public void reportLoss(long until) {
    lost = false;
    notices.accept(new Notice.Gap(oldestOpen(), until));
  }

  /** Closes the windows before {@code window}, for a reader that counts whole windows at once. */
  public void closeBefore(long window) {
    if (lost) {
      reportLoss(window);
    }
    floor = Math.max(floor, window);
  }

  /** Returns how many of the records were out of order. */
  private int placeRun(long[] timestamps, int from, int to, long notAfter, Placements out) {
    long notBefore = Math.max(floor, 0);
    int outOfOrder = 0;
    for (int i = from, first = from; i < to; first = i) {
      boolean late = timestamps[i] < notBefore || timestamps[i] > notAfter;
      long window = late ? ownWindow() : windows.start(timestamps[i]);
      i++;
      if (late) {
        outOfOrder++;
      } else {
        long last = Math.min(notAfter, window + windows.size() - 1);
        while (i < to && timestamps[i] >= window && timestamps[i] <= last) {
          i++;
        }
      }
      if (window < range.to() && (range.open() || window >= range.from())) {
        out.place(first, i, window, late);
      }
    }
    return outOfOrder;
  }

  private long ownWindow() {
    return Math.max(floor, time == UNKNOWN ? range.from() : windows.start(time));
  }

  private void advanceByRecord(long stamped) {
    if (lost) {
      // What vanished is older than what follows it, but for disorder.
      reportLoss(windows.end(stamped + tolerance.behind()));
    }
    advance(stamped);
  }

  private void advance(long next) {
    if (next <= time) {
      return;
    }
    long window = ownWindow();
    long nextWindow = windows.start(next);
    if (nextWindow > window) {
      if (votes.contested()) {
        notices.accept(new Notice.Doubt(window, window + windows.size(), votes.records()));
      }
      if (undated >= FEW_OUT_OF_ORDER && nextWindow > window + windows.size()) {
        notices.accept(new Notice.Doubt(window, nextWindow + windows.size(), undated));
      }
      votes = Votes.NONE;
    }
    undated = 0;
    time = next;
    floor = Math.max(floor, windows.start(next - tolerance.behind()));
  }
}
