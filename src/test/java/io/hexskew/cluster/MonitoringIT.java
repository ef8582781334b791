package io.hexskew.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.flink.Shop;
import io.hexskew.model.Json;
import io.hexskew.testing.Alertmanager;
import io.hexskew.testing.Bursts;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Needs;
import io.hexskew.testing.Program;
import io.hexskew.testing.Prometheus;
import io.hexskew.testing.Scrape;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * All of {@code monitoring/}, from a live job through a real Prometheus and Alertmanager into
 * webhooks. One topic has a hot cell and a consumer that falls behind, and one a hot key.
 */
@Tag("long")
class MonitoringIT {
  private static final Kafka KAFKA = Kafka.shared();
  private static final String PREFIX = "h3_partition_skew_";
  private static final Pattern GAUGE = Pattern.compile(PREFIX + "\\w+");
  private static final String KEY = "alice@example.com";

  private final Shop shop = new Shop(KAFKA);
  private final String tenants = KAFKA.topic("tenants.eu-west", 4);

  @TempDir Path folder;

  @AfterEach
  void closeShop() {
    shop.close();
  }

  @Test
  void aPageSaysWhatToDoAndTheDashboardAndTheDocsHoldEveryGauge() throws IOException {
    try (Watch watch =
            new Watch(
                KAFKA,
                folder.resolve("state"),
                KAFKA.flags(shop.topic),
                List.of(
                    "--topic", tenants, "--consumer-group", shop.group, "--lag-threshold", "2s"),
                Bursts.FLAGS);
        Alertmanager alertmanager = new Alertmanager(folder.resolve("alertmanager"));
        Prometheus prometheus =
            new Prometheus(folder.resolve("prometheus"), watch.port(), List.of(alertmanager))) {
      shop.readHotAt(20);
      shop.skew();
      watch.eventually(
          () -> {
            sendTenants(1);
            assertPaged(last(alertmanager.received("pager", shop.topic)), prometheus);
            assertThat(
                    last(alertmanager.received("ticket", tenants))
                        .at("/commonAnnotations/summary")
                        .asText())
                .startsWith("Partition 1 of " + tenants);
            assertThat(dashboardQueries())
                .allSatisfy(query -> assertThat(prometheus.query(query)).as(query).isNotEmpty());
            assertThat(series(prometheus, PREFIX + ".+"))
                .as("series under each short name")
                .isEqualTo(series(prometheus, "flink_.+_" + PREFIX + ".+"));
          });
      assertThat(prometheus.query(dashboard().at("/panels/0/targets/0/expr").asText()))
          .as("the first panel")
          .extracting(sample -> sample.labels().get("topic"))
          .containsExactly(shop.topic, tenants);
      assertDocumented(
          prometheus.query("{__name__=~'" + PREFIX + ".+'}").stream()
              .map(sample -> sample.labels().get("__name__"))
              .collect(Collectors.toSet()));
      assertFrugalAndPrivate(Scrape.lines(watch.port()));
      assertReadable(last(alertmanager.received("pager", shop.topic)));

      watch.eventually(
          () -> {
            sendTenants(3);
            assertThat(
                    last(alertmanager.received("ticket", tenants))
                        .at("/commonAnnotations/summary")
                        .asText())
                .startsWith("Partition 3 of " + tenants);
          });
      watch.eventually(
          () -> {
            sendTenants(-1);
            assertThat(last(alertmanager.received("ticket", tenants)).get("status").asText())
                .isEqualTo("resolved");
          });
      assertOneTicket(alertmanager.received("ticket", tenants));
      assertThat(alertmanager.received("pager", tenants)).isEmpty();
      assertThat(prometheus.ruleErrors()).isEmpty();
    }
  }

  /**
   * Ten tenants on each partition, and one with most of the traffic on {@code hot} if that is one.
   */
  private void sendTenants(int hot) {
    long now = System.currentTimeMillis();
    KAFKA.produce(
        Stream.concat(
            IntStream.range(0, 40).mapToObj(i -> Kafka.record(tenants, i % 4, now, "tenant-" + i)),
            Stream.generate(() -> Kafka.record(tenants, hot, now, KEY + hot))
                .limit(hot < 0 ? 0 : 200)));
  }

  private void assertPaged(JsonNode page, Prometheus prometheus) {
    JsonNode said = page.get("commonAnnotations");
    assertThat(said.get("summary").asText())
        .matches(
            "Partition 2 of "
                + shop.topic
                + " takes \\d\\d% of the records \\(3\\.\\d× its fair share\\), because one cell is too"
                + " busy for any one partition. The hot cell is in Austin.");
    assertThat(said.get("description").asText())
        .startsWith("Cause: hot_cell. Next step: spread that cell")
        .containsPattern(
            "Its consumers are falling behind. Group "
                + shop.group
                + " \\(hot_partition\\) is [\\dms ]+ behind and falling further, on member \\S+\\.$");
    assertThat(said.path("map_url").asText()).contains("mlat=30.2618&mlon=-97.7454");
    assertThat(said.get("runbook_url").asText()).endsWith("#partitionskewcritical");
    assertThat(prometheus.follow(said.get("runbook_url").asText()))
        .contains("<h3 id=\"partitionskewcritical\">");
  }

