package io.hexskew.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Live traffic for tests: every 20 ms, so many records on each partition. */
public final class Flow implements AutoCloseable {
  /** Short windows, and a grace that a busy machine keeps. */
  public static final List<String> QUICK = List.of("--window", "2s", "--grace", "3s");

  private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
  private final KafkaProducer<byte[], byte[]> producer;
  private final Future<?> ticking;
  private final AtomicReference<int[]> counts;

  public Flow(Kafka kafka, String topic, int... counts) {
    this(kafka, new AtomicReference<>(counts), topic);
  }

  /** Sends the records that are made for each moment instead. */
  public Flow(Kafka kafka, LongFunction<Stream<ProducerRecord<byte[], byte[]>>> records) {
    this(kafka, new AtomicReference<>(), records);
  }

  private Flow(Kafka kafka, AtomicReference<int[]> counts, String topic) {
    this(kafka, counts, now -> onEachPartition(topic, counts.get(), now));
  }

  private Flow(
      Kafka kafka,
      AtomicReference<int[]> counts,
      LongFunction<Stream<ProducerRecord<byte[], byte[]>>> records) {
    this.counts = counts;
    // A producer that forgets its brokers in an outage blocks in send, where this one buffers.
    producer =
        kafka.producer(Map.of(CommonClientConfigs.METADATA_RECOVERY_STRATEGY_CONFIG, "none"));
    ticking = ticker.scheduleAtFixedRate(() -> tick(records), 0, 20, TimeUnit.MILLISECONDS);
  }

  public void change(int... next) {
    counts.set(next);
  }

  @Override
  public void close() {
    assertThat(ticking.isDone() && !ticking.isCancelled()).as("the producer failed").isFalse();
    ticker.shutdown();
    await().atMost(Kafka.PATIENCE).until(ticker::isTerminated);
    producer.close();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Tests compare with what reached the log.
  private void tick(LongFunction<Stream<ProducerRecord<byte[], byte[]>>> records) {
    records.apply(System.currentTimeMillis()).forEachOrdered(record -> producer.send(record));
  }

  private static Stream<ProducerRecord<byte[], byte[]>> onEachPartition(
      String topic, int[] counts, long now) {
    return IntStream.range(0, counts.length)
        .boxed()
        .flatMap(
            p ->
                Collections.nCopies(counts[p], Kafka.record(topic, p, now, History.key(p)))
                    .stream());
  }
}
