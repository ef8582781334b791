package io.hexskew.skew;

import io.hexskew.model.Impact;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;

/**
 * All that the alert rule needs to know of a window.
 *
 * @param severe {@code ratio} is above its threshold
 * @param straining a running group straggled on the hot partition for over 20% of the window
 */
public record Observation(
    long start, long end, Verdict verdict, boolean severe, Impact impact, boolean straining) {

  /** A window of whose consumers nothing is known. */
  public static Observation of(long start, long end, long[] counts, boolean incomplete, Rule rule) {
    SkewScores spread = new SkewScores(counts);
    Verdict verdict = incomplete ? Verdict.INCOMPLETE : spread.verdict(rule);
    return new Observation(
        start, end, verdict, spread.ratioAbove(rule.ratioThreshold()), Impact.UNKNOWN, false);
  }
}
