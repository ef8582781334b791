package io.hexskew.scan;

import static io.hexskew.testing.Kafka.done;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.ClusterView;
import io.hexskew.model.Json;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Browser;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Tenants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scans of one cluster that has a topic of each kind. */
class ScanIT {
  private static final int PARTITIONS = 12;
  private static final String WHALE = "<b>whale\u001b[2J";
  private static final String LISBON = Cells.hex(Geo.cellAt(38.72, -9.14, 7));

  @TempDir static Path folder;
  private static Kafka kafka;
  private static Instant now;
  private static KafkaConsumer<String, String> billing;
  private static KafkaConsumer<String, String> mailer;
  private static final Map<String, JsonNode> LINES = new LinkedHashMap<>();

  @BeforeAll
  static void scanTheCluster() {
    kafka =
        new Kafka(
            Map.of(
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "allow.everyone.if.no.acl.found", "true"));
    now = Instant.now();
    writeTopics();
    commit("billing", 100);
    commit("search", Long.MAX_VALUE);
    done(kafka.admin().alterConsumerGroupOffsets("abandoned", offsets(p -> 0)).all());
    billing = member("billing", "orders", "single");
    done(
        kafka
            .admin()
            .alterConsumerGroupOffsets(
                "mailer", Map.of(new TopicPartition("push", 4), new OffsetAndMetadata(190)))
            .all());
    mailer = member("mailer", "push");

    scan("--json", "--out", folder.resolve("run"))
        .lines()
        .map(line -> Json.read(line, JsonNode.class))
        .forEach(line -> LINES.put(line.get("topic").asText(), line));
  }

  @AfterAll
  static void stop() {
    billing.close();
    mailer.close();
    kafka.close();
  }

  @Test
  void lagComesFirstThenSkewAndCalmTopicsLast() {
    assertThat(LINES.keySet())
        .startsWith("orders", "push", "uploads", "mild", "rides", "small-hot", "earlier")
        .hasSize(15)
        .doesNotContain("__consumer_offsets");
    assertThat(List.copyOf(LINES.keySet()).subList(13, 15))
        .containsExactlyInAnyOrder("calm", "trimmed");
    assertThat(LINES.values().stream().map(line -> line.get("skewed").asText()))
        .containsExactly(
            "true", "false", "true", "true", "true", "true", "true", "null", "null", "null", "null",
            "null", "null", "false", "false");
  }

  @Test
  void lagOnOnePartitionOfAnEvenTopicIsShownWithItsFinding() {
    JsonNode group = LINES.get("push").at("/groups/0");
    assertThat(group.get("group").asText()).isEqualTo("mailer");
    assertThat(group.get("partition").asInt()).isEqualTo(4);
    assertThat(group.get("seconds").asDouble()).isBetween(1_800.0, 3_300.0);
    assertThat(group.get("finding").asText()).isIn("stuck", "unknown");
    assertThat(group.get("summary").asText()).contains("push partition 4");
    assertThat(LINES.get("calm").get("groups_at").isNull()).isFalse();
  }

  @Test
  void theRunKeepsEachRunningGroupsSizeAndAssignment() {
    assertThat(RunFolder.open(folder.resolve("run")).cluster().memberships("orders"))
        .singleElement()
        .returns("billing", ClusterView.Membership::group)
        .returns(1, ClusterView.Membership::members)
        .returns(Collections.nCopies(PARTITIONS, "billing-1"), ClusterView.Membership::assignment);
  }

