package io.hexskew.finding;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Times as findings and the report write them. */
public final class UtcTime {
  private static final DateTimeFormatter MINUTES =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private UtcTime() {}

  /** A boundary between windows, in UTC. */
  public static String of(Instant boundary) {
    return (boundary.getEpochSecond() % 60 == 0 ? MINUTES : SECONDS).format(boundary);
  }

  /** The same, without the date where it is that of {@code day}. */
  static String on(Instant day, Instant boundary) {
    String full = of(boundary);
    return day.truncatedTo(ChronoUnit.DAYS).equals(boundary.truncatedTo(ChronoUnit.DAYS))
        ? full.substring(full.indexOf(' ') + 1)
        : full;
  }
}
