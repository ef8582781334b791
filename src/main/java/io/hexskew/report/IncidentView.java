package io.hexskew.report;

import io.hexskew.model.Alert;
import io.hexskew.model.Impact;
import io.hexskew.model.Words;
import io.hexskew.run.Findings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An incident in words, dated by its alerts alone.
 *
 * @param summary the sentence of an alert, in the present tense of {@code saidAt}
 */
record IncidentView(boolean open, String when, String saidAt, String summary, List<Fact> facts) {
  /** The alert that stands for an incident: how it is now or, once it is over, at its worst. */
  static Alert told(Findings.Incident incident) {
    return incident.open() ? incident.latest() : incident.worst();
  }

  static IncidentView of(Findings.Incident incident, Rhythm.Reading pattern) {
    Alert alert = told(incident);
    String since = UtcTime.of(incident.since()) + (alert.sinceAtLeast() ? " or earlier" : "");
    String length = Words.span(incident.duration());
    String severity = alert.severity() == Alert.Severity.CRITICAL ? "Critical" : "Warning";
    List<Fact> facts = new ArrayList<>();
    facts.add(new Fact("hot partition", String.valueOf(alert.hotPartition())));
    facts.add(new Fact("cause", Words.name(alert.cause())));
    if (alert.place() != null) {
      facts.add(new Fact("place", alert.place()));
    }
    facts.add(new Fact("test", Words.name(alert.kind()) + ", on " + Words.name(alert.basis())));
    if (alert.impact() != Impact.UNKNOWN) {
      facts.add(new Fact("consumers", consumers(alert, incident.open())));
    }
    facts.add(new Fact("pattern", pattern.kind().words + ": " + pattern.why()));
    return new IncidentView(
        incident.open(),
        incident.open()
            ? "%s since %s, for %s at the end of the run".formatted(severity, since, length)
            : "%s from %s until %s, for %s"
                .formatted(severity, since, UtcTime.of(incident.until()), length),
        UtcTime.of(alert.at()),
        alert.summary(),
        facts);
  }

  private static String consumers(Alert alert, boolean open) {
    if (alert.impact() == Impact.ABSORBED) {
      return open ? "keeping up" : "kept up";
    }
    String groups =
        alert.groups().stream().map(IncidentView::behind).collect(Collectors.joining(", "));
    return (open ? "falling behind" : "fell behind") + (groups.isEmpty() ? "" : ": " + groups);
  }

  private static String behind(Alert.LaggingGroup group) {
    Double seconds = group.seconds();
    return seconds == null
        ? group.group()
        : group.group() + " by " + Words.span(Duration.ofSeconds(Math.round(seconds)));
  }
}
