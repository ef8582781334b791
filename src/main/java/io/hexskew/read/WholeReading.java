package io.hexskew.read;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.RecordBuffer;
import io.hexskew.kafka.IncomingBytes;
import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.KafkaErrors;
import io.hexskew.kafka.PollLimit;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the records of all of a reader's topics by reading them, through one consumer. */
final class WholeReading implements Reading {
  private static final Logger LOG = LoggerFactory.getLogger(WholeReading.class);

  /** The records that all partitions together may be read ahead of their clocks. */
  private static final int LOOK_AHEAD_BUDGET = 1 << 19;

  /** A partition with no record for so many milliseconds is quiet. */
  private static final long QUIET = 5_000;

  private static final int LEAST_LOOK_AHEAD = 256;
  private static final int MOST_LOOK_AHEAD = 4096;

  /** Makes a consumer. */
  interface Consumers {
    /** {@code tiered} says that some of its partitions may have to be read from remote storage. */
    Consumer<DecodedKey, ByteBuffer> make(
        int partitions, boolean tiered, KeyDeserializer keys, PollLimit values);

    static Consumers of(KafkaInput input) {
      // A small poll is counted while it is still in the processor's cache. But each poll also
      // costs something for every partition, which many partitions must spread over more records.
      return (partitions, tiered, keys, values) ->
          input
              .access()
              .withDefault(
                  ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                  Math.max(
                      ConsumerConfig.DEFAULT_MAX_POLL_RECORDS, Math.min(20 * partitions, 5_000)))
              .withDefault(
                  ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                  tiered ? KafkaAccess.REMOTE_FETCH_WAIT.toMillis() : input.live() ? 500 : 100)
              .consumer(keys, values, Map.of());
    }
  }

  private static final class Assigned {
    final TopicReader topic;
    final PartitionCursor cursor;
    final RecordDecoder decoder;
    long limit;
    boolean paused;
    long lastRecordAt;

    /** The schema that its next record waits for. */
    SchemaCache.@Nullable Pending awaited;

    Assigned(TopicReader topic, PartitionCursor cursor, RecordDecoder decoder) {
      this.topic = topic;
      this.cursor = cursor;
      this.decoder = decoder;
    }
  }

  private final KafkaInput input;
  private final KafkaAdmin admin;
  private final Consumers consumers;
  private final SharedFetches fetches;
  private final Clock clock;
  private final SchemaCache schemas;
  private final OpenTransactions transactions;
  private final Map<TopicPartition, Assigned> partitions = new HashMap<>();

  /** The epoch at which each topic's partitions were taken up. */
  private final Map<TopicReader, Integer> epochs = new HashMap<>();

  private @Nullable Consumer<DecodedKey, ByteBuffer> consumer;
  private final PollLimit limit = new PollLimit();
  private final KeyDeserializer keys = new KeyDeserializer(limit);
  private final AtomicBoolean tiered = new AtomicBoolean();
  private boolean consumerIsForTiered;
  private @Nullable IncomingBytes incoming;
  private boolean overLimit;
  private int lookAhead = MOST_LOOK_AHEAD;

  WholeReading(
      KafkaInput input,
      KafkaAdmin admin,
      Consumers consumers,
      SharedFetches fetches,
      SchemaCache schemas,
      Clock clock) {
    this.fetches = fetches;
    this.input = input;
    this.admin = admin;
    this.consumers = consumers;
    this.clock = clock;
    this.schemas = schemas;
    transactions = new OpenTransactions(input.access());
  }

  @Override
  public boolean honoursRoutingTable() {
    return true;
  }

  /** Also closes what the topics' ends prove, and paces their partitions. */
  @Override
  public boolean follow(Collection<TopicReader> topics, long now) {
    if (tiered.get() && !consumerIsForTiered) {
      close();
    }
    account();
    overLimit = fetches.isOverLimit();
    Map<TopicReader, Integer> wanted = new HashMap<>();
    topics.forEach(topic -> wanted.put(topic, topic.epoch()));
    try {
      if (!wanted.equals(epochs)) {
        assign(wanted);
      }
      topics.forEach(this::settle);
    } catch (KafkaException e) {
      fail(e, topics);
    }
    return false;
  }

