package io.hexskew.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.finding.Finding;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Alert;
import io.hexskew.model.Json;
import io.hexskew.model.Plan;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans with no options, from a scan and from a backfill of topics on a real broker. */
@Tag("long")
class BrokerPlanIT {
  private static final int RECORDS = 24_000;
  private static final Duration SPAN = Duration.ofMinutes(70);

  @TempDir static Path folder;
  private static final Map<String, String> TOPICS = new LinkedHashMap<>();
  private static Kafka kafka;

  private record Made(Integer partition, String key, String value) {}

  @BeforeAll
  static void scanAndBackfill() {
    kafka = Kafka.shared();
    SplittableRandom random = new SplittableRandom(1);
    IntFunction<String> tenant = i -> random.nextBoolean() ? "acme" : "t" + random.nextInt(500);
    write(
        "orders",
        12,
        i ->
            new Made(
                null, tenant.apply(i), "{\"order_id\":\"o%d\",\"n\":%d}".formatted(i / 12, i)));
    write("plain", 12, i -> new Made(null, tenant.apply(i), "payload " + i));
    write("grown", 12, i -> new Made(hash("k" + i % 3000, 8), "k" + i % 3000, "{}"));
    write("random", 60, i -> new Made(random.nextInt(10), "t" + random.nextInt(5), "{}"));
    write("keyless", 12, i -> new Made(0, null, "{}"));
    write(
        "changes",
        20,
        i -> {
          String database = i % 10 < 7 ? "shop" : i % 10 < 9 ? "crm" : "wiki";
          return new Made(hash(database, 20), "row-" + i, "{\"database\":\"" + database + "\"}");
        });
    write(
        "rides",
        12,
        i -> {
          Geo.Point at = position(random, 0.006, 1);
          return new Made(null, Cells.text(Geo.cellAt(at.lat(), at.lng(), 7)), json(at));
        });
    write(
        "drivers",
        12,
        i -> {
          Geo.Point at = position(random, 0.2, 20);
          int partition =
              Math.floorMod(Cells.text(Geo.cellAt(at.lat(), at.lng(), 3)).hashCode(), 12);
          return new Made(partition, "driver-" + random.nextInt(2000), json(at));
        });

    List<String> flags =
        Cli.words(
            "--bootstrap-servers",
            kafka.servers(),
            TOPICS.values().stream().map(topic -> List.of("--topic", topic)).toList());
    try (KafkaConsumer<String, String> first = member();
        KafkaConsumer<String, String> second = member()) {
      await()
          .atMost(Kafka.PATIENCE)
          .until(
              () -> {
                Stream.of(first, second).forEach(member -> member.poll(Duration.ofMillis(50)));
                return first.assignment().size() == 6 && second.assignment().size() == 6;
              });
      Stream.of(first, second).forEach(KafkaConsumer::commitSync);
      Cli.run("scan", flags, "--out", folder.resolve("scan")).ok();
    }
    Cli.backfill(folder.resolve("backfill"), flags, "--from", "1h");
  }

  @ParameterizedTest
  @ValueSource(strings = {"scan", "backfill"})
  void eachTopicGetsTheChangeThatFitsWhatPlacedIt(String run) throws IOException {
    assertThat(plan(run, "orders").recommended()).isEqualTo("key:+order_id");
    assertThat(plan(run, "grown").recommended()).isEqualTo("restart");
    assertThat(plan(run, "keyless").recommendation())
        .contains("all 12 partitions", "ends the skew");

    Plan random = plan(run, "random");
    assertThat(random.floor()).isNull();
    assertThat(random.recommendation()).contains("all 60 partitions", "ends the skew");

    Plan changes = plan(run, "changes");
    assertThat(changes.floor().summary()).contains("database value, \"shop\"");
    assertThat(changes.choices()).contains("hash", "spread");
    assertThat(changes.option("hash").costs())
        .contains("Order within each database value is lost.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"scan", "backfill"})
  void positionsInValuesAreUsedAndThePlanNamesTheAlertsResolution(String run) throws IOException {
    RunFolder read = RunFolder.open(folder.resolve(run));

    Plan rides = plan(run, "rides");
    assertThat(rides.recommended()).isEqualTo("split");
    assertThat(read.alerts(TOPICS.get("rides")))
        .last()
        .extracting(Alert::summary)
        .asString()
        .containsIgnoringCase("use resolution " + rides.routing().keyResolution());

    Plan drivers = plan(run, "drivers");
    assertThat(drivers.recommendation())
        .startsWith("Place by resolution " + Finding.of(read, TOPICS.get("drivers")).resolution())
        .contains("ends the skew");
  }

  @Test
  void aScanGivesTheGroupAndCommandsThatRunAsTheyAre() throws Exception {
    Plan plan = plan("scan", "plain");

    assertThat(plan.consumers().summary()).contains("2 members of", "the present assignment");
    assertThat(plan.choices()).containsExactly("spread", "key");
    assertThat(Plans.steps(plan.option("spread")))
        .contains("--bootstrap-servers " + kafka.servers());
    for (String command : plan.option("key").steps().get(0).code().split("\n", -1)) {
      Cli.run(Plans.arguments(command)).ok();
    }
  }

  private static Plan plan(String run, String stem) throws IOException {
    Path out = folder.resolve("it's a plan of " + run + " " + stem);
    Cli.run("plan", folder.resolve(run), "--topic", TOPICS.get(stem), "--out", out).ok();
    return Json.read(Files.readString(out.resolve("plan.json")), Plan.class);
  }

  private static KafkaConsumer<String, String> member() {
    KafkaConsumer<String, String> member =
        kafka.consumer(
            Map.of("group.id", TOPICS.get("plain") + "-readers", "heartbeat.interval.ms", 100));
    member.subscribe(List.of(TOPICS.get("plain")));
    return member;
  }

  private static void write(String stem, int partitions, IntFunction<Made> records) {
    String topic = kafka.topic(stem, partitions);
    TOPICS.put(stem, topic);
    long start = Instant.now().minus(SPAN).toEpochMilli();
    kafka.produce(
        IntStream.range(0, RECORDS)
            .mapToObj(
                i -> {
                  Made made = records.apply(i);
                  byte[] key = made.key() == null ? null : made.key().getBytes(UTF_8);
                  long time = start + SPAN.toMillis() * i / RECORDS;
                  return new ProducerRecord<>(
                      topic, made.partition(), time, key, made.value().getBytes(UTF_8));
                }));
  }

  /** Three in five lie within the smaller square, whose sides are in degrees. */
  private static Geo.Point position(SplittableRandom random, double city, double region) {
    double side = random.nextInt(5) < 3 ? city : region;
    return new Geo.Point(
        38.73 + side * (random.nextDouble() - 0.5), -9.15 + side * (random.nextDouble() - 0.5));
  }

  private static String json(Geo.Point at) {
    return Json.write(Map.of("lat", at.lat(), "lng", at.lng()));
  }

  private static int hash(String key, int partitions) {
    return Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % partitions;
  }
}
