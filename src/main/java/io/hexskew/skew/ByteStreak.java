package io.hexskew.skew;

import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;

/**
 * The row of windows in which large records make one and the same partition breach.
 *
 * @param severe the latest of those windows that are above the ratio threshold, in a row
 * @param clear windows in a row in which that partition was not hot
 * @param rows how many earlier rows there were in {@code windows} recent windows
 */
public record ByteStreak(
    int partition, long length, long since, long severe, long clear, double rows, double windows) {
  public static final ByteStreak NONE = new ByteStreak(0, 0, 0, 0, 0, 0, 0);

  /** How likely it may be, in any one window, that chance begins a row which opens an incident. */
  private static final double BY_CHANCE = 1e-5;

  private static final double FADING = 0.995;

  /** While the row is {@code holding} an incident open, no other partition takes its place. */
  ByteStreak after(Observation window, boolean holding) {
    Observation.Reading bytes = window.bytes();
    if (bytes.verdict() == Verdict.THIN || bytes.minor()) {
      return this;
    }
    boolean same = bytes.partition() == partition;
    boolean calm = bytes.verdict().judged() && (!same || bytes.verdict() == Verdict.CLEAR);
    boolean goesOn = bytes.counts() && same && length > 0;
    double earlier = FADING * rows + (length > 0 && !goesOn ? 1 : 0);
    double seen = FADING * windows + 1;
    if (!bytes.counts() || (holding && !same)) {
      return new ByteStreak(partition, 0, 0, 0, calm ? clear + 1 : 0, earlier, seen);
    }
    return new ByteStreak(
        bytes.partition(),
        goesOn ? length + 1 : 1,
        goesOn ? since : window.start(),
        !bytes.severe() ? 0 : goesOn ? severe + 1 : 1,
        0,
        earlier,
        seen);
  }

  /**
   * Where large records often land on some partition, they land k times on the same one now and
   * then. The row must be longer there.
   */
  boolean isBeyondChance(int partitions, Rule rule) {
    double begins = Math.min(1, rows / Math.max(1, windows - length));
    return length >= rule.consecutive()
        && begins * Math.pow(begins / partitions, length - 1.0) < BY_CHANCE;
  }
}
