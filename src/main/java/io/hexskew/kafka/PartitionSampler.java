package io.hexskew.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads short stretches of a topic's partitions. */
public final class PartitionSampler implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** The offsets [from, to) of one partition. */
  public record Stretch(int partition, long from, long to) {}

  private final KafkaAccess access;
  private final String topic;
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;

  public PartitionSampler(KafkaAccess access, String topic) {
    this.access = access;
    this.topic = topic;
  }

  /** The records in the stretches, or as many as arrive in a few seconds. */
  public List<ConsumerRecord<byte[], byte[]>> read(List<Stretch> stretches) {
    Map<TopicPartition, Stretch> unread = new HashMap<>();
    stretches.stream()
        .filter(s -> s.from < s.to)
        .forEach(s -> unread.put(new TopicPartition(topic, s.partition), s));
    try {
      return unread.isEmpty() ? List.of() : read(open(), unread);
    } catch (KafkaException e) {
      throw KafkaErrors.explain(e, access, "read topic " + topic);
    }
  }

  @Override
  public void close() {
    if (consumer != null) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private static List<ConsumerRecord<byte[], byte[]>> read(
      KafkaConsumer<byte[], byte[]> reader, Map<TopicPartition, Stretch> unread) {
    reader.unsubscribe();
    reader.assign(unread.keySet());
    unread.forEach((partition, stretch) -> reader.seek(partition, stretch.from));
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (Instant deadline = Instant.now().plus(PATIENCE);
        !unread.isEmpty() && Instant.now().isBefore(deadline); ) {
      ConsumerRecords<byte[], byte[]> batch = reader.poll(Duration.ofMillis(50));
      batch
          .nextOffsets()
          .forEach(
              (partition, next) -> {
                long to = requireNonNull(unread.get(partition)).to;
                batch.records(partition).stream()
                    .filter(record -> record.offset() < to)
                    .forEach(records::add);
                if (next.offset() >= to) {
                  unread.remove(partition);
                  reader.pause(List.of(partition));
                }
              });
    }
    return records;
  }

  private KafkaConsumer<byte[], byte[]> open() {
    if (consumer == null) {
      Map<String, String> small =
          Map.of(
              ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
              String.valueOf(64 << 10),
              // A sample need not wait for an open transaction.
              ConsumerConfig.ISOLATION_LEVEL_CONFIG,
              "read_uncommitted");
      consumer = access.consumer(new ByteArrayDeserializer(), new ByteArrayDeserializer(), small);
    }
    return consumer;
  }
}
