package io.hexskew.bench;

import io.hexskew.testing.History;
import java.time.Duration;
import java.util.Map;
import java.util.function.IntSupplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A seeded topic of lz4-compressed JSON records, evenly spaced over windows of five minutes. */
record Workload(String name, Shape shape, int cells, int partitions, int windows, long records) {
  static final Duration WINDOW = Duration.ofMinutes(5);
  static final int BATCH_BYTES = 64 << 10;

  /** 10,000 cells on 24 partitions. */
  static Workload of(String name, Shape shape, int windows, long records) {
    return new Workload(name, shape, 10_000, 24, windows, records);
  }

  /** Creates and fills the topic. */
  @SuppressWarnings("FutureReturnValueIgnored") // A lost record shows in every contender's count.
  Topic load(String servers) {
    Topic.create(servers, name, partitions, Map.of(TopicConfig.RETENTION_MS_CONFIG, "-1"));
    Fleet fleet = new Fleet(cells);
    int[] homes = fleet.homes(partitions);
    IntSupplier draws = shape.draws(homes);
    long checksum = 0;
    try (KafkaProducer<byte[], byte[]> producer = producer(servers)) {
      for (long i = 0; i < records; i++) {
        int cell = draws.getAsInt();
        long time = History.minute(0) + i * windows * WINDOW.toMillis() / records;
        producer.send(
            new ProducerRecord<>(
                name, homes[cell], time, fleet.key(cell), fleet.value(cell, time)));
        checksum += Digest.weight(time - time % WINDOW.toMillis(), homes[cell], fleet.cell(cell));
      }
    }
    return new Topic(servers, name, partitions, new Digest(records, checksum));
  }

  private static KafkaProducer<byte[], byte[]> producer(String servers) {
    return new KafkaProducer<>(
        Map.of(
            ProducerConfig.BOOTSTRAP_SERVERS_CONFIG,
            servers,
            ProducerConfig.COMPRESSION_TYPE_CONFIG,
            "lz4",
            ProducerConfig.BATCH_SIZE_CONFIG,
            BATCH_BYTES,
            ProducerConfig.BUFFER_MEMORY_CONFIG,
            256 << 20,
            // Full batches, so that the log does not depend on how fast this machine writes it.
            ProducerConfig.LINGER_MS_CONFIG,
            60_000),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }
}
