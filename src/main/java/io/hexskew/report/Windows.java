package io.hexskew.report;

import io.hexskew.model.Impact;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import io.hexskew.run.WindowDigest;
import io.hexskew.skew.Observation;
import io.hexskew.skew.SkewScores;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Small questions that several parts of the report ask of a window. */
final class Windows {
  private static final DateTimeFormatter MINUTES =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private Windows() {}

  /** Whether its scores mean anything. */
  static boolean judged(Verdict verdict) {
    return verdict != Verdict.THIN && verdict != Verdict.INCOMPLETE;
  }

  /** How far the worse of its two scores reaches toward, or past, its threshold. */
  static double strain(WindowDigest window, Rule rule) {
    return Math.max(
        window.cov() / rule.threshold().doubleValue(),
        window.ratio() / rule.ratioThreshold().doubleValue());
  }

  /** What {@code rule}, which need not be the run's own, makes of it. */
  static Observation observe(WindowDigest window, Rule rule) {
    SkewScores spread = window.spread();
    return new Observation(
        window.start().toEpochMilli(),
        window.end().toEpochMilli(),
        window.verdict() == Verdict.INCOMPLETE ? Verdict.INCOMPLETE : spread.verdict(rule),
        spread.ratioAbove(rule.ratioThreshold()),
        Impact.UNKNOWN,
        false);
  }

  /** A boundary between windows, in UTC. */
  static String time(Instant boundary) {
    return (boundary.getEpochSecond() % 60 == 0 ? MINUTES : SECONDS).format(boundary);
  }
}
