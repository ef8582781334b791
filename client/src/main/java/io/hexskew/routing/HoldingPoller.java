package io.hexskew.routing;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Polls a consumer and keeps back the records behind a barrier. It seeks back to them and buffers
 * none, so whatever the application commits, it never covers a record that was not handed out.
 */
final class HoldingPoller<K, V> implements InvocationHandler {
  /** How long one poll of the real consumer may keep the barriers from being looked at. */
  private static final Duration SLICE = Duration.ofMillis(100);

  /** Since kafka-clients 4.0, a poll also gives the offsets to commit. */
  private static final boolean HAS_NEXT_OFFSETS =
      Arrays.stream(ConsumerRecords.class.getMethods())
          .anyMatch(method -> method.getName().equals("nextOffsets"));

  private final Consumer<K, V> consumer;
  private final BarrierTracker barriers;
  private final Runnable afterClose;

  /** The partitions that this class paused, each with its first record that was kept back. */
  private final Map<TopicPartition, Long> held = new HashMap<>();

  HoldingPoller(Consumer<K, V> consumer, BarrierTracker barriers, Runnable afterClose) {
    this.afterClose = afterClose;
    this.consumer = consumer;
    this.barriers = barriers;
  }

  @Override
  @SuppressWarnings("unchecked")
  public @Nullable Object invoke(Object proxy, Method method, Object[] args) throws Throwable {
    switch (method.getName()) {
      case "poll":
        return poll(
            args[0] instanceof Long ? Duration.ofMillis((Long) args[0]) : (Duration) args[0]);
      case "paused":
        return pausedByApplication();
      case "pause":
      case "resume":
        handOver((Collection<TopicPartition>) args[0]);
        return call(method, args);
      case "seek":
      case "seekToBeginning":
      case "seekToEnd":
        barriers.sought();
        // A held partition may now be at a record that is free.
        held.replaceAll((partition, first) -> -1L);
        return call(method, args);
      case "close":
        try {
          return call(method, args);
        } finally {
          afterClose.run();
        }
      case "equals":
        return proxy == args[0];
      default:
        return call(method, args);
    }
  }

  private @Nullable Object call(Method method, Object[] args) throws Throwable {
    try {
      return method.invoke(consumer, args);
    } catch (InvocationTargetException e) {
      throw Objects.requireNonNullElse(e.getCause(), e);
    }
  }

  private ConsumerRecords<K, V> poll(Duration timeout) {
    long begun = System.nanoTime();
    Duration left = timeout;
    while (true) {
      barriers.review();
      release();
      ConsumerRecords<K, V> records =
          admit(consumer.poll(left.compareTo(SLICE) < 0 ? left : SLICE));
      left = timeout.minusNanos(System.nanoTime() - begun);
      if (!records.isEmpty() || !nextOffsets(records).isEmpty() || left.isNegative()) {
        return records;
      }
    }
  }

  private Set<TopicPartition> pausedByApplication() {
    Set<TopicPartition> paused = new HashSet<>(consumer.paused());
    paused.removeAll(held.keySet());
    return paused;
  }

  /**
   * The application pauses or resumes these partitions, which is then not to be undone. One that it
   * resumes too early is held again at its next record.
   */
  private void handOver(Collection<TopicPartition> partitions) {
    partitions.forEach(held::remove);
  }

  private void release() {
    if (held.isEmpty()) {
      return;
    }
    // A rebalance forgets pauses.
    held.keySet().retainAll(consumer.paused());
    List<TopicPartition> free =
        held.entrySet().stream()
            .filter(first -> first.getValue() < barriers.limit(first.getKey()))
            .map(Map.Entry::getKey)
            .collect(Collectors.toList());
    consumer.resume(free);
    handOver(free);
  }

  private ConsumerRecords<K, V> admit(ConsumerRecords<K, V> polled) {
    Map<TopicPartition, Long> limits = new HashMap<>();
    try {
      barriers.polled(polled);
      // Only after the fetch, so that a hold is known before any record that it concerns.
      polled.partitions().forEach(partition -> limits.put(partition, barriers.limit(partition)));
    } catch (RuntimeException e) {
      polled.partitions().forEach(p -> consumer.seek(p, before(polled.records(p).get(0))));
      throw e;
    }
    if (polled.isEmpty()) {
      return polled;
    }
    Map<TopicPartition, List<ConsumerRecord<K, V>>> admitted = new HashMap<>();
    Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>(nextOffsets(polled));
    limits.forEach(
        (partition, limit) -> {
          List<ConsumerRecord<K, V>> records = polled.records(partition);
          int free = records.size();
          while (free > 0 && records.get(free - 1).offset() >= limit) {
            free--;
          }
          if (free < records.size()) {
            hold(partition, records.get(free));
            next.remove(partition);
          }
          if (free > 0) {
            admitted.put(partition, records.subList(0, free));
            barriers.delivered(partition, records.get(free - 1).offset());
          }
          if (free > 0 && free < records.size()) {
            next.put(partition, before(records.get(free)));
          }
        });
    return records(admitted, next);
  }

  private static Map<TopicPartition, OffsetAndMetadata> nextOffsets(ConsumerRecords<?, ?> polled) {
    return HAS_NEXT_OFFSETS ? polled.nextOffsets() : Map.of();
  }

  @SuppressWarnings("deprecation")
  private static <K, V> ConsumerRecords<K, V> records(
      Map<TopicPartition, List<ConsumerRecord<K, V>>> records,
      Map<TopicPartition, OffsetAndMetadata> next) {
    return HAS_NEXT_OFFSETS ? new ConsumerRecords<>(records, next) : new ConsumerRecords<>(records);
  }

  private void hold(TopicPartition partition, ConsumerRecord<K, V> first) {
    consumer.seek(partition, before(first));
    consumer.pause(List.of(partition));
    held.put(partition, first.offset());
  }

  private static OffsetAndMetadata before(ConsumerRecord<?, ?> record) {
    return new OffsetAndMetadata(record.offset());
  }
}
