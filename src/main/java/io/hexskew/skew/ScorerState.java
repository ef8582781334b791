package io.hexskew.skew;

import io.hexskew.model.Notice;
import io.hexskew.model.Scope;
import org.jspecify.annotations.Nullable;

/**
 * What the scoring operator remembers of a topic, apart from evidence about open windows.
 *
 * @param gaps spans of windows, not all published yet, that have lost records
 * @param withheld the alerts, in JSON, of an incident from before launch that may yet turn out over
 * @param lastWindow in JSON, so that gauges have values right after a restore; null before the
 *     first window and once the topic is deleted
 */
public record ScorerState(
    WindowSchedule.Position position,
    PartitionCounts widths,
    AlertRule.State rule,
    Incident incident,
    Notice.Gap[] gaps,
    String[] withheld,
    @Nullable String lastWindow,
    long windows,
    long alerts) {

  public static ScorerState opening(Scope scope) {
    return new ScorerState(
        WindowSchedule.Position.startOf(scope),
        PartitionCounts.of(scope.widths()),
        AlertRule.State.CALM,
        Incident.NONE,
        new Notice.Gap[0],
        new String[0],
        null,
        0,
        0);
  }
}
