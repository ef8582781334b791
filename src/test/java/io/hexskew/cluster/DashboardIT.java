package io.hexskew.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.model.Json;
import io.hexskew.testing.Bursts;
import io.hexskew.testing.FlinkCluster;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Prometheus;
import io.hexskew.testing.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The rules, the dashboard and docs/metrics.md, held against a real Prometheus that scrapes a job.
 */
@Tag("long")
class DashboardIT {
  private static final Kafka KAFKA = Kafka.shared();
  private static final String PREFIX = "h3_partition_skew_";
  private static final Pattern GAUGE = Pattern.compile(PREFIX + "\\w+");

  private final String topic = KAFKA.topic("dashboard", 4);
  private final String group = Kafka.name("dispatch");

  @TempDir Path folder;

  @Test
  void everyGaugeIsRecordedAndDocumentedAndEveryQueryHasAnAnswer() throws IOException {
    JsonNode dashboard =
        Json.read(
            Files.readString(Path.of("monitoring", "grafana-dashboard.json")), JsonNode.class);
    List<String> queries = new ArrayList<>(dashboard.findValuesAsText("expr"));
    dashboard.at("/templating/list").findValuesAsText("query").stream()
        .filter(query -> query.startsWith("label_values"))
        .forEach(query -> queries.add(query.replaceAll("label_values\\((.*), \\w+\\)", "$1")));
    assertThat(queries).hasSizeGreaterThan(30);
    Kafka.done(
        KAFKA
            .admin()
            .alterConsumerGroupOffsets(
                group, Map.of(new TopicPartition(topic, 3), new OffsetAndMetadata(0)))
            .all());

    try (Bursts traffic = new Bursts(KAFKA, topic);
        Watch watch =
            new Watch(
                KAFKA,
                folder.resolve("state"),
                KAFKA.flags(topic),
                Bursts.FLAGS,
                "--consumer-group",
                group);
        Prometheus prometheus = new Prometheus(folder.resolve("prometheus"), watch.port())) {
      FlinkCluster.eventually(
          () -> {
            traffic.more(Bursts.SKEWED);
            assertThat(queries)
                .allSatisfy(
                    query -> assertThat(prometheus.query(filled(query))).as(query).isNotEmpty());
            assertThat(series(prometheus, PREFIX + ".+"))
                .as("series under each short name")
                .isEqualTo(series(prometheus, "flink_.+_" + PREFIX + ".+"));
          });

      Set<String> gauges = series(prometheus, PREFIX + ".+").keySet();
      assertThat(documented()).isEqualTo(gauges);
      assertThat(named(Files.readString(Path.of("monitoring", "recording-rules.yaml"))))
          .isEqualTo(gauges);
      assertThat(named(Files.readString(Path.of("monitoring", "alert-rules.yaml"))))
          .isSubsetOf(gauges);
      assertThat(prometheus.ruleErrors()).isEmpty();
    }
  }

  private String filled(String query) {
    return query.replace("$topic", topic).replace("$cluster", "");
  }

  /** How many series each gauge has among the names that match. */
  private static Map<String, Long> series(Prometheus prometheus, String names) {
    return prometheus.query("{__name__=~'" + names + "'}").stream()
        .map(sample -> sample.labels().get("__name__"))
        .collect(
            Collectors.groupingBy(
                name -> name.substring(name.indexOf(PREFIX)), TreeMap::new, Collectors.counting()));
  }

  private static Set<String> named(String text) {
    return GAUGE.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
  }

  /** The names in the first column of the page's tables. */
  private static Set<String> documented() throws IOException {
    return Pattern.compile("(?m)^\\| `([a-z_]+)` \\|")
        .matcher(Files.readString(Path.of("docs", "metrics.md")))
        .results()
        .map(row -> PREFIX + row.group(1))
        .collect(Collectors.toSet());
  }
}
