package io.hexskew.flink.format1;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.PartialCounts;
import io.hexskew.count.WindowSummary;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Json;
import io.hexskew.model.Notice;
import io.hexskew.model.Window;
import io.hexskew.skew.Alerter;
import io.hexskew.skew.Blindspots;
import io.hexskew.skew.Explanation;
import io.hexskew.skew.PartitionCounts;
import io.hexskew.skew.ScorerState;
import io.hexskew.skew.Streaks;
import io.hexskew.skew.WindowSchedule;
import java.util.List;
import java.util.stream.Stream;

/** Turns the {@link Pojos} into what holds the same today. */
final class Conversions {
  private Conversions() {}

  static PartialCounts counts(Pojos.Counts rows) {
    return new PartialCounts(
        rows.window(), rows.bucket(), rows.cells(), rows.partitions(), rows.amounts());
  }

  static WindowSummary summary(Pojos.Summary summary) {
    return new WindowSummary(
        summary.window(),
        alike(summary.loads(), WindowSummary.Load[].class),
        alike(summary.top(), WindowSummary.Busy[].class),
        summary.sizes(),
        summary.cellsOfSize());
  }

  static ScorerState scorer(Pojos.Ledger ledger) {
    Pojos.RuleState rule = ledger.rule();
    Window last = ledger.lastWindow() == null ? null : Json.read(ledger.lastWindow(), Window.class);
    Streaks streaks = alike(rule.rows(), Streaks.class);
    PartitionCounts widths = alike(ledger.widths(), PartitionCounts.class);
    return new ScorerState(
        alike(ledger.position(), WindowSchedule.Position.class),
        widths,
        rule.firing()
            ? Alerter.firing(
                streaks, rule.since(), rule.critical(), explanation(ledger, requireNonNull(last)))
            : Alerter.calm(streaks),
        new Blindspots(
            Stream.of(ledger.gaps()).map(gap -> new Notice.Gap(gap.from(), gap.to())).toList(),
            List.of()),
        Stream.of(ledger.withheld()).map(json -> Json.read(json, Alert.class)).toList(),
        last,
        false,
        ledger.windows(),
        ledger.alerts());
  }

  /** Format 1 pooled no counts, so the latest window stands in until the next breach. */
  private static Explanation explanation(Pojos.Ledger ledger, Window last) {
    return Explanation.ofWindow(
        last, ledger.incident().partition(), Cause.valueOf(ledger.incident().cause().name()));
  }

  /** For a type that still has all the fields of the old one. */
  private static <T> T alike(Object old, Class<T> type) {
    return Json.MAPPER.convertValue(old, type);
  }
}
