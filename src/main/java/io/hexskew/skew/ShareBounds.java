package io.hexskew.skew;

import org.apache.commons.numbers.gamma.RegularizedBeta;

/**
 * The 95% bounds of a count that was estimated from a sample: Clopper and Pearson's, at the number
 * of independent records that the sample is worth.
 */
record ShareBounds(double low, double high) {
  private static final double TAIL = 0.025;
  private static final int BISECTIONS = 24;

  /** The bounds of {@code part} of {@code whole} records. For the variance, see SampleStats. */
  static ShareBounds of(long part, double whole, double keyVariance) {
    if (keyVariance <= 0 || whole <= 0) {
      return new ShareBounds((double) part, (double) part);
    }
    double n = whole * whole / keyVariance;
    double seen = Math.min(1, part / whole) * n;
    // A key is listed because it was seen, so its first sighting proves nothing.
    return new ShareBounds(
        seen <= 1 ? 0 : whole * quantile(TAIL, seen - 1, n - seen + 2),
        Math.max(
            (double) part, seen >= n ? whole : whole * quantile(1 - TAIL, seen + 1, n - seen)));
  }

  double at(boolean upper) {
    return upper ? high : low;
  }

  private static double quantile(double probability, double a, double b) {
    double low = 0;
    double high = 1;
    for (int i = 0; i < BISECTIONS; i++) {
      double middle = (low + high) / 2;
      if (RegularizedBeta.value(middle, a, b) < probability) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return probability < 0.5 ? low : high;
  }
}
