package io.hexskew.scan;

import io.hexskew.model.Rule;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/** The time that a scan covers, and the settings under which the alert rule can judge it. */
public record ScanRange(Instant from, Instant to) {
  public static final Duration USUAL = Duration.ofHours(1);

  /** The lasting test takes eight, and a window is cut at either end. */
  private static final int LEAST_WINDOWS = 11;

  private static final List<Duration> WINDOWS =
      LongStream.of(300, 180, 120, 60, 30, 20, 15, 10, 5, 2, 1)
          .mapToObj(Duration::ofSeconds)
          .toList();

  public Duration length() {
    return Duration.between(from, to);
  }

  /** Five minutes as in any job, or less where the range would hold too few of those. */
  public Duration window() {
    return WINDOWS.stream()
        .filter(size -> size.multipliedBy(LEAST_WINDOWS).compareTo(length()) <= 0)
        .findFirst()
        .orElse(WINDOWS.get(WINDOWS.size() - 1));
  }

  /** Skew is lasting if it holds for most of the range, or of a day where the range is longer. */
  public Duration lastingSpan() {
    Duration minutes = Duration.ofMinutes(Math.max(0, length().toMinutes()) + 1);
    return List.of(minutes, Rule.DEFAULT.lastingSpan()).stream()
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }
}
