package io.hexskew.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Seeded traffic in [from, to), keyed by 500 tenants of equal size and placed by murmur2. */
public record Tenants(String topic, Instant from, Instant to, int records) {
  private static final int TENANTS = 500;

  public Stream<ProducerRecord<byte[], byte[]>> calm() {
    return with("none", 0, 0);
  }

  /** One more key takes that share of the records, with values of that size. */
  public Stream<ProducerRecord<byte[], byte[]>> with(String key, double share, int valueBytes) {
    SplittableRandom random = new SplittableRandom(topic.hashCode());
    long span = Duration.between(from, to).toMillis();
    return IntStream.range(0, records)
        .mapToObj(
            i -> {
              boolean own = random.nextDouble() < share;
              return new ProducerRecord<>(
                  topic,
                  null,
                  from.toEpochMilli() + i * span / records,
                  (own ? key : "tenant-" + random.nextInt(TENANTS)).getBytes(UTF_8),
                  new byte[own ? valueBytes : 50]);
            });
  }
}
