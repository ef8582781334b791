package io.hexskew.skew;

import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Alert.Kind;
import io.hexskew.model.Rule;
import org.jspecify.annotations.Nullable;

/**
 * Which of the tests that open an incident hold after the latest window.
 *
 * @param emerging for how many more judged windows an incident stays open because the lasting test
 *     lacks only the hours to hold
 * @param firstJudged the start of the first window that was judged
 * @param quiet a test ended with this window, for lack of traffic
 */
public record AlertConditions(
    Streaks rows,
    ByteStreak byteRow,
    @Nullable Detection onRecords,
    @Nullable Detection onBytes,
    @Nullable Detection lasting,
    int emerging,
    long firstJudged,
    boolean quiet) {
  public static final AlertConditions NONE =
      new AlertConditions(
          Streaks.NONE, ByteStreak.NONE, null, null, null, 0, Long.MAX_VALUE, false);

  /** Where only the acute test on records has seen any windows. */
  static AlertConditions of(Streaks rows, @Nullable Detection onRecords) {
    return new AlertConditions(
        rows, ByteStreak.NONE, onRecords, null, null, 0, Long.MIN_VALUE, false);
  }

  AlertConditions after(Observation window, Rule rule) {
    int k = rule.consecutive();
    long first = window.verdict().judged() ? Math.min(firstJudged, window.start()) : firstJudged;
    Streaks next = rows.after(window, rule);
    boolean thin = next.quiet(rule);
    ByteStreak nextBytes = thin ? ByteStreak.NONE : byteRow.after(window, onBytes != null);

    Detection records = onRecords;
    if (window.records().counts() && next.breach() >= k) {
      records = acute(Basis.RECORDS, window.records().partition(), next.breachSince(), first);
    } else if (thin || next.clear() >= k) {
      records = null;
    }
    Detection bytes = onBytes;
    if (window.bytes().counts() && nextBytes.isBeyondChance(window.partitions(), rule)) {
      bytes = acute(Basis.BYTES, nextBytes.partition(), nextBytes.since(), first);
    } else if (thin || nextBytes.clear() >= k) {
      bytes = null;
    }
    boolean lastingEnds = lasting != null && window.lasting() == null;
    return new AlertConditions(
        next,
        nextBytes,
        records,
        bytes,
        window.lasting(),
        thin ? 0 : emergingAfter(window, k),
        first,
        lastingEnds ? window.paused() : thin);
  }

  /** Whether an incident that is open stays so. */
  boolean keepOpen() {
    return holding() != null || emerging > 0;
  }

  @Nullable Detection acute() {
    return onRecords != null ? onRecords : onBytes;
  }

  /** The most pressing test that holds. */
  @Nullable Detection holding() {
    return acute() != null ? acute() : lasting;
  }

  /** The test that would open an incident now: an acute one does only while its row is unbroken. */
  @Nullable Detection opening(Observation window, Rule rule) {
    if (window.records().counts() && rows.breach() >= rule.consecutive()) {
      return onRecords;
    }
    return onBytes != null && window.bytes().counts() ? onBytes : lasting;
  }

  /** Whether an acute test holds with k windows in a row above the ratio threshold. */
  boolean isSevere(Rule rule) {
    return rows.severe() >= rule.consecutive()
        || (onBytes != null && byteRow.severe() >= rule.consecutive());
  }

  private int emergingAfter(Observation window, int k) {
    if (!window.verdict().judged()) {
      return emerging;
    }
    return window.emerging() ? k : Math.max(0, emerging - 1);
  }

  private static Detection acute(Basis basis, int partition, long since, long firstJudged) {
    return new Detection(Kind.ACUTE, basis, partition, since, since <= firstJudged);
  }
}
