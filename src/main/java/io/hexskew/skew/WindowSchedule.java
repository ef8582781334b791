package io.hexskew.skew;

import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Window;
import java.io.Serializable;
import java.time.Duration;

/**
 * Decides which window a topic publishes next. Windows with records always are, and so are empty
 * ones, except in a long gap in history once the topic has been quiet for the whole timeout.
 *
 * @param launched the end of the last window that was over when a live job began; for a backfill,
 *     {@link Long#MAX_VALUE}. No later window is skipped.
 */
public record WindowSchedule(Tumbling windows, Scope scope, Duration quietTimeout, long launched)
    implements Serializable {
  /** No such window. */
  public static final long NONE = Long.MAX_VALUE;

  /**
   * How far a topic has got.
   *
   * @param next the start of the first window not yet published or skipped
   * @param emptySince the end of the last window with records, or the start of the range
   */
  public record Position(long next, long emptySince) {
    /** Before the first window with a record, in a range that starts there. */
    private static final Position OPEN = new Position(Long.MIN_VALUE, Long.MIN_VALUE);

    public static Position startOf(Scope scope) {
      long from = scope.from().toEpochMilli();
      return scope.openStart() ? OPEN : new Position(from, from);
    }

    public Position after(Window window) {
      long end = window.end().toEpochMilli();
      return new Position(end, window.events() > 0 ? end : emptySince);
    }
  }

  /**
   * The start of the window to publish now, or {@link #NONE} while that cannot be told.
   *
   * @param closed every window that ends by this time has all its records in
   * @param filled the first unpublished window with records, or {@link #NONE}
   * @param quiet for the whole quiet timeout, windows have been thin, or empty and incomplete
   */
  public long due(Position position, long closed, long filled, boolean quiet) {
    long withRecords = filled < closed ? filled : NONE;
    if (position.equals(Position.OPEN)) {
      return withRecords;
    }
    long next = position.next();
    if (next >= closed || (scope.openEnd() && withRecords == NONE)) {
      return NONE;
    }
    long resumes = Math.min(withRecords, launched - windows.size());
    if (!quiet || resumes <= next) {
      return next;
    }
    // Whether the gap is long enough to skip must not depend on how the clock happened to advance.
    boolean longGap = Math.min(resumes, closed) - position.emptySince() > quietTimeout.toMillis();
    if (longGap) {
      return resumes < closed ? resumes : NONE;
    }
    boolean gapEnded =
        resumes < closed || (scope.to() != null && closed >= scope.to().toEpochMilli());
    return gapEnded ? next : NONE;
  }
}
