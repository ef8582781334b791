package io.hexskew.cli;

import io.hexskew.cli.options.CountOptions;
import io.hexskew.cli.options.FileOptions;
import io.hexskew.cli.options.KafkaOptions;
import io.hexskew.cli.options.OutputOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.flink.Feed;
import io.hexskew.flink.sink.Outputs;
import io.hexskew.flink.sink.TopicOutputs;
import io.hexskew.flink.source.ReadSpec;
import io.hexskew.flink.source.TopicSource;
import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.kafka.OutputTopics;
import io.hexskew.key.CellFields;
import io.hexskew.key.ValueCells;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.model.Scope;
import io.hexskew.preflight.RangeRequest;
import io.hexskew.preflight.TopicPreflight;
import io.hexskew.routing.RoutingTable;
import io.hexskew.run.RunLayout;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** What watch and backfill ask of the Kafka cluster before their job starts. */
final class KafkaSide implements AutoCloseable {
  private final Settings settings;
  private final KafkaAccess access;
  private final Admin admin;

  KafkaSide(Settings settings) {
    this.settings = settings;
    access = settings.kafka();
    try {
      admin = access.admin();
    } catch (KafkaException e) {
      throw KafkaErrors.explain(e, access, "connect to Kafka");
    }
  }

  KafkaAccess access() {
    return access;
  }

  String clusterId() {
    return KafkaErrors.get(admin.describeCluster().clusterId(), access, "connect to Kafka");
  }

  /** {@code lookBack} is null for a backfill. */
  RangeRequest request(@Nullable Integer lookBack, boolean resuming) {
    CellFields fields = settings.fields();
    CountMode count = settings.get(CountOptions.COUNT);
    if (count == CountMode.OFFSETS && (!fields.isEmpty() || settings.has(FileOptions.ROUTING))) {
      throw new InputException(
          "--count offsets reads no records, so it cannot take cells from their values or apply --routing.");
    }
    if (!fields.isEmpty()) {
      ValueCells unused = new ValueCells(fields);
    }
    NavigableMap<Instant, Integer> partitionsAt = new TreeMap<>();
    settings
        .all(CountOptions.PARTITIONS_AT)
        .forEach(entry -> partitionsAt.put(entry.getKey(), entry.getValue()));
    return new RangeRequest(
        settings.windows(),
        settings.get(CountOptions.GRACE),
        count,
        fields,
        settings.find(CountOptions.FROM),
        settings.find(CountOptions.TO),
        lookBack,
        resuming,
        partitionsAt,
        settings.host().parallelism(),
        Instant.now());
  }

  TopicPreflight.Result survey(String topic, RangeRequest request) {
    return TopicPreflight.of(admin, access, topic, request);
  }

  Feed feed(
      Scope scope, ReadSpec.Start start, RangeRequest request, @Nullable RoutingTable routing) {
    ReadSpec spec =
        new ReadSpec(
            access,
            scope,
            start,
            request.windows(),
            request.grace(),
            request.count(),
            request.fields(),
            routing);
    return new Feed(scope, new TopicSource(spec), start.lead());
  }

  /** The topics to publish to, created where missing. */
  Outputs outputs(boolean alerts) {
    Map<String, String> destinations = new TreeMap<>();
    if (alerts) {
      destinations.put(RunLayout.ALERTS, settings.get(OutputOptions.ALERT_TOPIC));
    }
    if (settings.has(OutputOptions.WINDOW_TOPIC)) {
      destinations.put(RunLayout.WINDOWS, settings.get(OutputOptions.WINDOW_TOPIC));
    }
    if (destinations.size() > Set.copyOf(destinations.values()).size()) {
      throw new InputException(
          "Alerts and windows need a topic each: --alert-topic and --window-topic are the same.");
    }
    for (String topic : destinations.values()) {
      if (settings.all(KafkaOptions.TOPIC).contains(topic)) {
        throw new InputException(
            "hexskew never writes to a topic that it judges, and "
                + topic
                + " is one. Name another for its output.");
      }
    }
    destinations.values().forEach(topic -> OutputTopics.ensure(admin, access, topic));
    return new TopicOutputs(access, destinations, settings.get(OutputOptions.EXACTLY_ONCE));
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
