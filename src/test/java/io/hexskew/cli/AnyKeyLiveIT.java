package io.hexskew.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.OpaqueKey;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Json;
import io.hexskew.model.Window;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Encodings;
import io.hexskew.testing.Flow;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Registry;
import io.hexskew.testing.Scrape;
import io.hexskew.testing.Watch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A watch of two topics on which one tenant has half the records. One has Avro positions. */
@Tag("long")
class AnyKeyLiveIT {
  private static final Kafka KAFKA = Kafka.shared();
  private static final byte[] PING = Encodings.avroPing("bus", 48.86, 2.36);

  /** From this schema id on, every few records have another, which the registry does not know. */
  private static final int UNKNOWN_IDS = 100;

  @Test
  @SuppressWarnings("try") // The traffic only has to last.
  void namesTheTenantAndKeepsTheRegistrysTroubleToTheTopicThatNeedsIt(@TempDir Path folder)
      throws Exception {
    String plain = KAFKA.topic("plain", 12);
    String avro = KAFKA.topic("avro", 12);
    AtomicInteger schema = new AtomicInteger(1);
    try (Registry registry = new Registry();
        Flow traffic =
            new Flow(
                KAFKA,
                now ->
                    Stream.of(plain, avro)
                        .flatMap(
                            topic ->
                                tenants(
                                    topic,
                                    now,
                                    schema.updateAndGet(id -> id < UNKNOWN_IDS ? id : id + 1))));
        Watch watch = watch(folder, registry, plain, avro)) {
      watch.eventually(
          () -> assertThat(watch.alerts()).extracting(Alert::topic).contains(plain, avro));
      assertThat(watch.alerts())
          .allMatch(alert -> alert.cause() == Cause.HOT_KEY)
          .allMatch(alert -> alert.summary().contains("key \"tenant-7\" (50% of all records)"));

      registry.status = 503;
      schema.set(2);
      watch.eventually(() -> assertThat(watch.gauge("stalled", "topic=\"" + avro)).contains(1.0));
      long outage = System.currentTimeMillis();
      watch.eventually(() -> assertThat(lastEnd(watch, plain)).isGreaterThan(outage));
      assertThat(lastEnd(watch, avro)).isLessThan(outage);
      assertThat(Scrape.lines(watch.port()))
          .isNotEmpty()
          .noneMatch(line -> line.contains("tenant-7"));

      registry.status = 200;
      watch.eventually(() -> assertThat(lastEnd(watch, avro)).isGreaterThan(outage));
      assertThat(windows(watch, avro))
          .filteredOn(window -> window.events() > 0)
          .allMatch(window -> window.unkeyed() == 0 && window.topCellShare() == 1);

      registry.put("/schemas/ids/3", "PROTOBUF", "message M {".repeat(4_000) + "}".repeat(4_000));
      schema.set(3);
      assertGoesOnWithoutPositions(watch, plain, avro);

      int asked = registry.requests.get();
      Instant begun = Instant.now();
      schema.set(UNKNOWN_IDS);
      assertGoesOnWithoutPositions(watch, plain, avro);
      watch.eventually(() -> assertThat(schema).hasValueGreaterThan(UNKNOWN_IDS + 200));
      // Ten ids a minute, of two requests each, for the two readers and the search for placement.
      assertThat(registry.requests.get() - asked)
          .isBetween(1, 60 * (1 + (int) Duration.between(begun, Instant.now()).toMinutes()));
      assertThat(Scrape.lines(watch.port()))
          .filteredOn(line -> line.startsWith("flink_jobmanager_job_numRestarts"))
          .singleElement()
          .matches(line -> line.endsWith(" 0.0"));
    }
  }

