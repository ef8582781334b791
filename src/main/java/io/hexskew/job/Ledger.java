package io.hexskew.job;

import io.hexskew.model.Notice;
import io.hexskew.model.Scope;
import io.hexskew.skew.AlertRule;
import io.hexskew.skew.Calendar;
import io.hexskew.skew.Incident;
import io.hexskew.skew.Widths;
import org.jspecify.annotations.Nullable;

/**
 * What the scoring operator remembers of a topic, apart from evidence about open windows.
 *
 * @param gaps spans of windows, not all published yet, that have lost records
 * @param withheld the alerts, in JSON, of an incident from before launch that may yet turn out over
 * @param lastWindow in JSON, so that gauges have values right after a restore; null before the
 *     first window and once the topic is deleted
 */
public record Ledger(
    Calendar.Position position,
    Widths widths,
    AlertRule.State rule,
    Incident incident,
    Notice.Gap[] gaps,
    String[] withheld,
    @Nullable String lastWindow,
    long windows,
    long alerts) {

  static Ledger opening(Scope scope) {
    return new Ledger(
        Calendar.Position.startOf(scope),
        Widths.of(scope.widths()),
        AlertRule.State.CALM,
        Incident.NONE,
        new Notice.Gap[0],
        new String[0],
        null,
        0,
        0);
  }
}
