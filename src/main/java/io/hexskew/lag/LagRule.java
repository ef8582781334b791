package io.hexskew.lag;

import io.hexskew.model.Tumbling;
import java.io.Serializable;
import java.util.List;

/**
 * Whose lag is judged, and the spans of time that follow from the two that users set. All are in
 * milliseconds.
 */
public record LagRule(List<String> groups, long threshold, Tumbling windows)
    implements Serializable {
  private static final long SHORTEST_INTERVAL = 100;
  private static final long LONGEST_INTERVAL = 5_000;
  private static final long SLOW_ANSWER = 3_000;
  private static final int MISSED_COMMITS = 3;

  public LagRule {
    groups = groups.stream().distinct().toList();
  }

  /** The time between two samples. */
  public long interval() {
    long wanted = Math.min(windows.size() / 10, threshold / 4);
    return Math.max(SHORTEST_INTERVAL, Math.min(wanted, LONGEST_INTERVAL));
  }

  /** A sample older than this says nothing about the present. */
  public long freshFor() {
    return 3 * interval() + SLOW_ANSWER;
  }

  /** How rarely a group is taken to commit until it shows otherwise: five minutes by default. */
  long presumedCadence() {
    return Math.max(5 * threshold, windows.size());
  }

  /** How old a backlog gets in a group that keeps up, and commits as rarely as is presumed. */
  long longestBetweenCommits() {
    return presumedCadence() + threshold;
  }

  /** How long records may wait for a commit, where one usually comes every {@code cadence}. */
  long patience(long cadence) {
    return Math.max(threshold, MISSED_COMMITS * cadence);
  }
}