  @Override
  public boolean poll(Duration wait) {
    if (consumer == null || partitions.isEmpty()) {
      return false;
    }
    try {
      limit.reset();
      ConsumerRecords<DecodedKey, ByteBuffer> batch = consumer.poll(wait);
      long now = clock.millis();
      // Unlike the last record's offset, the next offsets also pass transaction markers. A copy of
      // the records is faster to go through than the consumer's unmodifiable view.
      batch
          .nextOffsets()
          .forEach(
              (partition, next) ->
                  count(
                      assigned(partition),
                      new ArrayList<>(batch.records(partition)),
                      next.offset(),
                      now));
    } catch (OffsetOutOfRangeException gone) {
      gone.partitions().forEach(partition -> skipLost(assigned(partition)));
    } catch (KafkaException e) {
      fail(e, List.copyOf(epochs.keySet()));
    }
    return true;
  }

  @Override
  public void reconnect() {
    close();
  }

  @Override
  public void close() {
    if (consumer != null) {
      account();
      KafkaAccess.close(consumer);
      consumer = null;
      incoming = null;
    }
    partitions.clear();
    epochs.clear();
  }

  private void account() {
    if (incoming != null) {
      fetches.arrived(incoming.take());
    }
  }

  private void assign(Map<TopicReader, Integer> wanted) {
    partitions
        .values()
        .removeIf(old -> !requireNonNull(epochs.get(old.topic)).equals(wanted.get(old.topic)));
    Map<TopicPartition, Assigned> added = new HashMap<>();
    wanted.forEach(
        (topic, epoch) -> {
          if (!epoch.equals(epochs.get(topic))) {
            RecordDecoder decoder =
                new RecordDecoder(
                    topic.options().decoding(),
                    schemas,
                    input.routing(),
                    topic.splits().topic().scope());
            topic
                .splits()
                .cursors()
                .forEach(
                    cursor -> added.put(cursor.partition(), new Assigned(topic, cursor, decoder)));
          }
        });
    noteTiered(added.keySet());
    partitions.putAll(added);
    epochs.clear();
    epochs.putAll(wanted);
    if (partitions.isEmpty()) {
      close();
      epochs.putAll(wanted);
      return;
    }
    if (consumer == null) {
      consumerIsForTiered = tiered.get();
      consumer = consumers.make(partitions.size(), consumerIsForTiered, keys, limit);
      incoming = new IncomingBytes(consumer);
    }
    Map<String, RecordDecoder> decoders = new HashMap<>();
    partitions.forEach((partition, its) -> decoders.put(partition.topic(), its.decoder));
    keys.assign(decoders);
    consumer.assign(List.copyOf(partitions.keySet()));
    consumer.resume(added.keySet());
    for (Assigned partition : added.values()) {
      consumer.seek(partition.cursor.partition(), partition.cursor.offset());
    }
    lookAhead =
        Math.max(
            LEAST_LOOK_AHEAD, Math.min(LOOK_AHEAD_BUDGET / partitions.size(), MOST_LOOK_AHEAD));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // These answers never fail.
  private void noteTiered(Set<TopicPartition> added) {
    admin
        .tiered(added.stream().map(TopicPartition::topic).distinct().toList())
        .values()
        .forEach(answer -> answer.thenAccept(remote -> tiered.compareAndSet(false, remote)));
  }

  private void settle(TopicReader topic) {
    EndOffsets proof = topic.proof();
    for (PartitionCursor cursor : topic.splits().cursors()) {
      if (proof != null) {
        cursor.catchUp(proof);
        if (isHeldByTransaction(cursor, proof)) {
          cursor.release(0, clock.millis());
          lookBehindTransaction(topic, cursor, proof);
        }
      }
    }
    long limit = topic.limit();
    for (PartitionCursor cursor : topic.splits().cursors()) {
      Assigned partition = assigned(cursor.partition());
      partition.limit = limit;
      pace(partition);
    }
  }

  /**
   * No look ahead is to be had there, and the windows before the transaction need not wait for one.
   */
  private boolean isHeldByTransaction(PartitionCursor cursor, EndOffsets proof) {
    return (cursor.buffer().size() > 0 || (!input.live() && !assigned(cursor.partition()).paused))
        && cursor.offset() < proof.end(cursor.partition().partition())
        && requireNonNull(consumer).currentLag(cursor.partition()).orElse(-1) == 0;
  }

  private void lookBehindTransaction(TopicReader topic, PartitionCursor cursor, EndOffsets proof) {
    try {
      if (!input.live() && !assigned(cursor.partition()).paused) {
        transactions.holds(
            topic, cursor, proof.end(cursor.partition().partition()), clock.millis());
      }
    } catch (InputException | FailureException e) {
      topic.stall(e, clock.millis());
    }
  }

  private void count(
      Assigned partition,
      List<ConsumerRecord<DecodedKey, ByteBuffer>> records,
      long next,
      long now) {
    if (!partition.topic.isReadable()) {
      return;
    }
    PartitionCursor cursor = partition.cursor;
    RecordBuffer buffer = cursor.buffer();
    // A short loop of its own also brings the records into the processor's cache, many at a time.
    long bytes = 0;
    for (ConsumerRecord<DecodedKey, ByteBuffer> record : records) {
      bytes += RecordDecoder.bytes(record);
    }
    try {
      for (ConsumerRecord<DecodedKey, ByteBuffer> record : records) {
        cursor.moveTo(record.offset());
        partition.decoder.decodeRest(record, buffer);
        // By count and not by poll, so that every run decides on the same records.
        if (buffer.size() >= 2 * lookAhead) {
          cursor.release(lookAhead, now);
        }
      }
    } catch (SchemaCache.Pending lookUp) {
      partition.awaited = lookUp;
      requireNonNull(consumer).seek(cursor.partition(), cursor.offset());
      pace(partition);
      return;
    } catch (InputException | FailureException undecodable) {
      partition.topic.stall(undecodable, now);
      return;
    }
    cursor.moveTo(next);
    partition.lastRecordAt = now;
    partition.topic.decoded(records.size(), bytes);
    fetches.decoded(records.size() + bytes, partition.topic.isLimited());
    pace(partition);
  }

  private void pace(Assigned partition) {
    if (partition.awaited != null && partition.awaited.isOver()) {
      partition.awaited = null;
    }
    boolean wait =
        partition.awaited != null
            || awaitsProbe(partition)
            || (overLimit && partition.topic.isLimited())
            || partition.cursor.clock().oldestOpen() > partition.limit;
    if (wait && !partition.paused) {
      requireNonNull(consumer).pause(List.of(partition.cursor.partition()));
    } else if (!wait && partition.paused) {
      requireNonNull(consumer).resume(List.of(partition.cursor.partition()));
    }
    partition.paused = wait;
  }

  /**
   * A quiet partition is not polled at its end, but read again once a probe shows more. So is any
   * of a sampled topic, which takes its few records in one fetch.
   */
  private boolean awaitsProbe(Assigned partition) {
    EndOffsets proof = partition.topic.proof();
    return input.live()
        && proof != null
        && partition.cursor.offset() >= proof.end(partition.cursor.partition().partition())
        && (partition.topic.isLimited() || proof.time() - partition.lastRecordAt > QUIET);
  }

  /** Retention has passed the cursor, or the log was cut back behind it. */
  private void skipLost(Assigned partition) {
    PartitionCursor cursor = partition.cursor;
    TopicOffsets offsets = admin.offsets(partition.topic.topic());
    List<Integer> one = List.of(cursor.partition().partition());
    try {
      long first = Collections.min(offsets.earliest(one).values());
      long next =
          Math.max(first, Math.min(cursor.offset(), Collections.min(offsets.latest(one).values())));
      LOG.warn(
          "Offset {} of {} is gone; going on at {}. The windows in between are incomplete.",
          cursor.offset(),
          cursor.partition(),
          next);
      cursor.skipLost(next, clock.millis());
      requireNonNull(consumer).seek(cursor.partition(), next);
    } catch (InputException | FailureException e) {
      partition.topic.stall(e, clock.millis());
    }
  }

  /** Stalls the topics that the failure names, or all where it names none. */
  private void fail(KafkaException failure, Collection<TopicReader> topics) {
    if (failure instanceof InterruptException) {
      throw failure;
    }
    List<TopicReader> named =
        topics.stream().filter(topic -> KafkaErrors.names(failure, topic.topic())).toList();
    if (named.isEmpty()) {
      close();
    }
    (named.isEmpty() ? topics : named).forEach(topic -> topic.stall(failure, clock.millis()));
  }

  private Assigned assigned(TopicPartition partition) {
    return requireNonNull(partitions.get(partition));
  }
}
