package io.hexskew.bench;

import io.hexskew.testing.History;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A seeded topic of JSON records, evenly spaced over windows of five minutes. */
record Workload(
    String name,
    Shape shape,
    int cells,
    int partitions,
    int windows,
    long records,
    Batching batching) {
  static final Duration WINDOW = Duration.ofMinutes(5);
  static final int BATCH_BYTES = 64 << 10;

  /** 10,000 cells on 24 partitions. */
  static Workload of(String name, Shape shape, int windows, long records) {
    return new Workload(name, shape, 10_000, 24, windows, records, Batching.USUAL);
  }

  Workload in(Batching other) {
    return new Workload(name, shape, cells, partitions, windows, records, other);
  }

  /** Creates and fills the topic. */
  @SuppressWarnings("FutureReturnValueIgnored") // A lost record shows in every contender's count.
  Topic load(String servers) {
    Topic.create(servers, name, partitions, Map.of(TopicConfig.RETENTION_MS_CONFIG, "-1"));
    Fleet fleet = new Fleet(cells);
    int[] homes = fleet.homes(partitions);
    IntSupplier draws = shape.draws(homes);
    long checksum = 0;
    SplittableRandom padding = new SplittableRandom(3);
    try (KafkaProducer<byte[], byte[]> producer = producer(servers, batching)) {
      for (long i = 0; i < records; i++) {
        int cell = draws.getAsInt();
        long time = History.minute(0) + i * windows * WINDOW.toMillis() / records;
        producer.send(
            new ProducerRecord<>(
                name,
                homes[cell],
                time,
                fleet.key(cell),
                padded(fleet.value(cell, time), padding)));
        checksum += Digest.weight(time - time % WINDOW.toMillis(), homes[cell], fleet.cell(cell));
      }
    }
    return new Topic(servers, name, partitions, new Digest(records, checksum));
  }

  /** Random digits follow the JSON, and compress about as well as a real payload. */
  private byte[] padded(byte[] value, SplittableRandom random) {
    byte[] padded =
        value.length < batching.valueBytes() ? Arrays.copyOf(value, batching.valueBytes()) : value;
    for (int i = value.length; i < padded.length; i++) {
      padded[i] = (byte) (i % 4 == 0 ? '0' + random.nextInt(10) : ' ');
    }
    return padded;
  }

  static KafkaProducer<byte[], byte[]> producer(String servers, Batching batching) {
    return new KafkaProducer<>(
        Map.of(
            ProducerConfig.BOOTSTRAP_SERVERS_CONFIG,
            servers,
            ProducerConfig.COMPRESSION_TYPE_CONFIG,
            batching.compression(),
            ProducerConfig.BATCH_SIZE_CONFIG,
            batching.batchBytes(),
            ProducerConfig.BUFFER_MEMORY_CONFIG,
            256 << 20,
            // Full batches, so that the log does not depend on how fast this machine writes it.
            ProducerConfig.LINGER_MS_CONFIG,
            60_000),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }
}
