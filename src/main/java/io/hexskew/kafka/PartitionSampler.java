package io.hexskew.kafka;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.SampleCost;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Reads short offset ranges of partitions, outside any group, and fetches little besides. It
 * connects when it is first needed.
 */
public final class PartitionSampler implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(50);

  /** A broker looks into each partition of a request, also where it answers with one batch. */
  private static final int PARTITIONS_AT_ONCE = 96;

  private static final Map<String, String> SETTINGS =
      Map.of(
          // A larger batch still comes, alone in its response.
          ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
          String.valueOf(SampleCost.FETCH_BYTES),
          // A poll then holds all that one fetch brought of one partition.
          ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
          String.valueOf(Integer.MAX_VALUE),
          // The broker waits only for remote storage, and never for new records.
          ConsumerConfig.FETCH_MIN_BYTES_CONFIG,
          "0",
          // A sample need not wait for an open transaction.
          ConsumerConfig.ISOLATION_LEVEL_CONFIG,
          "read_uncommitted");

  /** The offsets [from, to) of one partition. */
  public record OffsetRange(int partition, long from, long to) {
    public long size() {
      return Math.max(0, to - from);
    }

    public boolean contains(long offset) {
      return from <= offset && offset < to;
    }
  }

  /**
   * An offset range, and who is shown its records until it says no.
   *
   * @param fetchesMore is given the offset before which each fetch ended, and may say no too
   */
  public record Read(
      String topic,
      OffsetRange range,
      Predicate<ConsumerRecord<ByteBuffer, ByteBuffer>> wantsMore,
      LongPredicate fetchesMore) {
    public Read(
        String topic,
        OffsetRange range,
        Predicate<ConsumerRecord<ByteBuffer, ByteBuffer>> wantsMore) {
      this(topic, range, wantsMore, next -> true);
    }
  }

  /**
   * @param failed by topic, what Kafka or a read's own code threw; its other reads are left undone
   * @param expired the topics of which some offsets were gone, and were passed over
   */
  public record Outcome(Map<String, RuntimeException> failed, Set<String> expired) {}

  private record Connection(
      KafkaConsumer<ByteBuffer, ByteBuffer> consumer, PollLimit limit, IncomingBytes bytes) {}

  private final KafkaAccess access;
  private final FetchBudget budget;
  private final LongConsumer fetched;
  private @Nullable Connection connection;

  public PartitionSampler(KafkaAccess access) {
    this(access, FetchBudget.unlimited(), bytes -> {});
  }

  /** {@code fetched} hears of all bytes that arrive. */
  public PartitionSampler(KafkaAccess access, FetchBudget budget, LongConsumer fetched) {
    this.access = access;
    this.budget = budget;
    this.fetched = fetched;
  }

  /**
   * Does one topic's reads until {@code enough} says so or time is up, and explains a failure.
   *
   * @return whether every read came to its end
   */
  public boolean read(String topic, Collection<Read> reads, BooleanSupplier enough) {
    long deadline = System.nanoTime() + access.timeout().toNanos();
    Pass pass = new Pass(() -> enough.getAsBoolean() || System.nanoTime() - deadline > 0);
    RuntimeException failure = pass.run(reads).failed().get(topic);
    if (failure != null && !(failure instanceof TimeoutException)) {
      throw failure instanceof KafkaException
          ? KafkaErrors.explain(failure, access, "read topic " + topic)
          : failure;
    }
    return failure == null && pass.isDone();
  }

  /** Reads ranges of any topics, many in one request. Those of a partition come in turn. */
  public Outcome readAll(Collection<Read> reads) {
    return new Pass(() -> false).run(reads);
  }

  /** Frees the connection. A later read makes a new one. */
  @Override
  public void close() {
    if (connection != null) {
      pay(connection);
      KafkaAccess.close(connection.consumer());
      connection = null;
    }
  }

  /** The reads that are left on one partition, and how far the first has got. */
  private static final class Backlog {
    final Deque<Read> reads = new ArrayDeque<>();
    long next;
  }

  private final class Pass {
    private final Map<TopicPartition, Backlog> waiting = new LinkedHashMap<>();
    private final Map<TopicPartition, Backlog> reading = new HashMap<>();
    private final Outcome outcome = new Outcome(new HashMap<>(), new HashSet<>());
    private final BooleanSupplier cancelled;

    Pass(BooleanSupplier cancelled) {
      this.cancelled = cancelled;
    }

    boolean isDone() {
      return waiting.isEmpty() && reading.isEmpty();
    }

    Outcome run(Collection<Read> reads) {
      for (Read read : reads) {
        if (read.range().from() < read.range().to()) {
          TopicPartition partition = new TopicPartition(read.topic(), read.range().partition());
          Backlog backlog = waiting.computeIfAbsent(partition, unused -> new Backlog());
          backlog.reads.add(read);
          backlog.next = backlog.reads.element().range().from();
        }
      }
      while (!cancelled.getAsBoolean() && !isDone()) {
        waiting.keySet().stream()
            .limit(PARTITIONS_AT_ONCE - reading.size())
            .toList()
            .forEach(
                partition -> reading.put(partition, requireNonNull(waiting.remove(partition))));
        try {
          drain(open());
        } catch (InterruptException e) {
          throw e;
        } catch (KafkaException e) {
          // A consumer may repeat one topic's error while it reads the next.
          close();
          List<String> topics = reading.keySet().stream().map(TopicPartition::topic).toList();
          List<String> named = topics.stream().filter(t -> KafkaErrors.names(e, t)).toList();
          (named.isEmpty() ? topics : named).forEach(topic -> fail(topic, e));
        }
      }
      return outcome;
    }

    private void drain(Connection open) {
      KafkaConsumer<ByteBuffer, ByteBuffer> consumer = open.consumer();
      consumer.assign(Set.copyOf(reading.keySet()));
      reading.forEach((partition, backlog) -> consumer.seek(partition, backlog.next));
      long waited = 0;
      while (!cancelled.getAsBoolean() && !reading.isEmpty()) {
        awaitBudget();
        consumer.resume(reading.keySet());
        open.limit().reset();
        long began = System.nanoTime();
        try {
          ConsumerRecords<ByteBuffer, ByteBuffer> batch = consumer.poll(POLL);
          batch
              .nextOffsets()
              .forEach(
                  (partition, next) ->
                      show(consumer, partition, batch.records(partition), next.offset()));
          waited = batch.nextOffsets().isEmpty() ? waited + System.nanoTime() - began : 0;
        } catch (OffsetOutOfRangeException gone) {
          consumer
              .beginningOffsets(gone.partitions(), access.timeout())
              .forEach((partition, first) -> passOver(consumer, partition, first));
        }
        pay(open);
        if (waited > access.timeout().toNanos()) {
          throw new TimeoutException("No record arrived.");
        }
      }
    }

    private void show(
        KafkaConsumer<?, ?> consumer,
        TopicPartition partition,
        List<ConsumerRecord<ByteBuffer, ByteBuffer>> records,
        long next) {
      Backlog backlog = reading.get(partition);
      if (backlog == null || cancelled.getAsBoolean()) {
        consumer.pause(List.of(partition));
        return;
      }
      Read read = backlog.reads.element();
      backlog.next = next;
      try {
        for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
          if (record.offset() >= read.range().to() || !read.wantsMore().test(record)) {
            backlog.next = read.range().to();
            break;
          }
        }
      } catch (RuntimeException e) {
        fail(partition.topic(), e);
        return;
      }
      if (!read.fetchesMore().test(next) || backlog.next >= read.range().to()) {
        finishRead(consumer, partition, backlog);
      }
    }

    /** Retention has passed the offset that was asked for, or the log was cut back behind it. */
    private void passOver(KafkaConsumer<?, ?> consumer, TopicPartition partition, long first) {
      Backlog backlog = reading.get(partition);
      outcome.expired().add(partition.topic());
      if (backlog == null) {
        consumer.pause(List.of(partition));
      } else if (first > backlog.next
          && first < backlog.reads.element().range().to()
          && backlog.reads.element().fetchesMore().test(first)) {
        backlog.next = first;
        consumer.seek(partition, first);
      } else {
        finishRead(consumer, partition, backlog);
      }
    }

    private void finishRead(
        KafkaConsumer<?, ?> consumer, TopicPartition partition, Backlog backlog) {
      backlog.reads.remove();
      if (backlog.reads.isEmpty()) {
        reading.remove(partition);
        consumer.pause(List.of(partition));
      } else {
        backlog.next = backlog.reads.element().range().from();
        consumer.seek(partition, backlog.next);
      }
    }

    private void fail(String topic, RuntimeException failure) {
      outcome.failed().putIfAbsent(topic, failure);
      reading.keySet().removeIf(partition -> partition.topic().equals(topic));
      waiting.keySet().removeIf(partition -> partition.topic().equals(topic));
    }
  }

  private void awaitBudget() {
    try {
      for (long debt; (debt = budget.debtMillis()) > 0; ) {
        Thread.sleep(debt);
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private void pay(Connection open) {
    long bytes = open.bytes().take();
    if (bytes > 0) {
      budget.charge(bytes);
      fetched.accept(bytes);
    }
  }

  private Connection open() {
    if (connection == null) {
      PollLimit limit = new PollLimit();
      KafkaConsumer<ByteBuffer, ByteBuffer> consumer =
          access
              .withDefault(
                  ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, KafkaAccess.REMOTE_FETCH_WAIT.toMillis())
              .consumer(limit, limit, SETTINGS);
      // A poll fetches the next batches of all unpaused partitions before it returns, which would
      // double the cost of a short range.
      limit.onFirstRecord(() -> consumer.pause(consumer.assignment()));
      connection = new Connection(consumer, limit, new IncomingBytes(consumer));
    }
    return connection;
  }
}
