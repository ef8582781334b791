package io.hexskew.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.model.Json;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Flow;
import io.hexskew.testing.Kafka;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * One scan with no options of topics whose records are compacted or deleted soon after they come.
 */
@Tag("long")
class WithoutHistoryIT {
  private static final int PARTITIONS = 8;
  private static final long MINUTE = 60_000;
  private static final Map<String, String> COMPACT =
      Map.of(
          TopicConfig.CLEANUP_POLICY_CONFIG, "compact",
          TopicConfig.MIN_CLEANABLE_DIRTY_RATIO_CONFIG, "0.001",
          TopicConfig.SEGMENT_MS_CONFIG, "60000");
  private static final Map<String, JsonNode> FOUND = new HashMap<>();

  @TempDir private static Path folder;
  private static Kafka kafka;
  private static long start;

  @BeforeAll
  static void scan() {
    kafka = new Kafka(Map.of("log.cleaner.backoff.ms", "100"));
    start = new Tumbling(5 * MINUTE).start(System.currentTimeMillis() - 30_000) - 70 * MINUTE;
    kafka.create("uncleaned", PARTITIONS, Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, "compact"));
    write("uncleaned", 0, 70, 0.6, 500);
    compacted("long-tail", 45, 0.6, 20_000);
    compacted("short-tail", 67, 0.6, 200);
    compacted("even", 45, 0, 400);
    purged("remains-repartition", 68);
    purged("idle-repartition", 70);
    purged("live-repartition", 70);

    try (Flow unused =
        new Flow(kafka, now -> records("live-repartition", now, now + 1, 10, 0.8, 500))) {
      Cli.run(
              "scan",
              "--bootstrap-servers",
              kafka.servers(),
              "--json",
              "--out",
              folder.resolve("run"))
          .ok()
          .out()
          .lines()
          .map(line -> Json.read(line, JsonNode.class))
          .forEach(line -> FOUND.put(line.get("topic").asText(), line));
    }
  }

  @AfterAll
  static void stop() {
    kafka.close();
  }

  @ParameterizedTest
  @CsvSource({
    "uncleaned, 0.6",
    "long-tail, 0.6",
    "short-tail, 0.6",
    "remains-repartition, 0.8",
    "live-repartition, 0.8"
  })
  void theHotKeyIsFound(String topic, double share) {
    JsonNode found = FOUND.get(topic);

    assertThat(found.get("skewed").asBoolean()).as(found.toString()).isTrue();
    assertThat(found.get("ratio").asDouble())
        .as(found.toString())
        .isCloseTo(1 + (PARTITIONS - 1) * share, within(0.5));
    assertThat(found.get("top_key").asText()).as(found.toString()).isEqualTo("hot");
    assertThat(found.get("top_key_share").asDouble())
        .as(found.toString())
        .isCloseTo(share, within(0.07));
    assertThat(found.get("cause").asText()).as(found.toString()).isEqualTo("hot_key");
  }

  @Test
  void compactedWindowsCountEveryWriteAndClaimNoKeys() {
    List<Window> windows = RunFolder.open(folder.resolve("run")).windows("long-tail");

    assertThat(windows)
        .filteredOn(
            window ->
                window.end().toEpochMilli() <= start + 45 * MINUTE && window.verdict().judged())
        .isNotEmpty()
        .allSatisfy(
            window -> {
              assertThat(window.events()).isCloseTo(5_000, within(100L));
              assertThat(window.topKeys()).isNull();
              assertThat(window.bytes()).isNull();
            });
    assertThat(windows.get(windows.size() - 1).topKeys().get(0).key()).isEqualTo("hot");
  }

  @Test
  void compactionMakesNoEvenTopicLookSkewed() {
    assertThat(FOUND.get("even").get("skewed").asText())
        .as(FOUND.get("even").toString())
        .isEqualTo("false");
  }

  @Test
  void aShortLookSaysSoAndASilentTopicGetsNoVerdict() {
    assertThat(FOUND.get("live-repartition").get("notes").toString()).contains("its latest 3s");
    assertThat(FOUND.get("idle-repartition").get("skewed").isNull()).isTrue();
  }

  /** All before the minute {@code tail} is compacted. */
  private static void compacted(String topic, int tail, double hot, int keys) {
    kafka.create(topic, PARTITIONS, COMPACT);
    write(topic, 0, tail, hot, keys);
    write(topic, tail, 70, hot, keys);
    await()
        .atMost(Kafka.PATIENCE)
        .until(
            () -> {
              AtomicLong left = new AtomicLong();
              kafka.forEach(
                  topic,
                  record -> left.addAndGet(record.timestamp() < start + tail * MINUTE ? 1 : 0));
              return left.get() <= keys + 1 && left.get() < 1_000L * tail / 2;
            });
  }

  /** As Kafka Streams leaves a repartition topic that it has read up to this minute. */
  private static void purged(String topic, int until) {
    kafka.create(topic, PARTITIONS, Map.of());
    write(topic, 60, until, 0.8, 500);
    IntStream.range(0, PARTITIONS).forEach(p -> kafka.trim(topic, p, -1));
    write(topic, until, 70, 0.8, 500);
  }

  /** In one batch a partition, so that a new segment begins with it. */
  private static void write(String topic, int from, int to, double hot, int keys) {
    kafka.produce(
        Map.of(
            ProducerConfig.LINGER_MS_CONFIG, 20_000, ProducerConfig.BATCH_SIZE_CONFIG, 1_000_000),
        records(topic, start + from * MINUTE, start + to * MINUTE, 1_000 * (to - from), hot, keys));
  }

  private static Stream<ProducerRecord<byte[], byte[]>> records(
      String topic, long from, long to, int count, double hot, int keys) {
    SplittableRandom random = new SplittableRandom(from - start);
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                Kafka.record(
                    topic,
                    null,
                    from + i * (to - from) / count,
                    random.nextDouble() < hot ? "hot" : "user-" + random.nextInt(keys)));
  }
}
