package io.hexskew.flink.format1;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.Busy;
import io.hexskew.count.KeyCounts;
import io.hexskew.count.KeySummary;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.PartitionLoad;
import io.hexskew.count.WindowSummary;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Json;
import io.hexskew.model.Notice;
import io.hexskew.model.TriedKey;
import io.hexskew.model.Window;
import io.hexskew.skew.Alerter;
import io.hexskew.skew.Blindspots;
import io.hexskew.skew.Explanation;
import io.hexskew.skew.PartitionCounts;
import io.hexskew.skew.ScorerState;
import io.hexskew.skew.Streaks;
import io.hexskew.skew.WindowSchedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns the {@link Pojos} into what holds the same today. */
final class Conversions {
  // The cells of Pojos.Counts that are none.
  private static final long UNKEYED = 0;
  private static final long BYTES = 1;
  private static final long LATE = 2;

  private Conversions() {}

  /** Finer rows are left out: they name no partition, and are only a sample for a backfill. */
  static PartialCounts counts(Pojos.Counts rows) {
    KeyCounts.Builder cells = new KeyCounts.Builder(rows.cells().length, false);
    Map<Integer, PartitionLoad> loads = new TreeMap<>();
    for (int i = 0; i < rows.cells().length; i++) {
      long cell = rows.cells()[i];
      int partition = rows.partitions()[i];
      long amount = rows.amounts()[i];
      if (partition < 0) {
        continue;
      }
      if (cell > LATE) {
        cells.add(cell, partition, amount, 0);
      }
      loads.merge(
          partition,
          new PartitionLoad(
              partition,
              cell == BYTES || cell == LATE ? 0 : amount,
              cell == BYTES ? amount : 0,
              cell == UNKEYED ? amount : 0,
              0,
              cell == LATE ? amount : 0),
          PartitionLoad::plus);
    }
    return new PartialCounts(
        rows.window(),
        rows.bucket(),
        loads.values().toArray(PartitionLoad[]::new),
        cells.build(),
        KeyCounts.NONE,
        0,
        KeyCounts.NONE,
        KeyCounts.NONE,
        new TriedKey[0]);
  }

  static WindowSummary summary(Pojos.Summary summary) {
    List<PartitionLoad> loads = new ArrayList<>();
    List<KeySummary.Part> parts = new ArrayList<>();
    for (int p = 0; p < summary.loads().length; p++) {
      Pojos.Load old = summary.loads()[p];
      loads.add(new PartitionLoad(p, old.events(), old.bytes(), old.unkeyed(), 0, old.late()));
      if (old.cells() > 0) {
        Busy top = Busy.cell(old.topCell(), p, old.topEvents());
        parts.add(
            new KeySummary.Part(
                p, old.events() - old.unkeyed(), old.cells(), old.nullIsland(), top, top));
      }
    }
    KeySummary cells =
        new KeySummary(
            parts.toArray(KeySummary.Part[]::new),
            Stream.of(summary.top())
                .map(old -> Busy.cell(old.cell(), old.partition(), old.events()))
                .toArray(Busy[]::new),
            summary.sizes(),
            summary.cellsOfSize());
    return new WindowSummary(
        summary.window(),
        loads.toArray(PartitionLoad[]::new),
        cells,
        KeySummary.NONE,
        0,
        KeySummary.NONE,
        new Busy[0]);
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
