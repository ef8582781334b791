package io.hexskew.flink.state;

import static io.hexskew.flink.state.Migration.rename;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hexskew.skew.AlertConditions;
import io.hexskew.skew.AlertRule;
import io.hexskew.skew.Alerter;
import io.hexskew.skew.CauseEvidence;
import io.hexskew.skew.Debounced;
import io.hexskew.skew.Explanation;
import io.hexskew.skew.Incident;
import io.hexskew.skew.PooledCounts;
import java.util.List;

/** How the state of the alert rule has changed since format 2. */
final class ScorerMigrations {
  static final List<Migration> ALL =
      List.of(
          new Migration(Alerter.class, ScorerMigrations::alerter),
          new Migration(AlertRule.State.class, ScorerMigrations::rule),
          new Migration(AlertConditions.class, ScorerMigrations::conditions),
          new Migration(CauseEvidence.class, ScorerMigrations::evidence),
          new Migration(Incident.class, ScorerMigrations::incident),
          new Migration(
              Explanation.class, json -> rename(json, "dealt_unevenly", "assigned_unevenly")),
          new Migration(PooledCounts.class, json -> rename(json, "strays", "extra_partitions")),
          new Migration(Debounced.class, json -> rename(json, "stood", "windows")));

  private ScorerMigrations() {}

  private static void alerter(ObjectNode json) {
    json.putObject("recovery")
        .put("calm_since", 0)
        .put("windows", 0)
        .put("load", 0)
        .put("fair_share", 0)
        .put("last_lull", Long.MIN_VALUE)
        .put("complete", false);
  }

  /** An incident that was critical without lag was so by its ratio. */
  private static void rule(ObjectNode json) {
    boolean lagging = json.at("/impact/value").asText().equals("lagging");
    json.put("severe", json.required("critical").asBoolean() && !lagging);
    rename(json, "impact", "harm");
  }

  private static void conditions(ObjectNode json) {
    rename(json, "rows", "records");
    ObjectNode records = json.withObjectProperty("records");
    rename(records, "breach", "length");
    rename(records, "breach_since", "since");
    records.remove("straining");
    records.put("partition", json.at("/on_records/partition").asInt());
    records.put("earlier", 0).put("windows", 0).set("held", json.remove("on_records"));
    json.set("thin_millis", records.remove("thin_millis"));

    rename(json, "byte_row", "bytes");
    ObjectNode bytes = json.withObjectProperty("bytes");
    rename(bytes, "rows", "earlier");
    bytes.set("held", json.remove("on_bytes"));
  }

  private static void evidence(ObjectNode json) {
    rename(json, "row", "acute");
    rename(json, "day", "lasting");
    json.set("differing", json.at("/rival/parts"));
    json.remove(List.of("rival", "block", "elsewhere", "renewed"));
  }

  /** No resolution was published, so one that is known is sent as an update. */
  private static void incident(ObjectNode json) {
    rename(json, "cause", "advice");
    ObjectNode advice = json.withObjectProperty("advice");
    for (String field : List.of("value", "next")) {
      JsonNode cause = advice.required(field);
      advice.putObject(field).putNull("resolution").set("cause", cause);
    }
  }
}
