package io.hexskew.routing.internal;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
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
    this(SideClients.consumer(configs, Duration.ZERO, SideClients.clientId(configs)), topic, notes);
  }

  /** Takes over the consumer, which must start at the earliest offset. */
  public RoutingLog(
      Consumer<String, byte[]> consumer, String topic, BiConsumer<String, byte[]> notes) {
    this.consumer = consumer;
    this.partition = new TopicPartition(topic, PARTITION);
    this.notes = notes;
  }

  /** The topic on which clients answer a rollout. They may write to it, as they may not to this. */
  public static String answerTopic(String routingTopic) {
    return routingTopic + "-acks";
  }

  /** Whether the brokers know of a topic that this login may describe. */
  public boolean exists(String topic, Duration timeout) {
    try {
      return hasPartitions(topic, timeout);
    } catch (TopicAuthorizationException e) {
      return false;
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
  public boolean poll(Duration wait, Duration timeout) {
    boolean exists = assign(timeout);
    if (exists) {
      consumer.poll(wait).forEach(this::apply);
    }
    return exists;
  }

  /** Null where none are published. Throws where some were, and cannot be known. */
  public @Nullable TopicRoutes routes(String topic) {
    TopicRoutes found = routes.get(topic);
    if (found == null && lost.containsKey(topic)) {
      throw new KafkaException(
          String.format(
              "The record for topic %s in %s is damaged (%s), and compaction has left no earlier one.",
              topic, topic(), lost.get(topic)));
    }
    return found;
  }

  /** Whether the topic existed when it was last read. */
  public boolean isAssigned() {
    return !consumer.assignment().isEmpty();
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
    // A consumer that stayed assigned to a deleted topic would log a warning for every fetch.
    if (!hasPartitions(topic(), timeout)) {
      consumer.unsubscribe();
      recordsRead = 0;
      return false;
    }
    if (consumer.assignment().isEmpty()) {
      consumer.assign(List.of(partition));
    }
    return true;
  }

  /** Answered from the consumer's metadata while it has the topic. */
  private boolean hasPartitions(String topic, Duration timeout) {
    List<?> partitions = consumer.partitionsFor(topic, timeout);
    return partitions != null && !partitions.isEmpty();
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
