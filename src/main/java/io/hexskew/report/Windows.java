package io.hexskew.report;

import io.hexskew.model.Rule;
import io.hexskew.run.WindowDigest;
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

  /** How far the worse of its two scores reaches toward, or past, its threshold. */
  static double strain(WindowDigest window, Rule rule) {
    return Math.max(
        window.cov() / rule.threshold().doubleValue(),
        window.ratio() / rule.ratioThreshold().doubleValue());
  }

  /** A boundary between windows, in UTC. */
  static String time(Instant boundary) {
    return (boundary.getEpochSecond() % 60 == 0 ? MINUTES : SECONDS).format(boundary);
  }
}
