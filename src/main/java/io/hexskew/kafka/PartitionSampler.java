package io.hexskew.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads short stretches of partitions, outside any group. It connects when it is first needed. */
public final class PartitionSampler implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(50);

  private static final Map<String, String> SETTINGS =
      Map.of(
          // Small fetches give every partition its turn before a limit is reached.
          ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
          String.valueOf(64 << 10),
          // The consumer fetches ahead, and the next read must wait for that fetch to end.
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
          "1",
          // A sample need not wait for an open transaction.
          ConsumerConfig.ISOLATION_LEVEL_CONFIG,
          "read_uncommitted");

  /** The offsets [from, to) of one partition. */
  public record Stretch(int partition, long from, long to) {}

  private final KafkaAccess access;
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;

  public PartitionSampler(KafkaAccess access) {
    this.access = access;
  }

  /** The records in the stretches, one to a partition, or as many as arrive in a few seconds. */
  public List<ConsumerRecord<byte[], byte[]>> read(String topic, Collection<Stretch> stretches) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    read(topic, stretches, records::add);
    return records;
  }

  /**
   * Shows the records to {@code wantsMore} until it says no or time is up.
   *
   * @return whether every stretch was read to its end
   */
  public boolean read(
      String topic,
      Collection<Stretch> stretches,
      Predicate<ConsumerRecord<byte[], byte[]>> wantsMore) {
    Map<TopicPartition, Stretch> unread = new HashMap<>();
    stretches.stream()
        .filter(s -> s.from < s.to)
        .forEach(s -> unread.put(new TopicPartition(topic, s.partition), s));
    try {
      return unread.isEmpty() || read(open(), unread, wantsMore);
    } catch (KafkaException e) {
      // A consumer may repeat one topic's error while it reads the next.
      close();
      throw KafkaErrors.explain(e, access, "read topic " + topic);
    }
  }

  /** Frees the connection. A later read makes a new one. */
  @Override
  public void close() {
    if (consumer != null) {
      KafkaAccess.close(consumer);
      consumer = null;
    }
  }

  private static boolean read(
      KafkaConsumer<byte[], byte[]> reader,
      Map<TopicPartition, Stretch> unread,
      Predicate<ConsumerRecord<byte[], byte[]>> wantsMore) {
    reader.assign(unread.keySet());
    reader.resume(unread.keySet());
    unread.forEach((partition, stretch) -> reader.seek(partition, stretch.from));
    long deadline = System.nanoTime() + KafkaAccess.TIMEOUT.toNanos();
    while (!unread.isEmpty() && System.nanoTime() - deadline < 0) {
      ConsumerRecords<byte[], byte[]> batch;
      try {
        batch = reader.poll(POLL);
      } catch (OffsetOutOfRangeException expiredMeanwhile) {
        reader.seekToBeginning(expiredMeanwhile.partitions());
        continue;
      }
      for (TopicPartition partition : batch.nextOffsets().keySet()) {
        long to = requireNonNull(unread.get(partition)).to;
        for (ConsumerRecord<byte[], byte[]> record : batch.records(partition)) {
          if (record.offset() < to && !wantsMore.test(record)) {
            return false;
          }
        }
        if (requireNonNull(batch.nextOffsets().get(partition)).offset() >= to) {
          unread.remove(partition);
          reader.pause(List.of(partition));
        }
      }
    }
    return unread.isEmpty();
  }

  private KafkaConsumer<byte[], byte[]> open() {
    if (consumer == null) {
      consumer =
          access.consumer(new ByteArrayDeserializer(), new ByteArrayDeserializer(), SETTINGS);
    }
    return consumer;
  }
}