  @Test
  void eachSkewedTopicHasItsPartitionCauseAndKey() {
    JsonNode orders = LINES.get("orders");
    assertThat(orders.get("hot_partition").asInt()).isEqualTo(partitionOf(WHALE));
    assertThat(orders.get("cause").asText()).isEqualTo("hot_key");
    assertThat(orders.get("top_key").asText()).contains("whale");
    assertThat(orders.get("top_key_share").asDouble()).isBetween(0.47, 0.53);
    assertThat(orders.get("ratio").asDouble()).isBetween(6.2, 6.9);
    assertThat(orders.get("leader").asInt()).isEqualTo(1);

    JsonNode uploads = LINES.get("uploads");
    assertThat(uploads.get("cause").asText()).isEqualTo("large_records");
    assertThat(uploads.get("top_key").asText()).isEqualTo("videos");
    assertThat(uploads.get("ratio").asDouble()).isLessThan(2);
    assertThat(uploads.get("bytes_ratio").asDouble()).isGreaterThan(8);

    assertThat(LINES.get("rides").get("top_key").asText()).isEqualTo(LISBON);
    assertThat(LINES.get("rides").get("place").asText()).contains("Lisbon");
  }

  @Test
  void skewThatBreachesNoWindowIsFoundInAnHour() {
    assertThat(LINES.get("mild").get("ratio").asDouble()).isBetween(2.6, 3.6);
    assertThat(LINES.get("mild").get("cause").asText()).isEqualTo("hot_key");
  }

  @Test
  void skewThatHasEndedKeepsItsOwnFigures() {
    assertThat(LINES.get("earlier").get("resolved").asBoolean()).isTrue();
    assertThat(LINES.get("earlier").get("top_key").asText()).isEqualTo("import");
    assertThat(LINES.get("earlier").get("top_key_share").asDouble()).isBetween(0.5, 0.65);
  }

  @Test
  void whatCannotBeJudgedSaysWhy() {
    Map<String, String> reasons = new HashMap<>();
    LINES.forEach((topic, line) -> reasons.put(topic, line.get("no_verdict").asText()));

    assertThat(reasons)
        .containsAllEntriesOf(
            Map.of(
                "idle", "empty",
                "small", "thin",
                "single", "few_partitions",
                "changelog", "empty",
                "secret-a", "unread"));
    assertThat(LINES.get("small").get("hot_partition").isNull()).isTrue();
    assertThat(LINES.get("trimmed").get("notes").toString()).contains("The range starts at");
  }

  @Test
  void groupsThatLagComeWithTheConsumerThatHoldsThePartition() {
    JsonNode groups = LINES.get("orders").get("groups");

    assertThat(groups.findValuesAsText("group")).containsExactly("billing", "abandoned");
    assertThat(groups.findValuesAsText("everywhere")).containsExactly("false", "true");
    assertThat(groups.at("/0/seconds").asDouble()).isBetween(3_400.0, 4_400.0);
    assertThat(groups.at("/0/holder/client_id").asText()).isEqualTo("billing-1");
    assertThat(groups.at("/0/holder/host").asText()).isEqualTo("127.0.0.1");
    assertThat(groups.at("/0/holder/also/orders")).hasSize(PARTITIONS - 1);
    assertThat(groups.at("/0/holder/also/single")).hasSize(1);
    assertThat(LINES.get("orders").get("other_groups").findValuesAsText("group"))
        .containsExactly("search");
  }

  @Test
  @Tag("long")
  void theReportOpensOnTheSameRanking() throws IOException {
    Path report = folder.resolve("run/report.html");
    try (Browser browser = new Browser(Files.createDirectory(folder.resolve("browser")))) {
      browser.open(report, 1280);
      browser.screenshot("scan");

      assertThat(browser.texts("nav > .scroll tbody th"))
          .containsExactlyElementsOf(
              LINES.keySet().stream().filter(t -> !t.matches("secret-.")).toList());
      assertThat(browser.text("nav")).contains("<b>whale", "billing is ", "Not read (2)");
      assertThat(browser.text(".brokers")).contains(kafka.servers());
      assertThat(browser.text("#topic-push .groups")).contains("measured at", "mailer is");
      browser.openOnPhone(report);
      browser.screenshot("scan-phone");
      assertThat(browser.errors()).isEmpty();
    }
  }

