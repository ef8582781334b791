package io.hexskew.testing;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A log whose truth is known: when each record arrived, and what its device's clock said. */
public final class Arrivals {
  public static final int PARTITIONS = 12;
  public static final long WINDOW = Duration.ofMinutes(5).toMillis();

  public record Arrival(long time, int partition, long stamp) {}

  private final List<Arrival> arrivals = new ArrayList<>();
  private final long start;
  private final Random random;

  public Arrivals(long start, long seed) {
    this.start = start;
    random = new Random(seed);
  }

  /** A time, in minutes from the start. */
  public long at(double minute) {
    return start + Math.round(minute * 60_000);
  }

  /**
   * A device that reports every so many seconds in the minutes [from, to), with a clock so many
   * minutes fast.
   */
  public Arrivals device(int partition, double from, double to, double seconds, double fast) {
    long period = Math.round(seconds * 1000);
    for (long time = at(from) + random.nextLong(period); time < at(to); time += period) {
      // A record takes up to two seconds to arrive.
      long stamp = Math.max(at(from), time - random.nextInt(2_000));
      arrivals.add(new Arrival(time, partition, stamp + Math.round(fast * 60_000)));
    }
    return this;
  }

  /** One device with a true clock on each partition. */
  public Arrivals even(double from, double to, double seconds) {
    for (int p = 0; p < PARTITIONS; p++) {
      device(p, from, to, seconds, 0);
    }
    return this;
  }

  /** A phone sends so many records at once, of the last so many seconds each by its own clock. */
  public Arrivals upload(int partition, double minute, int records, double seconds, double fast) {
    for (int i = records - 1; i >= 0; i--) {
      arrivals.add(
          new Arrival(at(minute), partition, at(minute + fast) - Math.round(i * seconds * 1000)));
    }
    return this;
  }

  /** Nothing arrives in the minutes [from, to). */
  public Arrivals outage(double from, double to) {
    arrivals.removeIf(arrival -> arrival.time >= at(from) && arrival.time < at(to));
    return this;
  }

  public List<Arrival> inOrder() {
    arrivals.sort(Comparator.comparingLong(Arrival::time));
    return arrivals;
  }

  public long[] stamps(int partition) {
    return inOrder().stream()
        .filter(arrival -> arrival.partition == partition)
        .mapToLong(Arrival::stamp)
        .toArray();
  }

  /** Each window's records by partition, as they arrived. */
  public SortedMap<Long, long[]> truth() {
    SortedMap<Long, long[]> windows = new TreeMap<>();
    arrivals.forEach(
        arrival ->
            windows
                .computeIfAbsent(arrival.time - arrival.time % WINDOW, w -> new long[PARTITIONS])[
                arrival.partition]++);
    return windows;
  }

  public Stream<ProducerRecord<byte[], byte[]>> records(String topic) {
    return inOrder().stream()
        .map(
            arrival ->
                Kafka.record(
                    topic, arrival.partition, arrival.stamp, History.key(arrival.partition)));
  }
}
