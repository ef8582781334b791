package io.hexskew.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.flink.Shop;
import io.hexskew.testing.Alertmanager;
import io.hexskew.testing.Bursts;
import io.hexskew.testing.Flow;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Needs;
import io.hexskew.testing.Program;
import io.hexskew.testing.Prometheus;
import io.hexskew.testing.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who is paged on an untidy cluster, through the shipped rules and routes. */
@Tag("long")
class PagingIT {
  private static final Kafka KAFKA = Kafka.shared();

  private final String unread = KAFKA.topic("unread", 4);
  private final String abandoned = Kafka.name("shop-abandoned");
  private final String console = Kafka.name("shop-console");

  @TempDir Path folder;

  @Test
  void exactlyThoseThatHurtArePagedAndAcceptedSkewStillPagesOnLag() throws IOException {
    try (Shop harmless = new Shop(KAFKA);
        Shop harmful = new Shop(KAFKA);
        Shop stuck = new Shop(KAFKA);
        Shop intended = new Shop(KAFKA);
        Flow unused = new Flow(KAFKA, unread, 0, 0, 0, 3)) {
      Stream.of(harmless, harmful, intended).forEach(Shop::skew);
      harmful.readHotAt(100);
      try (Watch watch = watch(intended.topic, harmless, harmful, stuck, intended);
          Alertmanager alertmanager = new Alertmanager(folder.resolve("alertmanager"));
          Prometheus prometheus =
              new Prometheus(folder.resolve("prometheus"), watch.port(), List.of(alertmanager))) {
        watch.eventually(
            () ->
                assertThat(
                        watch.gauge(
                            "lag_records", "group=\"" + stuck.group + "\"", "partition=\"2\""))
                    .isPresent());
        stuck.getStuck();
        leaveGroupsBehindOn(harmless.topic);
        watch.eventually(() -> silence(alertmanager, intended.topic));

        watch.eventually(
            () -> {
              assertThat(about(alertmanager.received("pager")))
                  .contains(harmful.topic, stuck.group);
              assertThat(about(alertmanager.received("ticket"))).contains(harmless.topic, unread);
              assertThat(prometheus.query("h3_partition_skew_group_finding == 1"))
                  .extracting(
                      found -> found.labels().get("group") + " " + found.labels().get("finding"))
                  .contains(
                      abandoned + " abandoned",
                      console + " stopped",
                      harmless.group + " keeping_up");
            });
        assertThat(about(alertmanager.received("pager")))
            .isSubsetOf(harmful.topic, harmful.group, stuck.group);
        assertThat(about(alertmanager.received("ticket")))
            .doesNotContain(abandoned, intended.topic);
        assertThat(alertmanager.received("pager"))
            .map(page -> page.at("/commonAnnotations/summary").asText())
            .anyMatch(
                summary ->
                    summary.matches(
                        "Group %s is stuck at offset \\d+, [\\dms ]+ behind.*, on %s partition 2, which member \\S+ holds\\."
                            .formatted(stuck.group, stuck.topic)));
        assertThat(watch.alerts()).noneMatch(alert -> alert.topic().equals(intended.topic));

        intended.readHotAt(100);
        watch.eventually(
            () -> assertThat(alertmanager.received("pager", intended.topic)).isNotEmpty());
        assertThat(alertmanager.received("ticket", intended.topic))
            .noneMatch(
                ticket -> ticket.at("/groupLabels/alertname").asText().equals("PartitionSkew"));
        assertThat(prometheus.ruleErrors()).isEmpty();
      }
    }
  }

  /** With the runbook's override for {@code intended}. */
  private Watch watch(String intended, Shop... shops) throws IOException {
    Path job =
        Files.writeString(folder.resolve("job.yaml"), fromRunbook("```yaml\n([^`]+)", intended));
    String topics =
        Stream.of(shops).map(shop -> shop.topic).collect(joining("|", "", "|" + unread));
    return new Watch(
        KAFKA,
        folder.resolve("state"),
        List.of("--bootstrap-servers", KAFKA.servers(), "--config", job),
        List.of("--topic-pattern", topics, "--consumer-group-pattern", "shop.*"),
        List.of("--lag-threshold", "2s"),
        Bursts.FLAGS);
  }

  /** One has committed once, and one before all that the topic retains. */
  private void leaveGroupsBehindOn(String topic) {
    TopicPartition hot = new TopicPartition(topic, Shop.HOT);
    Kafka.done(KAFKA.admin().deleteRecords(Map.of(hot, RecordsToDelete.beforeOffset(5))).all());
    Map.of(abandoned, 1L, console, 10L)
        .forEach(
            (group, offset) ->
                Kafka.done(
                    KAFKA
                        .admin()
                        .alterConsumerGroupOffsets(
                            group, Map.of(hot, new OffsetAndMetadata(offset)))
                        .all()));
  }

  private static void silence(Alertmanager alertmanager, String topic) throws IOException {
    Program.run(
            Needs.program("amtool"),
            "--alertmanager.url=http://127.0.0.1:" + alertmanager.port(),
            List.of(fromRunbook("amtool (.*)", topic).split(" ")))
        .ok();
  }

  private static String fromRunbook(String regex, String topic) throws IOException {
    Matcher recipe = Pattern.compile(regex).matcher(Files.readString(Path.of("docs/runbook.md")));
    assertThat(recipe.find()).isTrue();
    return recipe.group(1).replace("orders", topic);
  }

  /** The group of each notification, or its topic where it has none. */
  private static List<String> about(List<JsonNode> notifications) {
    return notifications.stream()
        .map(sent -> sent.get("groupLabels"))
        .map(labels -> labels.path(labels.has("group") ? "group" : "topic").asText())
        .distinct()
        .toList();
  }
}
