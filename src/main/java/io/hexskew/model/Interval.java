package io.hexskew.model;

/** Where an estimated figure lies, with 95% confidence. */
public record Interval(double low, double high) {
  /** Rounded outwards to four places. */
  public static Interval rounded(double low, double high) {
    return new Interval(Math.floor(low * 1e4) / 1e4, Math.ceil(high * 1e4) / 1e4);
  }

  public boolean contains(double value) {
    return low <= value && value <= high;
  }
}