  @Test
  @Tag("long")
  void theTextFoldsWhatIsCalmOrUnread() {
    String text = scan();

    assertThat(text)
        .startsWith(
            "15 topics: 6 skewed, 1 lagging without skew, 6 with no verdict, 2 with no alert")
        .contains("Consumer group billing is 1h")
        .containsPattern("push +Lagging, not skewed .* mailer \\d\\dm")
        .containsPattern("uploads .* no group")
        .containsPattern(
            "orders +Skewed +6\\.\\d× +\\S+ +#\\d+ of 12 +hot_key +.*whale.*billing 1h")
        .containsPattern("Not read \\(2\\): secret-a, secret-b\\. Cannot read the topic .*ACL")
        .containsPattern("No alert \\(2\\): \\w+, \\w+\\.")
        .containsPattern("1 at " + kafka.servers() + " .* 1\\.0× .* uploads \\d+, ")
        .doesNotContain("\u001b", "single 0");
  }

  @Test
  @Tag("long")
  void fiveMinutesOfOneTopicSayWhatIsHotNow() {
    Instant end = Instant.now();
    write(
        "hexskew-now",
        6,
        new Tenants("hexskew-now", end.minusSeconds(600), end, 8_000).with("now", 0.37, 50));

    JsonNode line =
        Json.read(scan("--topic", "hexskew-now", "--from", "5m", "--json"), JsonNode.class);

    assertThat(line.get("skewed").asBoolean()).isTrue();
    assertThat(line.get("cause").asText()).isEqualTo("hot_key");
    assertThat(line.get("top_key").asText()).isEqualTo("now");
  }

  @Test
  @Tag("long")
  void fiveMinutesOfAQuietTopicGetAVerdict() {
    Instant end = Instant.now();
    write(
        "hexskew-quiet",
        PARTITIONS,
        new Tenants("hexskew-quiet", end.minusSeconds(600), end, 600).with("now", 0.42, 50));

    JsonNode line =
        Json.read(scan("--topic", "hexskew-quiet", "--from", "5m", "--json"), JsonNode.class);

    assertThat(line.get("skewed").asBoolean()).as(line.toString()).isTrue();
    assertThat(line.get("top_key").asText()).isEqualTo("now");
  }

  @Test
  @Tag("long")
  void theCommandOfANoVerdictGetsOne() {
    Instant end = Instant.now();
    write(
        "hexskew-slow",
        3,
        new Tenants("hexskew-slow", end.minus(Duration.ofDays(3)), end, 1_400).calm());
    JsonNode first = Json.read(scan("--topic", "hexskew-slow", "--json"), JsonNode.class);
    assertThat(first.get("no_verdict").asText()).isEqualTo("thin");

    List<String> words = List.of(first.get("command").asText().split(" "));
    String again = Cli.run(words.subList(1, words.size()), "--json").ok().out();

    assertThat(Json.read(again, JsonNode.class).get("skewed").asText())
        .as(again)
        .isEqualTo("false");
  }

  @Test
  void mistakesAreNamed() {
    List<String> scan = Cli.words("scan", "--bootstrap-servers", kafka.servers());

    assertThat(Cli.run(scan, "--topic", "absent").refused()).contains("does not exist");
    assertThat(Cli.run(scan, "--from", "10s").refused()).contains("earlier --from");
    assertThat(Cli.run(scan, "--exclude-topic", ".*").refused()).contains("No topic at");
    assertThat(Cli.run(scan, "--out", folder.resolve("run")).refused()).contains("not an empty");
  }

  private static String scan(Object... flags) {
    return Cli.run("scan", "--bootstrap-servers", kafka.servers(), Cli.words(flags)).ok().out();
  }

