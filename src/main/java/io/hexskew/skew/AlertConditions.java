package io.hexskew.skew;

import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * Which of the tests that open an incident hold after the latest window.
 *
 * @param emerging for how many more judged windows an incident stays open because the lasting test
 *     needs only more history to hold
 * @param firstJudged the start of the first window that was judged
 * @param thinMillis how long windows have been thin without a break
 * @param quiet a test ended with this window, for lack of traffic
 */
public record AlertConditions(
    Streak records,
    Streak bytes,
    @Nullable Detection lasting,
    int emerging,
    long firstJudged,
    long thinMillis,
    boolean quiet) {
  static final AlertConditions NONE =
      new AlertConditions(Streak.NONE, Streak.NONE, null, 0, Long.MAX_VALUE, 0, false);

  AlertConditions after(Observation window, Rule rule) {
    long first = window.verdict().judged() ? Math.min(firstJudged, window.start()) : firstJudged;
    long thin = window.verdict() == Verdict.THIN ? thinMillis + window.end() - window.start() : 0;
    boolean timedOut = thin >= rule.quietTimeout().toMillis();
    boolean lastingEnds = lasting != null && window.lasting() == null && window.evenSince() == null;
    return new AlertConditions(
        timedOut ? Streak.NONE : records.after(window, Basis.RECORDS, first, rule),
        timedOut ? Streak.NONE : bytes.after(window, Basis.BYTES, first, rule),
        window.lasting(),
        timedOut ? 0 : emergingAfter(window, rule.consecutive()),
        first,
        thin,
        lastingEnds ? window.paused() : timedOut);
  }

  Streak streak(Basis basis) {
    return basis == Basis.BYTES ? bytes : records;
  }

  /** Windows have been thin for the whole quiet timeout, so more of them change nothing. */
  boolean isIdle(Rule rule) {
    return thinMillis >= rule.quietTimeout().toMillis();
  }

  /** Whether an incident that is open stays so. */
  boolean keepOpen() {
    return holding() != null || emerging > 0;
  }

  @Nullable Detection acute() {
    return records.held() != null ? records.held() : bytes.held();
  }

  /** The most pressing test that holds. */
  @Nullable Detection holding() {
    return acute() != null ? acute() : lasting;
  }

  /** The test that would open an incident now: an acute one does only during its streak. */
  @Nullable Detection opening(Observation window, Rule rule) {
    for (Basis basis : Basis.values()) {
      Streak streak = streak(basis);
      if (window.reading(basis).counts()
          && streak.length() >= rule.consecutive()
          && streak.held() != null) {
        return streak.held();
      }
    }
    return lasting;
  }

  /** Whether an acute test holds with k windows in a row above the ratio threshold. */
  boolean isSevere(Rule rule) {
    return records.isSevere(rule) || bytes.isSevere(rule);
  }

  private int emergingAfter(Observation window, int k) {
    if (!window.verdict().judged()) {
      return emerging;
    }
    return window.emerging() ? k : Math.max(0, emerging - 1);
  }
}
