package io.hexskew.flink.format1;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hexskew.count.Busy;
import io.hexskew.count.KeyCounts;
import io.hexskew.count.KeySummary;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.PartitionLoad;
import io.hexskew.count.WindowSummary;
import io.hexskew.flink.state.JsonSerializer;
import io.hexskew.model.Json;
import io.hexskew.model.TriedKey;
import io.hexskew.skew.PartitionLoads;
import io.hexskew.skew.ScorerState;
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

  // As format 2 stored them.
  private static final String EMPTY_POOL =
      """
      {"parts":0,"of_cells":false,"events":[],"bytes":[],"keyless":[],"unkeyed":[],"null_island":[],
       "distinct":[],"busy":[],"heavy":[],"finer":[],"by_place":0,"strays":0,"keys":0,
       "errors":{"key_variance":[],"bytes_variance":[],"unseen":0}}""";
  private static final String CALM_ALERTER =
      """
      {"history":{"blocks":[],"long_blocks":[],"first_seen":%1$s,"held_on_long_blocks":false},
       "rule":{"critical":false,"eased":false,"resolved":%2$s,
        "impact":{"value":"unknown","next":"unknown","stood":0},
        "conditions":{"emerging":0,"first_judged":%2$s,"quiet":false,
         "byte_row":{"partition":0,"length":0,"since":0,"severe":0,"clear":0,"rows":0,"windows":0}}},
       "evidence":{"row":%3$s,"rival":%3$s,"day":%3$s}}""";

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

  /** Writes the ledger as format 2 would have stored it, and migrates that. */
  static ScorerState scorer(Pojos.Ledger ledger) {
    ObjectNode state = Json.MAPPER.createObjectNode();
    state.putPOJO("position", ledger.position()).putPOJO("widths", ledger.widths());
    state.putObject("blindspots").putPOJO("gaps", ledger.gaps()).putArray("doubts");
    state.putPOJO("withheld", Stream.of(ledger.withheld()).map(Conversions::alert).toList());
    if (ledger.lastWindow() != null) {
      state.set("last_window", tree(ledger.lastWindow()));
    }
    state.put("missing", false).put("windows", ledger.windows()).put("alerts", ledger.alerts());
    state.set("alerter", alerter(ledger, state.path("last_window")));
    return read(Json.write(state), ScorerState.class);
  }

  /** Format 1 had only the acute test on records. */
  private static ObjectNode alerter(Pojos.Ledger ledger, JsonNode last) {
    ObjectNode alerter = tree(CALM_ALERTER.formatted(Long.MAX_VALUE, Long.MIN_VALUE, EMPTY_POOL));
    ObjectNode rule = alerter.withObjectProperty("rule");
    ObjectNode conditions = rule.withObjectProperty("conditions");
    conditions.putPOJO("rows", ledger.rule().rows());
    if (ledger.rule().firing()) {
      ObjectNode opened = rule.put("critical", ledger.rule().critical()).putObject("opened");
      opened.put("kind", "acute").put("basis", "records").put("since_at_least", false);
      opened.put("partition", ledger.incident().partition()).put("since", ledger.rule().since());
      conditions.set("on_records", opened);
      alerter.set("incident", incident(ledger.incident(), last));
    }
    return alerter;
  }

  /** Format 1 pooled no counts, so the latest window stands in until the next breach. */
  private static ObjectNode incident(Pojos.Incident old, JsonNode last) {
    long[] counts = Json.MAPPER.convertValue(last.required("counts"), long[].class);
    String keys =
        switch (old.cause()) {
          case UNKNOWN -> "unread";
          case UNKEYED -> "broken";
          default -> "cells";
        };
    ObjectNode incident = Json.MAPPER.createObjectNode();
    incident
        .putObject("explanation")
        .put("partition", old.partition())
        .put("partitions", counts.length)
        .put("basis", "records")
        .putPOJO("cause", old.cause())
        .put("share", PartitionLoads.share(counts, old.partition()))
        .put("keys", keys)
        .put("lead_share", 0)
        .put("largest", 0)
        .put("size_factor", 1)
        .put("dealt_unevenly", false)
        .set("cell", last.path("diagnosis").get("cell"));
    incident
        .putObject("cause")
        .putPOJO("value", old.cause())
        .putPOJO("next", old.cause())
        .put("stood", 0);
    return incident;
  }

  private static ObjectNode alert(String json) {
    ObjectNode alert = tree(json);
    alert.put("kind", "acute").put("basis", "records").put("since_at_least", false);
    alert.putArray("groups");
    return alert;
  }

  private static ObjectNode tree(String json) {
    return Json.read(json, ObjectNode.class);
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
