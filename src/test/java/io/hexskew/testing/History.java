package io.hexskew.testing;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Past traffic for tests, in windows of a minute. */
public final class History {
  public static final Instant START = Instant.parse("2024-05-01T08:00:00Z");
  public static final List<String> MINUTES = List.of("--window", "1m");

  private History() {}

  /** The start of a minute, in epoch milliseconds. */
  public static long minute(int number) {
    return START.toEpochMilli() + number * 60_000L;
  }

  /** A different resolution 8 cell for each number up to 10,000. */
  public static long cell(int number) {
    return Geo.cellAt(30 + (number % 100) * 0.02, -97 + Math.floorDiv(number, 100) * 0.02, 8);
  }

  public static String key(int number) {
    return Cells.hex(cell(number));
  }

  /** In each minute of [from, to), so many records on each partition, in order of time. */
  public static Stream<ProducerRecord<byte[], byte[]>> minutes(
      String topic, int from, int to, int... counts) {
    return IntStream.range(from, to)
        .boxed()
        .flatMap(
            m ->
                IntStream.range(0, counts.length)
                    .boxed()
                    .flatMap(
                        p ->
                            IntStream.range(0, counts[p])
                                .mapToObj(
                                    i ->
                                        Kafka.record(
                                            topic,
                                            p,
                                            minute(m) + i * 60_000L / counts[p],
                                            key(p)))));
  }

  /** In each minute of [from, to), one record of each of so many cells, placed by murmur2. */
  public static Stream<ProducerRecord<byte[], byte[]>> hashed(
      String topic, int from, int to, int cells) {
    return IntStream.range(from, to)
        .boxed()
        .flatMap(
            m ->
                IntStream.range(0, cells)
                    .mapToObj(
                        i -> Kafka.record(topic, null, minute(m) + i * 60_000L / cells, key(i))));
  }
}
