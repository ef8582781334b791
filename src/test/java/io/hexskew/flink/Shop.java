package io.hexskew.flink;

import io.hexskew.testing.Kafka;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;

/** A topic with live traffic and a real consumer, whose pace on the hot partition can be set. */
public final class Shop implements AutoCloseable {
  static final int PARTITIONS = 4;
  public static final int HOT = 2;

  /** One in Austin for each partition. */
  private static final List<String> CELLS =
      List.of("87489e342ffffff", "87489e35affffff", "87489e346ffffff", "87489e35cffffff");

  private static final Duration BEAT = Duration.ofMillis(50);
  private static final long SECOND = 1_000_000_000;

  public final String topic;
  public final String group = Kafka.name("shop");
  private final Kafka kafka;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<CompletableFuture<Void>> work;
  private final CompletableFuture<Void> committed = new CompletableFuture<>();
  private volatile int hotPerBeat = 1;
  private volatile long nanosPerHotRecord;
  private volatile boolean consuming = true;
  private volatile boolean stuck;
  private volatile boolean open = true;

  /**
   * Every partition gets twenty records a second, and the consumer keeps up. Returns once its group
   * has committed.
   */
  public Shop(Kafka kafka) {
    this.kafka = kafka;
    topic = kafka.topic("shop", PARTITIONS);
    work =
        List.of(
            CompletableFuture.runAsync(this::produce, threads),
            CompletableFuture.runAsync(this::consume, threads));
    CompletableFuture.anyOf(committed, work.get(0), work.get(1)).join();
  }

  public void skew() {
    hotPerBeat = 20;
  }

  /** From now on the hot partition gets nothing but these records. */
  void burst(int records) {
    hotPerBeat = 0;
    kafka.produce(
        IntStream.range(0, records)
            .mapToObj(i -> Kafka.record(topic, HOT, System.currentTimeMillis(), CELLS.get(HOT))));
  }

  public void readHotAt(int perSecond) {
    nanosPerHotRecord = SECOND / perSecond;
  }

  /** As on a record that it cannot process, the consumer reads no further on that partition. */
  public void getStuck() {
    stuck = true;
  }

  void stopConsumer() {
    consuming = false;
    work.get(1).join();
  }

  @Override
  public void close() {
    consuming = false;
    open = false;
    threads.shutdown();
    work.forEach(CompletableFuture::join);
  }

  private void produce() {
    try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of())) {
      while (open) {
        IntStream.range(0, PARTITIONS)
            .boxed()
            .flatMap(p -> Collections.nCopies(p == HOT ? hotPerBeat : 1, p).stream())
            .map(
                p ->
                    producer.send(Kafka.record(topic, p, System.currentTimeMillis(), CELLS.get(p))))
            .toList()
            .forEach(Kafka::done);
        LockSupport.parkNanos(BEAT.toNanos());
      }
    }
  }

  private void consume() {
    List<TopicPartition> hot = List.of(new TopicPartition(topic, HOT));
    try (KafkaConsumer<String, String> consumer =
        kafka.consumer(
            Map.of("group.id", group, "enable.auto.commit", false, "max.poll.records", 20))) {
      consumer.subscribe(List.of(topic));
      long busyUntil = System.nanoTime();
      while (consuming) {
        int taken = consumer.poll(BEAT).records(hot.get(0)).size();
        consumer.commitSync();
        if (taken > 0) {
          committed.complete(null);
        }
        // Time lost to a busy machine is made up for, so that the pace is known.
        busyUntil = Math.max(busyUntil, System.nanoTime() - SECOND / 2) + taken * nanosPerHotRecord;
        consumer.resume(consumer.paused());
        if (stuck || busyUntil > System.nanoTime()) {
          consumer.pause(hot);
        }
      }
    }
  }
}
