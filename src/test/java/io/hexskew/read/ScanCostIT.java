package io.hexskew.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.model.Json;
import io.hexskew.model.Window;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.KafkaProxy;
import io.hexskew.testing.Launched;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.protocol.ApiKeys;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code scan} fetches and finds with no options, seen through a proxy. */
class ScanCostIT {
  private static final int PARTITIONS = 12;
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final KafkaProxy PROXY = new KafkaProxy();
  private static final Kafka KAFKA = new Kafka(PROXY.brokerSettings());

  @TempDir Path folder;

  @AfterAll
  static void stop() throws IOException {
    PROXY.close();
    KAFKA.close();
  }

  @Test
  @Tag("long")
  void anHourWithAHotKeyCostsUnderFourPercentOfItsBytes() {
    String topic = hourWithAHotKey(375, 16 << 10);

    JsonNode found = scan(topic);

    assertThat(found.get("cause").asText()).isEqualTo("hot_key");
    assertThat(found.get("top_key").asText()).isEqualTo("tenant-hot");
    assertThat(found.get("top_key_share").asDouble()).isCloseTo(0.3, within(0.02));
    assertThat(PROXY.bytes() / size(topic)).isLessThan(0.04);
  }

  @Test
  void aScanSamplesAndAllItsClientsShareOneName() {
    String topic = hourWithAHotKey(60, 16 << 10);

    JsonNode found = scan(topic);

    assertThat(found.get("top_key_share").asDouble()).isCloseTo(0.3, within(0.02));
    assertThat(PROXY.bytes() / size(topic)).isLessThan(0.33);
    assertThat(PROXY.clientIds()).containsExactly("hexskew");
  }

  @Test
  void aShortTopicIsFetchedOnceToCheckItAndOnceToCountIt() {
    String topic = KAFKA.topic("short", PARTITIONS);
    long start = System.currentTimeMillis() - HOUR / 2;
    write(
        16 << 10,
        IntStream.range(0, 50 * PARTITIONS)
            .mapToObj(i -> record(topic, i % PARTITIONS, start + i * 1_000L, "user-" + i, 200)));

    JsonNode found = scan(topic);

    assertThat(found.get("events").asInt()).isEqualTo(50 * PARTITIONS);
    assertThat(PROXY.bytes(ApiKeys.FETCH) / size(topic)).isLessThan(2.3);
  }

  /** Its length is bounded from below only, so a slow machine cannot fail it. */
  @Test
  @Tag("long")
  void aScanKeepsToTheLimitOnBytes() {
    String topic = hourWithAHotKey(60, 16 << 10);
    int limit = 1_000_000;
    long begun = System.nanoTime();

    JsonNode found = scan(topic, "--sample-bytes-per-second", limit);

    double seconds = (System.nanoTime() - begun) / 1e9;
    assertThat(found.get("top_key").asText()).isEqualTo("tenant-hot");
    assertThat(PROXY.bytes(ApiKeys.FETCH)).isGreaterThan(5L * limit);
    assertThat(PROXY.bytes(ApiKeys.FETCH) / seconds).isLessThan(1.25 * limit);
  }

  @ParameterizedTest
  @ValueSource(ints = {40_000, 1_000_000})
  @Tag("long")
  void largeBatchesNeverCostMoreThanAFullRead(int batchBytes) {
    String topic = hourWithAHotKey(150, batchBytes);
    // Both scans must take the same windows, though one may end between them.
    Instant to = Instant.now().minusSeconds(60);
    JsonNode whole = scan(topic, "--to", to, "--count", "records");
    long fullRead = PROXY.bytes(ApiKeys.FETCH);

    JsonNode sampled = scan(topic, "--to", to);

    // Cut-off batches vary from run to run, as does what each reader has fetched ahead at the end.
    assertThat((double) PROXY.bytes(ApiKeys.FETCH)).isLessThan(1.005 * fullRead + 2 * batchBytes);
    assertThat(sampled.get("events")).isEqualTo(whole.get("events"));
    assertThat(sampled.get("top_key")).isEqualTo(whole.get("top_key"));
  }

  @Test
  @Tag("long")
  void oneShortRunOfLargeRecordsInEachWindowIsFound() {
    String topic = KAFKA.topic("runs", PARTITIONS);
    int each = 15_000 / PARTITIONS;
    write(
        16 << 10,
        hour(
            50,
            (i, time) -> {
              int inWindow = i / PARTITIONS % each;
              int run = new SplittableRandom(i / PARTITIONS / each).nextInt(each - each / 20);
              boolean large = i % PARTITIONS == 3 && inWindow >= run && inWindow < run + each / 20;
              return record(
                  topic, i % PARTITIONS, time, "upload-" + i % 6_000, large ? 21_000 : 200);
            }));

    JsonNode found = scan(topic);

    assertThat(found.get("skewed").asBoolean()).as(found.toString()).isTrue();
    assertThat(found.get("cause").asText()).isEqualTo("large_records");
    assertThat(found.get("hot_partition").asInt()).isEqualTo(3);
    assertThat(found.get("bytes_ratio").asDouble()).isCloseTo(4.2, within(0.7));
  }

