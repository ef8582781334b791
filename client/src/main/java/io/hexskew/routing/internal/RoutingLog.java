package io.hexskew.routing.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the routing topic and keeps each topic's last good record. One thread reads, and any may
 * ask for {@link #routes}.
 */
public final class RoutingLog implements AutoCloseable {
  /** One partition holds all records, which puts them in one order. */
  public static final int PARTITION = 0;

  /** No topic's name has this character. A key with it holds a note between rollout commands. */
  public static final String NOTE_MARK = "/";

  private static final Logger LOG = LoggerFactory.getLogger(RoutingLog.class);
  private static final Duration SLICE = Duration.ofMillis(50);

  private final Consumer<String, byte[]> consumer;
  private final TopicPartition partition;
  private final BiConsumer<String, byte[]> notes;
  private final Map<String, TopicRoutes> routes = new ConcurrentHashMap<>();

  /** The fault, for topics whose only record is damaged where a good one may have come before. */
  private final Map<String, String> lost = new ConcurrentHashMap<>();

  private long recordsRead;

  /** Connects as a client with these settings would. {@code notes} hears of each note. */
  public RoutingLog(Map<String, ?> configs, String topic, BiConsumer<String, byte[]> notes) {
    this(consumerLike(configs, Duration.ZERO), topic, notes);
  }

  /** Takes over the consumer, which must start at the earliest offset. */
  public RoutingLog(
      Consumer<String, byte[]> consumer, String topic, BiConsumer<String, byte[]> notes) {
    this.consumer = consumer;
    this.partition = new TopicPartition(topic, PARTITION);
    this.notes = notes;
  }

  /** A consumer that connects and logs in as the application's own client does, in no group. */
  public static Consumer<String, byte[]> consumerLike(
      Map<String, ?> application, Duration fetchWait) {
    Map<String, Object> config = new HashMap<>(application);
    config
        .keySet()
        .removeIf(
            key ->
                (ProducerConfig.configNames().contains(key)
                        || ConsumerConfig.configNames().contains(key))
                    && !AdminClientConfig.configNames().contains(key));
    config.remove(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG);
    config.remove(CommonClientConfigs.CLIENT_ID_CONFIG);
    config.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) fetchWait.toMillis());
    return new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer());
  }

  /** Reads all that has been published, or closes and throws: a client does not start blind. */
  public void start(Duration timeout) {
    try {
      if (!catchUp(timeout)) {
        LOG.warn("The routing topic {} does not exist yet, so no table is in force", topic());
      }
    } catch (RuntimeException e) {
      close();
      throw new KafkaException(
          "Cannot read the routing topic " + topic() + ": " + e.getMessage(), e);
    }
  }

  /** Reads to the present end. Returns false where the broker says that there is no such topic. */
  public boolean catchUp(Duration timeout) {
    long begun = System.nanoTime();
    if (!assign(timeout)) {
      return false;
    }
    long end = consumer.endOffsets(List.of(partition), timeout).getOrDefault(partition, 0L);
    // A position past the end means a topic made anew, and the next fetch resets it.
    if (consumer.position(partition, timeout) > end) {
      consumer.poll(SLICE).forEach(this::apply);
    }
    while (consumer.position(partition, timeout) < end) {
      if (System.nanoTime() - begun > timeout.toNanos()) {
        throw new TimeoutException("its end was not reached in " + timeout.toMillis() + " ms");
      }
      consumer.poll(SLICE).forEach(this::apply);
    }
    return true;
  }

  /** Waits for new records. Returns false at once where there is no such topic. */
  public boolean poll(Duration timeout) {
    boolean exists = assign(timeout);
    if (exists) {
      consumer.poll(timeout).forEach(this::apply);
    }
    return exists;
  }

  /** Null where none are published. Throws where some were, and cannot be known. */
  public @Nullable TopicRoutes routes(String topic) {
    TopicRoutes found = routes.get(topic);
    if (found == null && lost.containsKey(topic)) {
      throw new KafkaException(
          "The record for topic %s in %s is damaged (%s), and compaction has left no earlier one."
              .formatted(topic, topic(), lost.get(topic)));
    }
    return found;
  }

  public String topic() {
    return partition.topic();
  }

  @Override
  @SuppressWarnings("deprecation") // Its successor came with kafka-clients 4.1.
  public void close() {
    consumer.close(Duration.ZERO);
  }

  private boolean assign(Duration timeout) {
    if (consumer.assignment().isEmpty()) {
      List<?> partitions = consumer.partitionsFor(topic(), timeout);
      if (partitions == null || partitions.isEmpty()) {
        return false;
      }
      consumer.assign(List.of(partition));
    }
    return true;
  }

  private void apply(ConsumerRecord<String, byte[]> record) {
    boolean compacted = record.offset() > recordsRead++;
    String key = record.key();
    if (key == null) {
      return;
    }
    if (record.value() == null) {
      routes.remove(key);
      lost.remove(key);
    } else if (key.contains(NOTE_MARK)) {
      notes.accept(key, record.value());
    } else {
      try {
        routes.put(key, RoutesFormat.read(record.value()));
        lost.remove(key);
      } catch (RuntimeException e) {
        LOG.error(
            "Ignoring the damaged record for topic {} at offset {} of {}: {}",
            key,
            record.offset(),
            topic(),
            e.getMessage());
        if (compacted) {
          lost.put(key, String.valueOf(e.getMessage()));
        }
      }
    }
  }
}
