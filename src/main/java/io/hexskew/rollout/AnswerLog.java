package io.hexskew.rollout;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.RoutesFormat;
import io.hexskew.routing.internal.RoutingLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the answers of one topic's clients. It starts at the beginning, so that a rollout that goes
 * on after a kill also knows the clients that have fallen silent since.
 */
final class AnswerLog implements AutoCloseable {
  static final Map<String, String> SETTINGS =
      Map.of(
          TopicConfig.CLEANUP_POLICY_CONFIG,
          TopicConfig.CLEANUP_POLICY_DELETE,
          TopicConfig.RETENTION_MS_CONFIG,
          String.valueOf(Duration.ofDays(7).toMillis()));

  private static final Logger LOG = LoggerFactory.getLogger(AnswerLog.class);
  private static final Duration POLL = Duration.ofMillis(50);

  private final KafkaAccess access;
  private final TopicPartition partition;
  private final String topic;
  private final List<Answer> unreturned = new ArrayList<>();
  private @Nullable Consumer<String, byte[]> consumer;

  AnswerLog(KafkaAccess access, String name, String topic) {
    this.access = access;
    this.partition = new TopicPartition(name, RoutingLog.PARTITION);
    this.topic = topic;
  }

  List<Answer> read() {
    if (consumer == null) {
      consumer =
          access.consumer(
              new StringDeserializer(),
              new ByteArrayDeserializer(),
              Map.of(ConsumerConfig.FETCH_MIN_BYTES_CONFIG, "0"));

      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
    }
    try {
      Duration timeout = access.timeout();
      long end = consumer.endOffsets(List.of(partition), timeout).getOrDefault(partition, 0L);
      for (long progressed = System.nanoTime(); consumer.position(partition, timeout) < end; ) {
        for (ConsumerRecord<String, byte[]> record : consumer.poll(POLL)) {
          progressed = System.nanoTime();
          take(record);
        }
        if (System.nanoTime() - progressed > timeout.toNanos()) {
          throw new TimeoutException("No record arrived.");
        }
      }
    } catch (InterruptException e) {
      throw e;
    } catch (KafkaException e) {
      throw KafkaErrors.explain(e, access, "read topic " + partition.topic());
    }
    List<Answer> answers = List.copyOf(unreturned);
    unreturned.clear();
    return answers;
  }

  @Override
  public void close() {
    if (consumer != null) {
      KafkaAccess.close(consumer);
    }
  }

  private void take(ConsumerRecord<String, byte[]> record) {
    try {
      if (topic.equals(record.key()) && record.value() != null) {
        unreturned.add(RoutesFormat.readAnswer(record.value()));
      }
    } catch (IllegalArgumentException e) {
      LOG.warn("Ignoring the damaged answer at offset {} of {}", record.offset(), record.topic());
    }
  }
}
