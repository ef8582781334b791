package io.hexskew.report;

import io.hexskew.model.Alert;
import io.hexskew.model.Words;
import io.hexskew.run.Findings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A topic's findings as the page shows them.
 *
 * @param tone the CSS class that colours the verdict
 * @param incidents the latest first
 * @param earlier the incidents that would push the charts off the screen; null where there is none
 */
record Standing(
    String tone,
    String label,
    String headline,
    List<String> caveats,
    List<Incident> incidents,
    @Nullable Earlier earlier) {
  private static final int SHOWN = 3;
  private static final int MOST_FOLDED = 200;

  record Incident(String when, String summary) {}

  record Earlier(String title, List<Incident> incidents) {}

  static Standing of(Findings findings) {
    List<Incident> all =
        new ArrayList<>(findings.incidents().stream().map(Standing::incident).toList());
    Collections.reverse(all);
    return new Standing(
        Words.name(findings.outcome()),
        switch (findings.outcome()) {
          case SKEWED -> "Skewed";
          case BALANCED -> "No alert";
          case UNJUDGED -> "No verdict";
        },
        findings.headline(),
        findings.caveats(),
        all.stream().limit(SHOWN).toList(),
        all.size() > SHOWN ? earlier(all.subList(SHOWN, all.size())) : null);
  }

  private static Earlier earlier(List<Incident> rest) {
    String listed = rest.size() > MOST_FOLDED ? "; the latest " + MOST_FOLDED + " are listed" : "";
    return new Earlier(
        Words.count(rest.size(), "earlier incident") + listed,
        rest.stream().limit(MOST_FOLDED).toList());
  }

  private static Incident incident(Findings.Incident incident) {
    Alert alert = incident.worst();
    String when =
        "%s from %s, for %s%s"
            .formatted(
                alert.severity() == Alert.Severity.CRITICAL ? "Critical" : "Warning",
                Windows.time(alert.since()),
                Words.span(incident.duration()),
                incident.open() ? ", and still firing" : "");
    return new Incident(when, alert.summary());
  }
}
