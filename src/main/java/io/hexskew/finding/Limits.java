package io.hexskew.finding;

import io.hexskew.model.Rule;

/** The ratio at which a sum of many windows counts as skewed. */
public final class Limits {
  /** On two partitions the usual limit would take every last record. */
  private static final double MOST_OF_THE_LOAD = 0.9;

  private Limits() {}

  /** In fair shares of the busiest partition. One partition is never skewed. */
  public static double skewed(Rule rule, int partitions) {
    return Math.min(rule.lastingRatio().doubleValue(), MOST_OF_THE_LOAD * Math.max(2, partitions));
  }
}
