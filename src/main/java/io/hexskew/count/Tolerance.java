package io.hexskew.count;

import io.hexskew.model.Tumbling;
import java.time.Duration;

/**
 * How far timestamps may be from the time of arrival and still be trusted, in milliseconds.
 *
 * @param behind the grace
 * @param ahead about a window, so that what it lets through cannot fill a row of them
 */
public record Tolerance(long behind, long ahead) {
  private static final long MOST_AHEAD = Duration.ofMinutes(5).toMillis();

  public static Tolerance of(Tumbling windows, Duration grace) {
    return new Tolerance(
        grace.toMillis(), Math.max(grace.toMillis(), Math.min(windows.size(), MOST_AHEAD)));
  }

  /** Neighbours in a log that are stamped this close to one another agree on the time. */
  long agreement() {
    return Math.max(behind, ahead / 10);
  }
}
