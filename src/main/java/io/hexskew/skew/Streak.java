package io.hexskew.skew;

import io.hexskew.model.Alert;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * The acute test on one basis. It holds from k breaches in a row until k clear windows in a row. A
 * thin window or a minor breach pauses a streak, so that a feed that comes in batches is judged and
 * a night does not cut an incident in two.
 *
 * @param length the breaches in a row that end with the latest window
 * @param since the start of the first of them
 * @param severe the latest of them that are above the ratio threshold
 * @param clear clear windows in a row
 * @param earlier how many earlier streaks there were in {@code windows} recent windows
 * @param held what the test has found, until it ends
 */
public record Streak(
    int partition,
    long length,
    long since,
    long severe,
    long clear,
    double earlier,
    double windows,
    @Nullable Detection held) {
  static final Streak NONE = new Streak(0, 0, 0, 0, 0, 0, 0, null);

  /**
   * How likely it may be, in any one window, that chance begins a streak that opens an incident.
   */
  private static final double BY_CHANCE = 1e-5;

  private static final double FADING = 0.995;

  /**
   * One large record makes some partition breach on bytes, so there a streak must stay on one
   * partition. On records it may move, as long sticky batches do.
   *
   * @param firstJudged the start of the topic's first judged window
   */
  Streak after(Observation window, Basis basis, long firstJudged, Rule rule) {
    Observation.Reading reading = window.reading(basis);
    boolean same = basis == Basis.RECORDS || reading.partition() == partition;
    if (reading.verdict() == Verdict.THIN || reading.minor()) {
      long stillClear = reading.minor() && same ? 0 : clear;
      return new Streak(partition, length, since, severe, stillClear, earlier, windows, held);
    }
    boolean goesOn = reading.counts() && same && length > 0;
    double ended = FADING * earlier + (length > 0 && !goesOn ? 1 : 0);
    double seen = FADING * windows + 1;
    if (!reading.counts() || (held != null && !same)) {
      boolean isClear = reading.verdict() == Verdict.CLEAR || (!same && reading.verdict().judged());
      long nowClear = isClear ? clear + 1 : 0;
      Detection stillHeld = nowClear < rule.consecutive() ? held : null;
      return new Streak(partition, 0, 0, 0, nowClear, ended, seen, stillHeld);
    }
    long breaches = goesOn ? length + 1 : 1;
    long start = goesOn ? since : window.start();
    boolean holds =
        breaches >= rule.consecutive()
            && (basis == Basis.RECORDS
                || chance(breaches, ended, seen, window.partitions()) < BY_CHANCE);
    return new Streak(
        reading.partition(),
        breaches,
        start,
        !reading.severe() ? 0 : goesOn ? severe + 1 : 1,
        0,
        ended,
        seen,
        holds
            ? new Detection(
                Alert.Kind.ACUTE, basis, reading.partition(), start, start <= firstJudged)
            : held);
  }

  boolean isActive() {
    return length > 0 || held != null;
  }

  boolean isSevere(Rule rule) {
    return held != null && severe >= rule.consecutive();
  }

  /**
   * Where large records often land on some partition, they land k times on the same one now and
   * then. A streak must be longer there.
   */
  private static double chance(long length, double earlier, double windows, int partitions) {
    double begins = Math.min(1, earlier / Math.max(1, windows - length));
    return begins * Math.pow(begins / partitions, length - 1.0);
  }
}