  /** It has joined and holds its partitions, and commits nothing. */
  private static KafkaConsumer<String, String> member(String group, String... topics) {
    KafkaConsumer<String, String> member =
        kafka.consumer(
            Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                group,
                ConsumerConfig.CLIENT_ID_CONFIG,
                group + "-1",
                ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG,
                3_600_000,
                ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
                false));
    member.subscribe(List.of(topics));
    await().atMost(Kafka.PATIENCE).until(() -> !member.poll(Duration.ofMillis(50)).isEmpty());
    return member;
  }

  private static void writeTopics() {
    write("push", PARTITIONS, traffic("push", 6_000).calm());
    write("orders", PARTITIONS, traffic("orders", 6_000).with(WHALE, 0.5, 50));
    write("mild", PARTITIONS, traffic("mild", 6_000).with("mild", 0.2, 50));
    write("uploads", PARTITIONS, traffic("uploads", 6_000).with("videos", 0.04, 5_000));
    write("rides", PARTITIONS, traffic("rides", 6_000).with("", 0.35, 50).map(ScanIT::inACell));
    write("calm", PARTITIONS, traffic("calm", 6_000).calm());
    write("small", PARTITIONS, traffic("small", 20).calm());
    write("small-hot", PARTITIONS, traffic("small-hot", 200).with("one", 1, 50));
    write("single", 1, traffic("single", 500).calm());
    write("idle", PARTITIONS, Stream.of());
    Instant calmed = now.minus(Duration.ofMinutes(35));
    write(
        "earlier",
        PARTITIONS,
        Stream.concat(
            new Tenants("earlier", now.minusSeconds(3_900), calmed, 6_000).with("import", 0.6, 50),
            new Tenants("earlier", calmed, now, 3_000).calm()));
    write("trimmed", 3, traffic("trimmed", 6_000).calm());
    kafka.trim("trimmed", 0, 700);
    kafka.create("changelog", 3, Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, "compact"));
    for (String topic : List.of("secret-a", "secret-b")) {
      write(topic, 3, traffic(topic, 600).calm());
      // A topic that has any ACL allows only what they name.
      AclBinding onlyDescribe =
          new AclBinding(
              new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
              new AccessControlEntry(
                  "User:ANONYMOUS", "*", AclOperation.DESCRIBE, AclPermissionType.ALLOW));
      done(kafka.admin().createAcls(List.of(onlyDescribe)).all());
    }
  }

  private static Tenants traffic(String topic, int records) {
    return new Tenants(topic, now.minusSeconds(3_900), now, records);
  }

  private static void write(
      String topic, int partitions, Stream<ProducerRecord<byte[], byte[]>> records) {
    kafka.create(topic, partitions, Map.of());
    kafka.produce(records);
  }

  /** Each tenant becomes a cell, and the empty key Lisbon. */
  private static ProducerRecord<byte[], byte[]> inACell(ProducerRecord<byte[], byte[]> record) {
    String key = new String(record.key(), UTF_8);
    String cell =
        key.isEmpty()
            ? LISBON
            : Cells.hex(
                Geo.cellAt(Integer.parseInt(key.substring("tenant-".length())) / 10.0, 0.5, 7));
    return Kafka.record(record.topic(), null, record.timestamp(), cell);
  }

  /** The group has read all of orders, but at most so much of the hot partition. */
  private static void commit(String group, long onTheHotPartition) {
    Map<Integer, Long> ends = new HashMap<>();
    for (int p = 0; p < PARTITIONS; p++) {
      TopicPartition partition = new TopicPartition("orders", p);
      ends.put(
          p,
          done(kafka
                  .admin()
                  .listOffsets(Map.of(partition, OffsetSpec.latest()))
                  .partitionResult(partition))
              .offset());
    }
    ends.merge(partitionOf(WHALE), onTheHotPartition, Math::min);
    done(kafka.admin().alterConsumerGroupOffsets(group, offsets(ends::get)).all());
  }

  private static Map<TopicPartition, OffsetAndMetadata> offsets(IntToLongFunction offset) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    IntStream.range(0, PARTITIONS)
        .forEach(
            p ->
                offsets.put(
                    new TopicPartition("orders", p), new OffsetAndMetadata(offset.applyAsLong(p))));
    return offsets;
  }

  private static int partitionOf(String key) {
    return Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % PARTITIONS;
  }
}
