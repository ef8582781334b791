package io.hexskew.report;

import io.hexskew.finding.Finding;
import io.hexskew.finding.WindowDigest;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A time of skew: an incident, exactly as its alerts date it, or breaches that opened none and have
 * fewer than k other windows between them.
 *
 * @param open the run ended before it did
 */
record Episode(
    Instant start,
    Instant end,
    List<WindowDigest> windows,
    Finding.@Nullable Incident incident,
    boolean open) {

  /** Oldest first, as both lists are. */
  static List<Episode> find(
      List<WindowDigest> windows, List<Finding.Incident> incidents, Rule rule) {
    List<Episode> episodes = new ArrayList<>();
    int from = 0;
    for (Finding.Incident incident : incidents) {
      int first = firstFrom(windows, from, incident.since());
      int end = firstFrom(windows, first, incident.until());
      passing(windows.subList(from, first), false, rule, episodes);
      episodes.add(
          new Episode(
              incident.since(),
              incident.until(),
              windows.subList(first, end),
              incident,
              incident.open()));
      from = end;
    }
    passing(windows.subList(from, windows.size()), true, rule, episodes);
    return episodes;
  }

  boolean alerted() {
    return incident != null;
  }

  List<WindowDigest> judged() {
    return windows.stream().filter(w -> w.verdict().judged()).toList();
  }

  List<WindowDigest> breaches() {
    return judged().stream().filter(w -> w.verdict() == Verdict.BREACH).toList();
  }

  /** Its length without the windows that say nothing. */
  Duration timeJudged() {
    return Duration.ofMillis(
        judged().stream().mapToLong(w -> w.load().end() - w.load().start()).sum());
  }

  Duration length() {
    return Duration.between(start, end);
  }

  private static void passing(
      List<WindowDigest> windows, boolean endsRun, Rule rule, List<Episode> episodes) {
    int first = -1;
    int last = -1;
    for (int i = 0; i <= windows.size(); i++) {
      boolean over = i - last > rule.consecutive();
      if (first >= 0 && (over || i == windows.size())) {
        episodes.add(
            new Episode(
                windows.get(first).start(),
                windows.get(last).end(),
                windows.subList(first, last + 1),
                null,
                endsRun && !over));
        first = -1;
      }
      if (i < windows.size() && windows.get(i).verdict() == Verdict.BREACH) {
        first = first < 0 ? i : first;
        last = i;
      }
    }
  }

  private static int firstFrom(List<WindowDigest> windows, int from, Instant time) {
    int i = from;
    while (i < windows.size() && windows.get(i).start().isBefore(time)) {
      i++;
    }
    return i;
  }
}