  @Test
  @SuppressWarnings("try") // The traffic only has to last.
  void aTopicThatAPatternFoundIsMaskedInAllThatIsPublished(@TempDir Path folder) throws Exception {
    String found = KAFKA.topic("found", 12);
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"),
            "hexskew.overrides: [{topics: misspelt, mask-keys: false}]");
    try (Flow traffic = new Flow(KAFKA, now -> tenants(found, now, 1));
        Watch watch =
            new Watch(
                KAFKA,
                folder.resolve("state"),
                List.of("--bootstrap-servers", KAFKA.servers(), "--topic-pattern", found),
                "--config",
                job,
                Flow.QUICK)) {
      watch.eventually(
          () -> assertThat(watch.alerts()).anyMatch(alert -> alert.cause() == Cause.HOT_KEY));
      String mask = Cli.run("mask", "tenant-7").ok().out().split(" ", -1)[0];
      String id = Long.toHexString(OpaqueKey.idOf("tenant-7".getBytes(UTF_8)));
      assertThat(Json.write(List.of(watch.alerts(), watch.windows(), Scrape.lines(watch.port()))))
          .contains(mask)
          .doesNotContain("tenant-7", "small-", id);
      assertThat(watch.stop().err())
          .contains("hexskew mask KEY", "\"misspelt\" applies to no topic")
          .doesNotContain("tenant-7");
    }
  }

  /** The keys of the second topic hold a cell, so its scope has one of them as an example. */
  @Test
  @SuppressWarnings("try") // The traffic only has to last.
  void aResumeWithMasksNeitherSendsNorCheckpointsTheOldText(@TempDir Path folder) throws Exception {
    String plain = KAFKA.topic("resumed", 12);
    String cells = KAFKA.topic("resumed-cells", 12);
    byte[] composite = "tenant-7:871fb4662ffffff".getBytes(UTF_8);
    List<Object> flags = List.of(KAFKA.flags(plain), "--topic", cells, Flow.QUICK);
    KAFKA.produce(Stream.of(new ProducerRecord<>(cells, composite, PING)));
    try (Flow traffic = new Flow(KAFKA, now -> tenants(plain, now, 1))) {
      try (Watch watch = new Watch(KAFKA, folder, flags)) {
        watch.eventually(() -> assertThat(watch.alerts()).isNotEmpty());
        watch.eventually(
            () -> assertThat(newestCheckpoint(folder)).contains("tenant-7", Json.write(composite)));
      }
      try (Watch watch = new Watch(KAFKA, folder, flags, "--mask-keys")) {
        watch.eventually(() -> assertThat(Json.write(watch.windows())).contains("masked:"));
        watch.eventually(
            () ->
                assertThat(newestCheckpoint(folder))
                    .contains("masked:")
                    .doesNotContain("tenant-7", "small-", Json.write(composite)));
        assertThat(
                windows(watch, plain).stream()
                    .map(Json::write)
                    .dropWhile(window -> !window.contains("masked:")))
            .noneMatch(window -> window.contains("tenant-7"));
      }
    }
  }

  private static void assertGoesOnWithoutPositions(Watch watch, String plain, String avro) {
    long now = System.currentTimeMillis();
    watch.eventually(
        () -> {
          assertThat(lastEnd(watch, plain)).isGreaterThan(now);
          assertThat(windows(watch, avro))
              .anyMatch(
                  w -> w.start().toEpochMilli() > now && w.events() > 0 && w.topCellShare() == 0);
        });
  }

  /** Empty where the job replaced it meanwhile. */
  private static String newestCheckpoint(Path state) {
    try (Stream<Path> all =
        Files.find(state, 9, (file, attributes) -> file.endsWith("_metadata"))) {
      Path newest =
          all.max(Comparator.comparingLong(file -> file.toFile().lastModified())).orElseThrow();
      StringBuilder text = new StringBuilder();
      for (File file : newest.getParent().toFile().listFiles()) {
        text.append(Files.readString(file.toPath(), ISO_8859_1));
      }
      return text.toString();
    } catch (IOException | RuntimeException replaced) {
      return "";
    }
  }

  private static Watch watch(Path folder, Registry registry, String plain, String avro)
      throws Exception {
    registry.put("/schemas/ids/1", "AVRO", Encodings.AVRO_PING.toString());
    registry.put("/schemas/ids/2", "AVRO", Encodings.AVRO_PING.toString());
    String job =
        "hexskew.overrides: [{topics: \"%s\", lat-field: at.lat, lng-field: at.lng, resolution: 7}]";
    return new Watch(
        KAFKA,
        folder.resolve("state"),
        KAFKA.flags(plain),
        "--topic",
        avro,
        "--schema-registry",
        registry.url(),
        "--config",
        Files.writeString(folder.resolve("job.yaml"), job.formatted(avro)),
        Flow.QUICK);
  }

  private static Stream<ProducerRecord<byte[], byte[]>> tenants(
      String topic, long now, int schema) {
    byte[] value = Registry.framed(schema, PING);
    return IntStream.range(0, 12)
        .mapToObj(i -> i % 2 == 0 ? "tenant-7" : "small-" + (now + i) % 200)
        .map(key -> new ProducerRecord<>(topic, null, now, key.getBytes(UTF_8), value));
  }

  private static List<Window> windows(Watch watch, String topic) {
    return watch.windows().stream().filter(window -> window.topic().equals(topic)).toList();
  }

  private static long lastEnd(Watch watch, String topic) {
    return windows(watch, topic).stream().mapToLong(w -> w.end().toEpochMilli()).max().orElse(0);
  }
}
