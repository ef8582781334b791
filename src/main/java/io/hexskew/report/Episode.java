package io.hexskew.report;

import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import io.hexskew.run.WindowDigest;
import io.hexskew.skew.AlertRule;
import io.hexskew.skew.Observation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of skew: from a breach until the topic clears or falls quiet, as the alert rule sees
 * those. It holds one incident, or none if it never breached k times in a row.
 *
 * @param judged the judged windows from its first breach to its last
 * @param fired when its incident fired, if it has one
 * @param open the run ended before the episode did
 */
record Episode(List<WindowDigest> breaches, long judged, @Nullable Instant fired, boolean open) {

  static List<Episode> find(List<WindowDigest> windows, Rule rule) {
    List<Episode> episodes = new ArrayList<>();
    AlertRule.State state = AlertRule.State.CALM;
    List<WindowDigest> breaches = new ArrayList<>();
    long judged = 0;
    long judgedAtLastBreach = 0;
    Instant fired = null;
    for (WindowDigest window : windows) {
      Observation seen = Windows.observe(window, rule);
      state = AlertRule.step(state, seen, rule).state();
      fired = fired == null && state.firing() ? window.end() : fired;
      judged += Windows.judged(seen.verdict()) ? 1 : 0;
      if (seen.verdict() == Verdict.BREACH) {
        judged = breaches.isEmpty() ? 1 : judged;
        judgedAtLastBreach = judged;
        breaches.add(window);
      }
      boolean over = state.rows().clear() >= rule.consecutive() || state.rows().quiet(rule);
      if (over && !breaches.isEmpty()) {
        episodes.add(new Episode(List.copyOf(breaches), judgedAtLastBreach, fired, false));
        breaches.clear();
        fired = null;
      }
    }
    if (!breaches.isEmpty()) {
      episodes.add(new Episode(breaches, judgedAtLastBreach, fired, true));
    }
    return episodes;
  }

  boolean alerted() {
    return fired != null;
  }

  Instant start() {
    return breaches.get(0).start();
  }

  /** Its length without the windows that say nothing. */
  Duration timeJudged() {
    return Duration.between(start(), breaches.get(0).end()).multipliedBy(judged);
  }

  Duration length() {
    return Duration.between(start(), breaches.get(breaches.size() - 1).end());
  }
}
