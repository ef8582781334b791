package io.hexskew.inspect;

import static java.util.Objects.requireNonNull;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.key.CellFields;
import io.hexskew.key.Shown;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Reads the newest records of every partition, outside any group, within limits of time and size.
 */
public final class Inspector {
  static final int RECORDS = 20_000;

  /** Enough from a cold partition to see its keys, and to get past transaction markers. */
  static final int LEAST_PER_PARTITION = 20;

  private static final long MOST_BYTES = 256 << 20;
  private static final Duration LONGEST = Duration.ofSeconds(10);
  private static final Duration POLL = Duration.ofMillis(100);

  /** Small fetches give every partition its turn before a limit is reached. */
  private static final Map<String, String> SETTINGS =
      Map.of(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, String.valueOf(256 << 10));

  private Inspector() {}

  /**
   * Samples a topic.
   *
   * @param fields where the values hold the cell; empty to look at keys and to search the values
   */
  public static Inspection inspect(KafkaAccess access, String topic, CellFields fields) {
    String doing = "read topic " + Shown.text(topic);
    try (Admin admin = access.admin()) {
      int partitions =
          requireNonNull(
                  KafkaErrors.get(
                          admin.describeTopics(List.of(topic)).allTopicNames(), access, doing)
                      .get(topic))
              .partitions()
              .size();
      RecordSurvey survey = new RecordSurvey(topic, partitions, fields, Instant.now());
      try (KafkaConsumer<byte[], byte[]> consumer =
          access.consumer(new ByteArrayDeserializer(), new ByteArrayDeserializer(), SETTINGS)) {
        List<TopicPartition> all =
            IntStream.range(0, partitions).mapToObj(p -> new TopicPartition(topic, p)).toList();
        return survey.findings(read(consumer, seekToTails(consumer, all), survey::add));
      }
    } catch (KafkaException e) {
      throw KafkaErrors.explain(e, access, doing);
    }
  }

  /** In proportion to what each partition holds, so that shares of the sample are the topic's. */
  static long quota(long held, long heldByAll) {
    return Math.min(
        held, Math.max(LEAST_PER_PARTITION, Math.round((double) RECORDS * held / heldByAll)));
  }

  /** Returns the end offsets. */
  private static Map<TopicPartition, Long> seekToTails(
      KafkaConsumer<?, ?> consumer, List<TopicPartition> all) {
    consumer.assign(all);
    Map<TopicPartition, Long> held =
        new HashMap<>(consumer.beginningOffsets(all, KafkaAccess.TIMEOUT));
    Map<TopicPartition, Long> ends = new HashMap<>(consumer.endOffsets(all, KafkaAccess.TIMEOUT));
    ends.forEach(
        (partition, end) -> held.merge(partition, end, (first, last) -> Math.max(0, last - first)));
    long total = held.values().stream().mapToLong(Long::longValue).sum();
    ends.forEach(
        (partition, end) ->
            consumer.seek(partition, end - quota(held.getOrDefault(partition, 0L), total)));
    return ends;
  }

  /** Returns whether every partition was read to its end. */
  private static boolean read(
      KafkaConsumer<byte[], byte[]> consumer,
      Map<TopicPartition, Long> ends,
      Consumer<ConsumerRecord<byte[], byte[]>> action) {
    long deadline = System.nanoTime() + LONGEST.toNanos();
    long bytes = 0;
    while (dropFinished(consumer, ends) && bytes < MOST_BYTES && System.nanoTime() - deadline < 0) {
      try {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          bytes += record.serializedKeySize() + record.serializedValueSize();
          if (record.offset()
              < ends.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L)) {
            action.accept(record);
          }
        }
      } catch (OffsetOutOfRangeException expiredMeanwhile) {
        consumer.seekToBeginning(expiredMeanwhile.partitions());
      }
    }
    return ends.isEmpty();
  }

  /** Returns whether any partition is left. */
  private static boolean dropFinished(
      KafkaConsumer<?, ?> consumer, Map<TopicPartition, Long> ends) {
    ends.entrySet()
        .removeIf(end -> consumer.position(end.getKey(), KafkaAccess.TIMEOUT) >= end.getValue());
    consumer.pause(
        consumer.assignment().stream().filter(partition -> !ends.containsKey(partition)).toList());
    return !ends.isEmpty();
  }
}