  /**
   * Markers carry the broker's time, so this is written as it happens, at a thirtieth of the scale.
   */
  @Test
  @Tag("long")
  void markersDoNotMisleadTheWindowsOfRecordsThatWereStampedEarlier() {
    String topic = KAFKA.topic("stamped-early", 2);
    try (KafkaProducer<byte[], byte[]> producer =
        KAFKA.producer(
            Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                topic,
                ProducerConfig.RETRY_BACKOFF_MS_CONFIG,
                1))) {
      producer.initTransactions();
      long stamp = System.currentTimeMillis() - 800;
      for (long end = stamp + 12_000; stamp < end; ) {
        producer.beginTransaction();
        for (long now = System.currentTimeMillis() - 800; stamp <= now; stamp++) {
          for (int i = 0; i < 16; i++) {
            Future<?> unused =
                producer.send(record(topic, i % 2, stamp, "user-" + (stamp * 16 + i) % 500, 200));
          }
        }
        producer.commitTransaction();
      }
    }
    List<String> flags = Cli.words(KAFKA.flags(topic), "--window", "2s", "--grace", "200ms");
    List<Window> whole = Cli.backfill(folder.resolve("records"), flags).windows(topic);

    List<Window> sampled =
        Cli.backfill(folder.resolve("sample"), flags, "--count", "sample").windows(topic);

    assertThat(whole).hasSizeGreaterThan(4);
    for (int w = 1; w < 5; w++) {
      assertThat(sampled.get(w).sample()).isNotNull();
      assertThat(sampled.get(w).events())
          .isCloseTo(whole.get(w).events(), Percentage.withPercentage(3));
      assertThat(sampled.get(w).late()).isZero();
    }
  }

  @Test
  @Tag("long")
  void recordsThatUnpackToMoreThanTheHeapAreCounted() throws IOException {
    String topic = KAFKA.topic("packed", 4);
    try (KafkaProducer<byte[], byte[]> producer =
        KAFKA.producer(Map.of(ProducerConfig.COMPRESSION_TYPE_CONFIG, "zstd"))) {
      long start = System.currentTimeMillis() - HOUR + 300_000;
      IntStream.range(0, 2_000)
          .forEach(
              i -> {
                Future<?> unused =
                    producer.send(record(topic, i % 4, start + i * 1_200L, "file-" + i, 900_000));
              });
    }

    for (List<String> count : List.of(List.<String>of(), List.of("--count", "records"))) {
      try (Launched scan =
          new Launched(
              256, Launched.release(), folder, "scan", KAFKA.flags(topic), "--json", count)) {
        assertThat(Json.read(scan.ended().ok().out(), JsonNode.class).get("events").asLong())
            .isBetween(1_700L, 2_000L);
        assertThat(scan.err()).doesNotContain("ERROR", "eserializ");
      }
    }
  }

  private JsonNode scan(String topic, Object... more) {
    PROXY.reset();
    return Json.read(
        Cli.run("scan", PROXY.flags(topic), "--json", Cli.words(more)).ok().out(), JsonNode.class);
  }

  /** One key has three tenths of the records. */
  private static String hourWithAHotKey(int perSecond, int batchBytes) {
    String topic = KAFKA.topic("hour", PARTITIONS);
    SplittableRandom random = new SplittableRandom(1);
    write(
        batchBytes,
        hour(
            perSecond,
            (i, time) ->
                record(
                    topic,
                    null,
                    time,
                    "tenant-" + (random.nextInt(10) < 3 ? "hot" : random.nextInt(5_000)),
                    200)));
    return topic;
  }

  private static Stream<ProducerRecord<byte[], byte[]>> hour(
      int perSecond, BiFunction<Integer, Long, ProducerRecord<byte[], byte[]>> record) {
    long start = System.currentTimeMillis() - HOUR;
    return IntStream.range(0, 3_600 * perSecond)
        .mapToObj(i -> record.apply(i, start + i * 1_000L / perSecond));
  }

  private static ProducerRecord<byte[], byte[]> record(
      String topic, Integer partition, long time, String key, int bytes) {
    return new ProducerRecord<>(topic, partition, time, key.getBytes(UTF_8), new byte[bytes]);
  }

  private static void write(int batchBytes, Stream<ProducerRecord<byte[], byte[]>> records) {
    KAFKA.produce(
        Map.of(
            ProducerConfig.BATCH_SIZE_CONFIG, batchBytes, ProducerConfig.LINGER_MS_CONFIG, 20_000),
        records);
  }

  private static double size(String topic) {
    return Kafka.done(KAFKA.admin().describeLogDirs(List.of(1)).allDescriptions())
        .get(1)
        .values()
        .stream()
        .flatMap(directory -> directory.replicaInfos().entrySet().stream())
        .filter(replica -> replica.getKey().topic().equals(topic))
        .mapToDouble(replica -> (double) replica.getValue().size())
        .sum();
  }
}
