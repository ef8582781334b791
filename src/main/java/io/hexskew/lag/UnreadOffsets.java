package io.hexskew.lag;

/**
 * Which offsets behind a commit are records that wait to be read. Transaction markers and aborted
 * records take offsets too, many consumers never commit past them, and only fetching could tell
 * them apart. So the offsets that a commit leaves behind are at first assumed not to be records.
 *
 * @param from the first offset that is taken to be an unread record
 * @param end how far the group can read
 * @param grewAt when {@code end} last moved
 */
record UnreadOffsets(long committed, long from, long end, long grewAt, Rest rest) {
  /** Each producer whose transaction ends after the last record leaves one marker. */
  static final int MOST_MARKERS = 32;

  /** What is known of the offsets right behind the commit. */
  enum Rest {
    UNSETTLED,
    /** There were none, or few that nothing followed. All from here on count. */
    SETTLED,
    /** Many that nothing followed, which may be an aborted transaction. */
    DOUBTED
  }

  static UnreadOffsets behind(long committed, LagSample.Log log, long grewAt) {
    long end = log.readable(committed);
    boolean drained = committed == log.end() && !log.inTransaction();
    return new UnreadOffsets(
        committed,
        Math.min(committed + 1, end),
        end,
        grewAt,
        drained ? Rest.SETTLED : Rest.UNSETTLED);
  }

  UnreadOffsets after(long commit, LagSample.Log log, long now, LagRule rule) {
    long readable = log.readable(commit);
    long grew = readable == end ? grewAt : now;
    UnreadOffsets next =
        commit == committed
            ? new UnreadOffsets(commit, from, readable, grew, rest)
            : behind(commit, log, grew);
    boolean markers =
        next.mayBeMarkers()
            && now - grew >= rule.threshold() / 2
            && !(log.inTransaction() && log.readsUncommitted(commit));
    return markers ? next.skipped(Rest.SETTLED) : next;
  }

  boolean mayBeMarkers() {
    return rest == Rest.UNSETTLED && end - committed <= MOST_MARKERS;
  }

  UnreadOffsets skipped(Rest as) {
    return new UnreadOffsets(committed, end, end, grewAt, as);
  }

  /** The oldest unread record that the log still holds. */
  long oldest(LagSample.Log log) {
    return Math.max(from, log.start());
  }

  boolean any(LagSample.Log log) {
    return oldest(log) < end;
  }
}
