package io.hexskew.flink.format1;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hexskew.count.Busy;
import io.hexskew.count.KeyCounts;
import io.hexskew.count.KeySummary;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.PartitionLoad;
import io.hexskew.count.WindowSummary;
import io.hexskew.flink.state.JsonSerializer;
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
import java.io.IOException;
import java.io.UncheckedIOException;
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
    Window last = ledger.lastWindow() == null ? null : read(ledger.lastWindow(), Window.class);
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
        Stream.of(ledger.withheld()).map(json -> alert(json)).toList(),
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

  private static Alert alert(String json) {
    ObjectNode alert = Json.read(json, ObjectNode.class);
    alert.put("kind", "acute").put("basis", "records").put("since_at_least", false);
    alert.putArray("groups");
    return read(alert.toString(), Alert.class);
  }

  /** For a type that format 2 stored with the same fields. */
  private static <T> T alike(Object old, Class<T> type) {
    return read(Json.write(old), type);
  }

  /** Reads JSON that is also valid in format 2, through the migrations from that. */
  static <T> T read(String json, Class<T> type) {
    try {
      return new JsonSerializer<>(type).deserialize(2, json.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
