package io.hexskew.skew;

import io.hexskew.model.Alert;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * All that the alert rule needs to know of a window.
 *
 * @param bytes clear unless record sizes make a partition hot
 * @param lasting what the lasting test holds after this window
 * @param emerging see {@link WindowLoad}
 * @param paused see {@link WindowLoad}
 * @param evenSince see {@link WindowLoad}
 */
public record Observation(
    long start,
    long end,
    int partitions,
    Reading records,
    Reading bytes,
    @Nullable Detection lasting,
    boolean emerging,
    boolean paused,
    @Nullable Long evenSince) {

  /** A breach counts where the hot partition has over so many fair shares of the ordinary peak. */
  private static final double ABOVE_ORDINARY = 2;

  /**
   * What records, or bytes, say.
   *
   * @param severe {@code ratio} is above its threshold
   * @param minor a breach with no more load than a partition ordinarily copes with, as at night
   */
  public record Reading(Verdict verdict, int partition, boolean severe, boolean minor) {
    /** Whether it is a breach that adds to a streak. */
    boolean counts() {
      return verdict == Verdict.BREACH && !minor;
    }
  }

  /** A window of whose consumers nothing is known. */
  public static Observation of(WindowLoad load, Rule rule) {
    return of(load, false, rule);
  }

  /** {@code straining}: a running group straggled on the busiest partition. */
  static Observation of(WindowLoad load, boolean straining, Rule rule) {
    Verdict verdict = load.verdict(rule);
    SkewScores bytes = load.bytes();
    // Consumers that fall behind do not cope, however small the load.
    double ordinary = straining ? 0 : load.ordinaryPeak().records();
    return new Observation(
        load.start(),
        load.end(),
        load.records().partitions(),
        read(load.records(), verdict, ordinary, rule),
        bytes != null && verdict.judged() && load.largeRecords() && rule.testsLasting()
            ? read(bytes, bytes.verdictAtAnySize(rule), load.ordinaryPeak().bytes(), rule)
            : new Reading(verdict.judged() ? Verdict.CLEAR : verdict, 0, false, false),
        load.lasting(),
        load.emerging(),
        load.paused(),
        load.evenSince());
  }

  Reading reading(Alert.Basis basis) {
    return basis == Alert.Basis.BYTES ? bytes : records;
  }

  public Verdict verdict() {
    return records.verdict();
  }

  private static Reading read(SkewScores scores, Verdict verdict, double ordinary, Rule rule) {
    // Whoever lowers the thresholds so far that a smaller excess breaches wants an alert for it.
    double bar = Math.min(ABOVE_ORDINARY, (1 + scores.ratio()) / 2) * ordinary;
    return new Reading(
        verdict,
        scores.hottest(),
        scores.ratioAbove(rule.ratioThreshold()),
        verdict == Verdict.BREACH && scores.most() <= bar);
  }
}
