package io.hexskew.testing;

import static org.awaitility.Awaitility.await;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Live traffic that a test deals out window by window, onto a topic of four partitions. */
public final class Bursts implements AutoCloseable {
  public static final List<Integer> EVEN = List.of(25, 25, 25, 25);
  public static final List<Integer> SKEWED = List.of(0, 0, 0, 100);
  public static final Duration WINDOW = Duration.ofSeconds(2);

  /** The flags under which each burst is one window, with room for a busy machine. */
  public static final List<String> FLAGS = List.of("--window", "2s", "--grace", "4s");

  private final String topic;
  private final KafkaProducer<byte[], byte[]> producer;
  private long window;

  public Bursts(Kafka kafka, String topic) {
    this.topic = topic;
    producer = kafka.producer(Map.of());
    producer.partitionsFor(topic);
  }

  /** Records on each partition, all at one time and keyed by a cell for each partition. */
  public static Stream<ProducerRecord<byte[], byte[]>> records(
      String topic, long time, List<Integer> counts) {
    return IntStream.range(0, counts.size())
        .boxed()
        .flatMap(
            p -> {
              String cell = Cells.hex(Geo.cellAt(30 + p, -97, 7));
              return Stream.generate(() -> Kafka.record(topic, p, time, cell)).limit(counts.get(p));
            });
  }

  /** Sends these counts in a window that has had none, and returns that window's end. */
  public Instant next(List<Integer> counts) {
    await()
        .pollDelay(Duration.ZERO)
        .until(() -> System.currentTimeMillis() / WINDOW.toMillis() > window);
    return more(counts);
  }

  /** Sends these counts now, and returns the end of their window. */
  public Instant more(List<Integer> counts) {
    long now = System.currentTimeMillis();
    window = now / WINDOW.toMillis();
    records(topic, now, counts).map(producer::send).toList().forEach(Kafka::done);
    return Instant.ofEpochMilli((window + 1) * WINDOW.toMillis());
  }

  @Override
  public void close() {
    producer.close();
  }
}
