package io.hexskew.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.model.Json;
import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.KafkaProxy;
import io.hexskew.testing.SlowRemoteStorage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.ListOffsetsRequest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A topic of 128 partitions on one broker, whose older segments are in slow remote storage. */
@Tag("long")
class TieredStorageIT {
  private static final int PARTITIONS = 128;

  @Test
  void aScanNeitherOverflowsTheBrokersQueueNorOpensSegmentsBeforeItsRange() throws IOException {
    try (KafkaProxy proxy = new KafkaProxy()) {
      Map<String, String> settings = new HashMap<>(SlowRemoteStorage.BROKER_SETTINGS);
      settings.putAll(proxy.brokerSettings());
      try (Kafka kafka = new Kafka(settings)) {
        String topic = tieredTopic(kafka);
        IntSummaryStatistics lookUps = new IntSummaryStatistics();
        AtomicInteger lastFetchWait = new AtomicInteger();
        proxy.delay(
            (header, body) -> {
              ByteBufferAccessor request = new ByteBufferAccessor(body);
              if (header.apiKey() == ApiKeys.FETCH) {
                FetchRequest fetch = FetchRequest.parse(request, header.apiVersion());
                lastFetchWait.set(
                    fetch.data().topics().isEmpty() ? lastFetchWait.get() : fetch.maxWait());
              } else if (header.apiKey() == ApiKeys.LIST_OFFSETS) {
                synchronized (lookUps) {
                  lookUps.accept(
                      byTimestamp(ListOffsetsRequest.parse(request, header.apiVersion())));
                }
              }
              return Duration.ZERO;
            });

        Cli.Result scan =
            Cli.run(
                    "scan",
                    proxy.flags(topic),
                    "--to",
                    Instant.ofEpochMilli(History.minute(180)),
                    "--json")
                .ok();

        JsonNode found = Json.read(scan.out(), JsonNode.class);
        assertThat(found.get("events").asLong()).isEqualTo(60L * (2 * (PARTITIONS - 1) + 200));
        assertThat(found.get("hot_partition").asInt(-1)).isZero();
        assertThat(lookUps.getMax()).isBetween(1, TimestampLookUps.IN_FLIGHT);
        assertThat(SlowRemoteStorage.OPENED)
            .isNotEmpty()
            .allMatch(segment -> segment.maxTimestampMs() > History.minute(119));
        assertThat(lastFetchWait).hasValue((int) KafkaAccess.REMOTE_FETCH_WAIT.toMillis());
      }
    }
  }

  /** An hour and a half in three segments a partition, of which the first two are remote only. */
  private static String tieredTopic(Kafka kafka) {
    String topic =
        kafka.create(
            "tiered",
            PARTITIONS,
            Map.of(
                TopicConfig.REMOTE_LOG_STORAGE_ENABLE_CONFIG, "true",
                TopicConfig.SEGMENT_MS_CONFIG, "600000",
                TopicConfig.LOCAL_LOG_RETENTION_BYTES_CONFIG, "1"));
    int[] counts = new int[PARTITIONS];
    Arrays.fill(counts, 2);
    counts[0] = 200;
    Map<String, ?> oneBatch =
        Map.of(ProducerConfig.LINGER_MS_CONFIG, 20_000, ProducerConfig.BATCH_SIZE_CONFIG, 200_000);
    kafka.produce(oneBatch, History.minutes(topic, 90, 110, counts));
    kafka.produce(oneBatch, History.minutes(topic, 110, 140, counts));
    kafka.produce(oneBatch, History.minutes(topic, 140, 180, counts));
    Map<TopicPartition, OffsetSpec> local = new HashMap<>();
    IntStream.range(1, PARTITIONS)
        .forEach(p -> local.put(new TopicPartition(topic, p), OffsetSpec.earliestLocal()));
    await()
        .atMost(Kafka.PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .until(
            () ->
                Kafka.done(kafka.admin().listOffsets(local).all()).values().stream()
                    .allMatch(first -> first.offset() >= 2 * 50));
    return topic;
  }

  private static int byTimestamp(ListOffsetsRequest request) {
    return (int)
        request.topics().stream()
            .flatMap(topic -> topic.partitions().stream())
            .filter(partition -> partition.timestamp() >= 0)
            .count();
  }
}
