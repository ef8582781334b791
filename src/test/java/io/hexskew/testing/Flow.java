package io.hexskew.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.producer.KafkaProducer;

/** Live traffic for tests: every 20 ms, so many records on each partition. */
public final class Flow implements AutoCloseable {
  /** Short windows, and a grace that a busy machine keeps. */
  public static final List<String> QUICK = List.of("--window", "2s", "--grace", "3s");

  private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
  private final KafkaProducer<byte[], byte[]> producer;
  private final Future<?> ticking;
  private volatile int[] counts;

  public Flow(Kafka kafka, String topic, int... counts) {
    this.counts = counts;
    // A producer that forgets its brokers in an outage blocks in send, where this one buffers.
    producer =
        kafka.producer(Map.of(CommonClientConfigs.METADATA_RECOVERY_STRATEGY_CONFIG, "none"));
    ticking = ticker.scheduleAtFixedRate(() -> tick(topic), 0, 20, TimeUnit.MILLISECONDS);
  }

  public void change(int... next) {
    counts = next;
  }

  @Override
  public void close() {
    assertThat(ticking.isDone() && !ticking.isCancelled()).as("the producer failed").isFalse();
    ticker.shutdown();
    await().atMost(Kafka.PATIENCE).until(ticker::isTerminated);
    producer.close();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Tests compare with what reached the log.
  private void tick(String topic) {
    int[] each = counts;
    long now = System.currentTimeMillis();
    for (int p = 0; p < each.length; p++) {
      for (int i = 0; i < each[p]; i++) {
        producer.send(Kafka.record(topic, p, now, History.key(p)));
      }
    }
  }
}
