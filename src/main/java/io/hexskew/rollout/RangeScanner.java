package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.routing.internal.Call;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads whole offset ranges of one topic, in full-sized fetches, with open transactions. */
final class RangeScanner implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Map<String, String> SETTINGS =
      Map.of(
          ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_uncommitted",

          // A fetch that waited for new records would delay the next scan.
          ConsumerConfig.FETCH_MIN_BYTES_CONFIG, "0");

  private final KafkaAccess access;
  private final String topic;
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;

  RangeScanner(KafkaAccess access, String topic) {
    this.access = access;
    this.topic = topic;
  }

  void scan(Map<Integer, Long> from, Map<Integer, Long> to, Consumer<LiveTopic.Written> visitor) {
    Map<TopicPartition, Long> ends = new HashMap<>();
    from.forEach(
        (p, first) -> {
          if (first < to.getOrDefault(p, first)) {
            ends.put(new TopicPartition(topic, p), to.get(p));
          }
        });
    if (ends.isEmpty()) {
      return;
    }
    if (consumer == null) {
      consumer =
          access.consumer(new ByteArrayDeserializer(), new ByteArrayDeserializer(), SETTINGS);
    }
    try {
      consumer.assign(Set.copyOf(ends.keySet()));
      consumer.resume(ends.keySet());
      for (TopicPartition partition : ends.keySet()) {
        consumer.seek(partition, from.getOrDefault(partition.partition(), 0L));
      }
      read(consumer, ends, visitor);
    } catch (InterruptException e) {
      throw e;
    } catch (KafkaException e) {
      throw KafkaErrors.explain(e, access, "read topic " + topic);
    }
  }

  @Override
  public void close() {
    if (consumer != null) {
      KafkaAccess.close(consumer);
    }
  }

  private void read(
      KafkaConsumer<byte[], byte[]> from,
      Map<TopicPartition, Long> ends,
      Consumer<LiveTopic.Written> visitor) {
    for (long progressed = System.nanoTime(); !ends.isEmpty(); ) {
      ConsumerRecords<byte[], byte[]> records = poll(from);
      for (TopicPartition partition : List.copyOf(ends.keySet())) {
        long end = ends.getOrDefault(partition, 0L);
        records.records(partition).stream()
            .filter(record -> record.offset() < end)
            .forEach(record -> visitor.accept(written(record)));
        if (from.position(partition, access.timeout()) >= end) {
          ends.remove(partition);
          from.pause(List.of(partition));
        }
      }
      if (!records.nextOffsets().isEmpty()) {
        progressed = System.nanoTime();
      } else if (System.nanoTime() - progressed > access.timeout().toNanos()) {
        throw new TimeoutException("No record arrived.");
      }
    }
  }

  /** Passes over what retention has removed, which no group can read either. */
  private static ConsumerRecords<byte[], byte[]> poll(KafkaConsumer<byte[], byte[]> from) {
    try {
      return from.poll(POLL);
    } catch (OffsetOutOfRangeException expired) {
      from.seekToBeginning(expired.partitions());
      return ConsumerRecords.empty();
    }
  }

  private static LiveTopic.Written written(ConsumerRecord<byte[], byte[]> record) {
    Header header = record.headers().lastHeader(Call.MARK);
    String mark =
        header == null || header.value() == null ? null : new String(header.value(), UTF_8);
    boolean pinned = mark != null && mark.endsWith(Call.PINNED);
    return new LiveTopic.Written(
        record.partition(),
        record.offset(),
        record.key(),
        record.value(),
        mark != null && pinned ? mark.substring(0, mark.length() - Call.PINNED.length()) : mark,
        pinned);
  }
}