  private void assertReadable(JsonNode page) throws IOException {
    Cli.Result text =
        Program.run(
            Needs.program("amtool"),
            "template",
            "render",
            "--template.glob=monitoring/alertmanager.tmpl",
            "--template.data=" + Files.writeString(folder.resolve("page.json"), page.toString()),
            "--template.text={{ template \"hexskew.title\" . }}\n{{ template \"hexskew.text\" . }}");
    assertThat(text.ok().out())
        .startsWith("[critical] Partition 2 of")
        .contains("\nCause: hot_cell. Next step: ", "\nMap: https://", "\nRunbook: http://");
  }

  private void assertOneTicket(List<JsonNode> notifications) {
    assertThat(notifications.stream().map(sent -> sent.at("/alerts/0/startsAt")).distinct())
        .hasSize(1);
    assertThat(notifications)
        .allSatisfy(
            sent -> {
              assertThat(sent.get("alerts").valueStream().map(alert -> alert.get("labels")))
                  .containsExactly(
                      Json.MAPPER.<JsonNode>valueToTree(
                          Map.of(
                              "alertname",
                              "PartitionSkew",
                              "severity",
                              "warning",
                              "topic",
                              tenants)));
              assertThat(sent.toString()).doesNotContain(KEY);
            });
    assertThat(notifications.get(0).at("/commonAnnotations/description").asText())
        .startsWith("Cause: hot_key. Next step: change the key")
        .endsWith("Whether consumers suffer is not known.");
    assertThat(notifications.get(0).at("/commonAnnotations/runbook_url").asText())
        .endsWith("/runbook.html#hot_key");
  }

  /** Both topics have an incident. The shop's has the gauges of cells and of a group too. */
  private void assertFrugalAndPrivate(List<String> scrape) {
    assertThat(bytes(scrape, tenants)).isBetween(5_000, 25_000);
    assertThat(bytes(scrape, shop.topic)).isBetween(10_000, 38_000);
    assertThat(scrape).noneMatch(line -> line.contains(KEY) || line.contains("87489e346ffffff"));
  }

  private static int bytes(List<String> scrape, String topic) {
    return scrape.stream()
        .filter(line -> line.contains("topic=\"" + topic + "\""))
        .mapToInt(line -> line.length() + 1)
        .sum();
  }

  private static void assertDocumented(Set<String> gauges) throws IOException {
    assertThat(documented()).isEqualTo(gauges);
    assertThat(named(Files.readString(Path.of("monitoring", "recording-rules.yaml"))))
        .isEqualTo(gauges);
    assertThat(named(Files.readString(Path.of("monitoring", "alert-rules.yaml"))))
        .isSubsetOf(gauges);
  }

  private static JsonNode last(List<JsonNode> notifications) {
    assertThat(notifications).isNotEmpty();
    return notifications.get(notifications.size() - 1);
  }

  private static JsonNode dashboard() throws IOException {
    return Json.read(
        Files.readString(Path.of("monitoring", "grafana-dashboard.json")), JsonNode.class);
  }

  private List<String> dashboardQueries() throws IOException {
    List<String> queries = new ArrayList<>(dashboard().findValuesAsText("expr"));
    dashboard().at("/templating/list").findValuesAsText("query").stream()
        .filter(query -> query.endsWith(")"))
        .map(query -> query.replaceAll("^(?:label_values|query_result)\\((.*?)(, \\w+)?\\)$", "$1"))
        .forEach(queries::add);
    assertThat(queries).hasSizeGreaterThan(30);
    return queries.stream()
        .map(query -> query.replace("$topic", shop.topic).replace("$cluster", ""))
        .toList();
  }

  /** How many series each gauge has among the names that match. */
  private static Map<String, Long> series(Prometheus prometheus, String names) {
    // The rules add up the readers' gauges, which have no topic.
    return prometheus.query("{__name__=~'" + names + "', topic!=''}").stream()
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
    return Pattern.compile("(?m)^\\| (`[a-z_`, ]+`) \\|")
        .matcher(Files.readString(Path.of("docs", "metrics.md")))
        .results()
        .flatMap(row -> Stream.of(row.group(1).replace("`", "").split(", ")))
        .map(name -> PREFIX + name)
        .collect(Collectors.toSet());
  }
}
