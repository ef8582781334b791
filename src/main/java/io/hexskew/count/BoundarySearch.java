package io.hexskew.count;

import java.util.List;

/**
 * Finds the first record of a partition that arrived at or after a given time, by reading short
 * ranges of it. Kafka's own look-up is answered by any earlier record whose clock is fast.
 */
public final class BoundarySearch {
  /** A step that sees past an upload with a wrong clock. */
  public static final int FAR = 256;

  /** A step for a partition whose timestamps have been in order. */
  public static final int NEAR = 32;

  /**
   * The offsets [start, end) that the partition holds.
   *
   * @param now none of its records arrived later
   */
  public record Log(long start, long end, long now) {}

  private final long time;
  private final Log log;
  private final Tolerance tolerance;
  private final int step;

  /** The boundary is {@code found}, or else lies in [low, high). */
  private long low;

  private long high;
  private long found;
  private long foundTime = Timestamps.NONE;
  private long at;
  private long stride;
  private boolean believedAny;
  private long orderedUntil;

  /**
   * @param low no earlier offset can be the boundary
   * @param guess about where it is expected
   * @param step the records that one read decides on. It takes more on either side, since nothing
   *     contradicts a wrong timestamp at its edge
   */
  public BoundarySearch(long time, long low, long guess, Log log, Tolerance tolerance, int step) {
    this.step = step;
    stride = step;
    this.time = time;
    this.low = low;
    this.log = log;
    this.tolerance = tolerance;
    high = log.end();
    found = log.end();
    at = Math.max(low, Math.min(guess - step / 2, high - step));
  }

  public boolean isDone() {
    return low >= high;
  }

  /** The range to read next is [from, to). */
  public long from() {
    return Math.max(log.start(), at - step / 4);
  }

  public long to() {
    return Math.min(log.end(), at + 2L * step);
  }

  /** Takes the records of that range. Timestamps are from {@link Timestamps#millis}. */
  public void narrow(long[] offsets, long[] timestamps) {
    long decided = to() == log.end() ? log.end() : at + step;
    List<ArrivalOrder.Run> runs =
        ArrivalOrder.of(timestamps, timestamps.length, 0, log.now() + tolerance.ahead(), tolerance);
    orderedUntil = runs.stream().allMatch(ArrivalOrder.Run::trusted) ? decided : 0;
    boolean crossed = at == low;
    for (ArrivalOrder.Run run : runs) {
      believedAny |= run.trusted();
      for (int i = run.from(); run.trusted() && i < run.to() && offsets[i] < decided; i++) {
        if (offsets[i] >= at && timestamps[i] >= time) {
          found = offsets[i];
          foundTime = timestamps[i];
          high = crossed ? low : at;
          aim();
          return;
        }
        crossed |= offsets[i] >= at;
      }
    }
    low = decided;
    aim();
  }

  /** The boundary; the log's end where all its records are earlier. */
  public long offset() {
    return found;
  }

  /** When the record there arrived, or {@link Timestamps#NONE} at the log's end. */
  public long arrival() {
    return foundTime;
  }

  /** Whether any timestamp that was read could be trusted. */
  public boolean believedAny() {
    return believedAny;
  }

  /** From the boundary up to this offset, all timestamps are in order. */
  public long orderedUntil() {
    return orderedUntil;
  }

  /** Gallops until a later record has been seen, and then bisects. */
  private void aim() {
    long ahead = foundTime == Timestamps.NONE ? stride : (high - low) / 2;
    stride *= 2;
    at = Math.max(low, Math.min(low + ahead, high - step));
  }
}
