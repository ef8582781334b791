package io.hexskew.count;

import java.util.List;

/**
 * Finds the first record of a partition that arrived at or after a given time, by reading short
 * stretches of it. Kafka's own look-up is answered by any earlier record whose clock is fast.
 */
public final class BoundarySearch {
  /** The records that one stretch decides on. */
  private static final int DECIDED = 256;

  /** Read besides on either side, since nothing contradicts a stray at a stretch's edge. */
  private static final int BEFORE = 64;

  private static final int AFTER = 256;

  /**
   * The offsets [start, end) that the partition holds.
   *
   * @param now none of its records arrived later
   */
  public record Log(long start, long end, long now) {}

  private final long time;
  private final Log log;
  private final Tolerance tolerance;

  /** The boundary is {@code found}, or else lies in [low, high). */
  private long low;

  private long high;
  private long found;
  private long foundTime = Timestamps.NONE;
  private long at;
  private long stride = DECIDED;
  private boolean believedAny;
  private long orderedUntil;

  /**
   * @param low no earlier offset can be the boundary
   * @param guess about where it is expected
   */
  public BoundarySearch(long time, long low, long guess, Log log, Tolerance tolerance) {
    this.time = time;
    this.low = low;
    this.log = log;
    this.tolerance = tolerance;
    high = log.end();
    found = log.end();
    at = Math.max(low, Math.min(guess - DECIDED / 2, high - DECIDED));
  }

  public boolean isDone() {
    return low >= high;
  }

  /** The stretch to read next is [from, to). */
  public long from() {
    return Math.max(log.start(), at - BEFORE);
  }

  public long to() {
    return Math.min(log.end(), at + DECIDED + AFTER);
  }

  /** Takes the records of that stretch. Timestamps are from {@link Timestamps#millis}. */
  public void narrow(long[] offsets, long[] timestamps) {
    long decided = to() == log.end() ? log.end() : at + DECIDED;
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

  /** Whether any timestamp that was read could be believed. */
  public boolean believedAny() {
    return believedAny;
  }

  /** From the boundary up to this offset, no timestamp is a stray. */
  public long orderedUntil() {
    return orderedUntil;
  }

  /** Gallops until a later record has been seen, and then bisects. */
  private void aim() {
    long ahead = foundTime == Timestamps.NONE ? stride : (high - low) / 2;
    stride *= 2;
    at = Math.max(low, Math.min(low + ahead, high - DECIDED));
  }
}
