package io.hexskew.report;

import io.hexskew.finding.Finding;
import io.hexskew.finding.KeyShare;
import io.hexskew.finding.UtcTime;
import io.hexskew.model.Alert;
import io.hexskew.model.Impact;
import io.hexskew.model.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An incident in words, dated by its alerts alone.
 *
 * @param summary the finding's, for the incident that it is about; for any other, an alert's
 * @param saidAt the time of that alert, or else empty
 */
record IncidentView(boolean open, String when, String saidAt, String summary, List<Fact> facts) {
  static IncidentView of(Finding.Incident incident, Finding finding, Rhythm.Reading pattern) {
    Alert alert = incident.open() ? incident.latest() : incident.worst();
    Finding.Hot hot = incident.equals(finding.incident()) ? finding.hot() : null;
    KeyShare key = finding.figures().topKey();
    String place = hot == null ? alert.place() : key == null ? null : key.place();
    String since = UtcTime.of(incident.since()) + (alert.sinceAtLeast() ? " or earlier" : "");
    String length = Words.span(incident.duration());
    String severity = alert.severity() == Alert.Severity.CRITICAL ? "Critical" : "Warning";
    List<Fact> facts = new ArrayList<>();
    facts.add(
        new Fact("hot partition", "#" + (hot == null ? alert.hotPartition() : hot.partition())));
    facts.add(new Fact("cause", (hot == null ? alert.cause() : hot.cause()).label()));
    if (place != null) {
      facts.add(new Fact("place", place));
    }
    facts.add(
        new Fact(
            "test",
            Words.name(alert.kind())
                + ", on "
                + Words.name(hot == null ? alert.basis() : hot.basis())));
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
        hot == null ? UtcTime.of(alert.at()) : "",
        hot == null ? alert.summary() : finding.summary(),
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
