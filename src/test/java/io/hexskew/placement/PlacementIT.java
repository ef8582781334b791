package io.hexskew.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.kafka.PublishedTables;
import io.hexskew.key.KeySpace;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Json;
import io.hexskew.model.PlacedBy;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutesFormat;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Flow;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Topics that something else than a plain key placed, through the commands with no options. */
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PlacementIT {
  private static final int RECORDS = 48_000;
  private static final Duration SPAN = Duration.ofHours(2);

  private final Random random = new Random(1);
  private final Instant end = Instant.now().truncatedTo(ChronoUnit.MINUTES);
  private final Kafka kafka = new Kafka(Map.of("offsets.topic.num.partitions", "10"));
  private final Map<String, JsonNode> scanned = new HashMap<>();
  private Path dir;
  private String version;

  private record Written(int partition, @Nullable String key, String value) {
    ProducerRecord<byte[], byte[]> on(String topic, long time) {
      return new ProducerRecord<>(
          topic, partition, time, key == null ? null : key.getBytes(UTF_8), value.getBytes(UTF_8));
    }
  }

  @BeforeAll
  void scanThemAll(@TempDir Path folder) {
    dir = folder;
    write("drivers", 12, i -> driver());
    write("changes", 20, this::change);
    write("grown", 12, i -> user(8));
    write("quadrupled", 24, i -> user(6));
    write("tenants", 60, i -> new Written(random.nextInt(10), "t" + random.nextInt(5), "{}"));
    write("pinned", 12, i -> new Written(0, null, "{\"n\":" + i + "}"));
    int[] sticky = random.ints(RECORDS, 0, 12).toArray();
    write("sticky-minutes", 12, i -> new Written(sticky[i / 4000], null, "{\"n\":" + i + "}"));
    write("sticky-batches", 12, i -> new Written(sticky[i / 950], null, "{\"n\":" + i + "}"));
    write("orders", 12, i -> order(0.6, i / 5));
    write("customers", 12, i -> order(0.6, random.nextInt(8000)));
    write("earlier", 12, i -> order(i < RECORDS * 0.8 ? 0.6 : 0, i / 5));
    write("rides", 12, i -> ride());
    writeRouted();
    run("scan", "--json", "--out", dir.resolve("scan"))
        .lines()
        .map(line -> Json.read(line, JsonNode.class))
        .forEach(line -> scanned.put(line.get("topic").asText(), line));
  }

  @AfterAll
  void stop() {
    kafka.close();
  }

  private static int murmur2(String key, int partitions) {
    return KnownPartitioner.MURMUR2.partition(key.getBytes(UTF_8), Cells.NONE, partitions);
  }

  private static final double[][] CITIES = {
    {30.27, -97.74},
    {40.71, -74.0},
    {41.88, -87.63},
    {34.05, -118.24},
    {47.61, -122.33},
    {25.76, -80.19},
    {39.74, -104.99},
    {33.75, -84.39},
    {42.36, -71.06}
  };

  /** Austin has 60% of the drivers. */
  private Written driver() {
    int driver = random.nextInt(2000);
    double[] city = CITIES[driver < 1200 ? 0 : 1 + driver % 8];
    double lat = city[0] + random.nextGaussian() * 0.04;
    double lng = city[1] + random.nextGaussian() * 0.04;
    return new Written(
        murmur2(Cells.text(Geo.cellAt(lat, lng, 3)), 12),
        "driver-" + driver,
        "{\"driver\":%s,\"position\":{\"lat\":%s,\"lng\":%s}}".formatted(driver, lat, lng));
  }

  private Written change(int i) {
    String database = List.of("shop", "shop", "shop", "crm", "audit").get(random.nextInt(5));
    return new Written(
        Math.floorMod(database.hashCode(), 20),
        new UUID(random.nextLong(), random.nextLong()).toString(),
        "{\"database\":\"%s\",\"table\":\"t%s\",\"ts\":%s}"
            .formatted(database, random.nextInt(5), 1_700_000_000 + i / 7));
  }

  private Written user(int hashedOn) {
    String key = "user-" + random.nextInt(3000);
    return new Written(murmur2(key, hashedOn), key, "{}");
  }

  private Written order(double hot, int order) {
    String key = random.nextDouble() < hot ? "acme" : "tenant-" + random.nextInt(20_000);
    return new Written(
        murmur2(key, 12),
        key,
        "{\"event_id\":\"%x\",\"order_id\":\"secret-%s\",\"amount\":%s}"
            .formatted(random.nextLong(), order, random.nextInt(500)));
  }

  private Written ride() {
    double spread = random.nextDouble() < 0.7 ? 0.004 : 0.2;
    Geo.Point centre = Geo.centre(Geo.cellAt(30.27, -97.74, 7));
    double lat = centre.lat() + random.nextGaussian() * spread;
    double lng = centre.lng() + random.nextGaussian() * spread;
    String cell = Cells.text(Geo.cellAt(lat, lng, 7));
    return new Written(murmur2(cell, 12), cell, "{\"lat\":%s,\"lon\":%s}".formatted(lat, lng));
  }

  private void writeRouted() {
    Map<Long, int[]> moved = new HashMap<>();
    for (int i = 0; i < 20; i++) {
      moved.put(KeySpace.H3.idOf(("user-" + i).getBytes(UTF_8)), new int[] {3});
    }
    RoutingTable table =
        new RoutingTable(
            new RoutingTable.Header(0, 12, KnownPartitioner.MURMUR2, "opaque").nested(0), moved);
    assertThat(RoutingTable.parse(table.toBytes(), "the test")).isEqualTo(table);
    write(
        "routed",
        12,
        i -> {
          String key = "user-" + random.nextInt(random.nextBoolean() ? 20 : 1000);
          return new Written(table.partition(key.getBytes(UTF_8), null), key, "{}");
        });
    kafka.create(PublishedTables.DEFAULT_TOPIC, 1, Map.of("cleanup.policy", "compact"));
    kafka.produce(
        Stream.of(
            new ProducerRecord<>(
                PublishedTables.DEFAULT_TOPIC,
                "routed".getBytes(UTF_8),
                RoutesFormat.write(TopicRoutes.of(table)))));
    version = table.version();
  }

  private void write(String topic, int partitions, IntFunction<Written> records) {
    kafka.create(topic, partitions, Map.of());
    long start = end.minus(SPAN).toEpochMilli();
    kafka.produce(
        IntStream.range(0, RECORDS)
            .mapToObj(i -> records.apply(i).on(topic, start + SPAN.toMillis() * i / RECORDS)));
  }

  private String run(String verb, Object... flags) {
    return Cli.run(verb, "--bootstrap-servers", kafka.servers(), Cli.words(flags)).ok().out();
  }

  private JsonNode scan(String topic) {
    return requireNonNull(scanned.get(topic));
  }

  private String summary(String topic) {
    return scan(topic).get("summary").asText();
  }

  private JsonNode inspect(String topic) {
    return Json.read(run("inspect", "--topic", topic, "--json"), JsonNode.class);
  }

  private String plan(String topic) {
    return Cli.run("plan", dir.resolve("scan"), "--topic", topic, "--out", dir.resolve(topic))
        .ok()
        .out();
  }

  private Alert alert(RunFolder run, String topic) {
    List<Alert> alerts = run.alerts(topic);
    return alerts.get(alerts.size() - 1);
  }

  private RunFolder backfill(String topic) {
    return Cli.backfill(dir.resolve("backfill-" + topic), kafka.flags(topic));
  }

  /** Scan, inspect and the scan's alert agree on this field. */
  private void allSay(String topic, String field, String json) {
    JsonNode alert = Json.MAPPER.valueToTree(alert(RunFolder.open(dir.resolve("scan")), topic));
    assertThat(List.of(scan(topic), inspect(topic), alert))
        .allSatisfy(line -> assertThat(line.at(field)).hasToString(json.replace('\'', '"')));
  }

  @Test
  void theCellOfAPositionTakesTheKeysRole() {
    allSay("drivers", "/placed_by", "{'grid':'h3','resolution':3}");
    assertThat(scan("drivers").get("cause").asText()).isEqualTo("hot_cell");
    assertThat(scan("drivers").get("place").asText()).contains("Austin");
    assertThat(scan("drivers").get("top_key_share").asDouble()).isCloseTo(0.6, within(0.02));
    assertThat(summary("drivers")).containsPattern("Use resolution [678] in the partitioner");
    assertThat(plan("drivers")).containsPattern("Recommended: Place by resolution [678]");

    Alert alert = alert(backfill("drivers"), "drivers");
    assertThat(alert.cause()).isEqualTo(Cause.HOT_CELL);
    assertThat(alert.summary()).contains("Austin").containsPattern("use resolution [678]");
    assertThat(alert.window().topCells()).isNotEmpty();
  }

  @Test
  void aFieldTakesTheKeysRole() {
    allSay("changes", "/placed_by", "{'field':'database'}");
    assertThat(scan("changes").get("top_key").asText()).isEqualTo("shop");
    assertThat(inspect("changes").at("/top/value").asText()).isEqualTo("shop");
    assertThat(summary("changes")).contains("hashing the key would lose the order");
    for (String verb : List.of("scan", "inspect")) {
      assertThat(run(verb, "--topic", "changes", "--mask-keys"))
          .contains("database")
          .doesNotContain("shop");
    }
    assertThat(plan("changes")).doesNotContain("Recommended: Hash");
  }

  @ParameterizedTest
  @CsvSource({"grown, 8, 12", "quadrupled, 6, 24"})
  void aProducerThatHashesOnAnEarlierCountMustRestart(String topic, int earlier, int partitions) {
    assertThat(scan(topic).get("cause").asText()).isEqualTo("stale_partition_count");
    assertThat(scan(topic).get("empty_partitions")).hasSize(partitions - earlier);
    assertThat(summary(topic)).contains("Restart the producer");
    assertThat(scan(topic).toString()).doesNotContain("not real");
    assertThat(inspect(topic).get("stale_partition_count").asInt()).isEqualTo(earlier);
    assertThat(plan(topic)).contains("Recommended: Restart the producer");
  }

  @Test
  void anAlertNamesAStalePartitionCount() {
    Alert alert = alert(backfill("quadrupled"), "quadrupled");

    assertThat(alert.cause()).isEqualTo(Cause.STALE_PARTITION_COUNT);
    assertThat(alert.window().diagnosis().cause()).isEqualTo(alert.cause());
    assertThat(alert.summary()).contains("restart the producer");
  }

  @Test
  void keysThatPlaceNothingAreNotBlamed() {
    String said = "10 of 60 partitions are in use, evenly";
    assertThat(summary("tenants")).contains("The key places nothing", said);
    assertThat(scan("tenants").hasNonNull("top_key")).isFalse();
    assertThat(run("scan", "--topic", "tenants")).doesNotContainPattern("\\bt[0-4]\\b");
    assertThat(inspect("tenants").get("notes").toString()).contains(said).doesNotContain("One key");
    assertThat(plan("tenants")).doesNotContain("hottest key");
  }

  @Test
  void aPublishedTableIsReadFromTheRoutingTopic() {
    allSay("routed", "/placed_by", "{'table':'" + version + "'}");
    assertThat(plan("routed")).contains("table").doesNotContain("No known partitioner");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sticky-minutes", "sticky-batches"})
  void aHotPartitionThatMovesIsNoBrokersFault(String topic) {
    assertThat(summary(topic))
        .contains("the hot partition moves", "long sticky batches")
        .doesNotContain("broker");
    assertThat(scan(topic).hasNonNull("placed_by")).isFalse();
  }

  @Test
  void recordsWithoutKeysOnPartitionZeroGetBothExplanations() {
    assertThat(summary("pinned")).contains("no partition", "new round-robin writer");
    assertThat(inspect("pinned").get("notes").toString())
        .contains("the producer names it", "new round-robin writer");
  }

  /** Ids that come in bursts, ids that recur only rarely, and a key that has cooled since. */
  @ParameterizedTest
  @ValueSource(strings = {"orders", "customers", "earlier"})
  void aFieldThatSplitsTheHotKeyIsNamed_andNoneOfItsValues(String topic) throws IOException {
    allSay(topic, "/split_by/field", "'order_id'");
    assertThat(scan(topic).at("/split_by/ratio").asDouble()).isBetween(1.0, 1.2);
    assertThat(scan(topic).hasNonNull("placed_by")).isFalse();
    String inspected = run("inspect", "--topic", topic);
    assertThat(inspected)
        .containsPattern(
            "Adding order_id to the key gives 1.[01]×, and keeps order for each order");
    assertThat(scan(topic) + inspected + Files.readString(dir.resolve("scan/report.html")))
        .doesNotContain("secret-");
  }

  @Test
  void planScoresTheFieldAndFinerCellsWithoutASecondRun() {
    assertThat(plan("orders")).containsPattern("Recommended: Add .?order_id.? to the key");
    assertThat(plan("rides")).containsPattern("Split 1 hot cell +1\\.\\d×");
    assertThat(summary("rides")).containsPattern("Use resolution 1[01]");
  }

  @Test
  void aGroupThatWritesMostOfTheOffsetsTopicCommitsTooOften() {
    String offsets = "__consumer_offsets";
    kafka.create("idle", 60, Map.of());
    Instant from = Instant.now();
    Map<TopicPartition, OffsetAndMetadata> commit = new HashMap<>();
    IntStream.range(0, 60)
        .forEach(p -> commit.put(new TopicPartition("idle", p), new OffsetAndMetadata(0)));
    for (int i = 0; i < 120 || Instant.now().isBefore(from.plusSeconds(5)); i++) {
      String group = i % 6 == 5 ? "calm-" + i / 6 % 20 : "chatty";
      Kafka.done(kafka.admin().alterConsumerGroupOffsets(group, commit).all());
    }

    assertThat(run("inspect", "--topic", offsets))
        .containsPattern("Group \"chatty\" writes 8\\d% of the records: it commits too often");
    JsonNode line =
        Json.read(
            run(
                "scan",
                "--topic",
                offsets,
                "--json",
                "--from",
                from,
                "--window",
                "1s",
                "--grace",
                "0s"),
            JsonNode.class);
    assertThat(line.get("top_key").asText()).as("%s", line).isEqualTo("chatty");
    assertThat(line.get("summary").asText()).contains("commits too often");
  }

  /** Both topics are empty when the job takes them on, and even for its first windows. */
  @Test
  @SuppressWarnings("try") // The traffic only has to last.
  void aWatchFindsBothForATopicThatTurnsHotLater(@TempDir Path state) {
    String keyed = kafka.topic("live-orders", 12);
    String placed = kafka.topic("live-changes", 20);
    AtomicBoolean hot = new AtomicBoolean();
    AtomicInteger sent = new AtomicInteger();
    try (Watch watch = new Watch(kafka, state, kafka.flags(keyed), "--topic", placed, Flow.QUICK)) {
      watch.eventually(() -> assertThat(watch.windows()).isNotEmpty());
      try (Flow traffic =
          new Flow(
              kafka,
              now ->
                  IntStream.range(0, 12)
                      .mapToObj(unused -> sent.incrementAndGet())
                      .flatMap(
                          i ->
                              Stream.of(
                                  order(hot.get() ? 0.6 : 0, i / 5).on(keyed, now),
                                  (hot.get() ? change(i) : user(20)).on(placed, now))))) {
        watch.eventually(() -> assertThat(watch.windows()).anyMatch(w -> w.events() > 500));
        hot.set(true);

        watch.eventually(
            () ->
                assertThat(watch.alerts())
                    .anyMatch(
                        alert ->
                            alert.topic().equals(keyed)
                                && alert.splitBy() != null
                                && alert.summary().contains("add order_id to the key, which gives"))
                    .anyMatch(
                        alert ->
                            PlacedBy.ofField("database").equals(alert.placedBy())
                                && alert.cause() == Cause.HOT_KEY
                                && alert
                                    .summary()
                                    .matches(".*value \"shop\" .(5[5-9]|6[0-5])% .*")));
      }
    }
  }
}
