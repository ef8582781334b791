package io.hexskew.skew;

import io.hexskew.model.Alert;
import io.hexskew.model.Scope;
import io.hexskew.model.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the scoring operator remembers of a topic, apart from evidence about open windows.
 *
 * @param withheld the alerts of an incident from before launch that may yet turn out over
 * @param lastWindow so that gauges have values right after a restore; null before the first
 * @param missing the topic does not exist at present
 */
public record ScorerState(
    WindowSchedule.Position position,
    PartitionCounts widths,
    Alerter alerter,
    Blindspots blindspots,
    List<Alert> withheld,
    @Nullable Window lastWindow,
    boolean missing,
    long windows,
    long alerts) {

  public static ScorerState opening(Scope scope) {
    return new ScorerState(
        WindowSchedule.Position.startOf(scope),
        PartitionCounts.of(scope.widths()),
        Alerter.CALM,
        Blindspots.NONE,
        List.of(),
        null,
        false,
        0,
        0);
  }
}
