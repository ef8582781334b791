package io.hexskew.skew;

import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;

/**
 * The rows of like windows that end with the latest one.
 *
 * @param breachSince the start of the first of the {@code breach} windows
 * @param severe breaching windows above the ratio threshold
 * @param straining windows in which consumers straggled on the hot partition
 * @param thinMillis how long windows have been thin without a break
 */
public record Streaks(
    long breach, long breachSince, long severe, long clear, long straining, long thinMillis) {
  public static final Streaks NONE = new Streaks(0, 0, 0, 0, 0, 0);

  Streaks after(Observation window, Rule rule) {
    if (window.verdict() == Verdict.THIN) {
      long thin = thinMillis + window.end() - window.start();
      Streaks paused = new Streaks(breach, breachSince, severe, clear, straining, thin);
      return paused.quiet(rule) ? new Streaks(0, 0, 0, 0, 0, thin) : paused;
    }
    if (window.records().minor()) {
      return new Streaks(breach, breachSince, severe, 0, 0, 0);
    }
    boolean breaching = window.verdict() == Verdict.BREACH;
    return new Streaks(
        breaching ? breach + 1 : 0,
        !breaching ? 0 : breach == 0 ? window.start() : breachSince,
        breaching && window.records().severe() ? severe + 1 : 0,
        window.verdict() == Verdict.CLEAR ? clear + 1 : 0,
        window.straining() && window.verdict() != Verdict.INCOMPLETE ? straining + 1 : 0,
        0);
  }

  /** Windows have been thin for the whole quiet timeout, so more of them change nothing. */
  public boolean quiet(Rule rule) {
    return thinMillis >= rule.quietTimeout().toMillis();
  }
}
