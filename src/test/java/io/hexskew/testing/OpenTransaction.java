package io.hexskew.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * One record in a transaction that stays open, and so holds a {@code read_committed} reader there.
 */
public final class OpenTransaction implements AutoCloseable {
  private final KafkaProducer<byte[], byte[]> producer;

  public OpenTransaction(Kafka kafka, ProducerRecord<byte[], byte[]> record) {
    producer =
        kafka.producer(
            Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                Kafka.name("open"),
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                600_000));
    producer.initTransactions();
    producer.beginTransaction();
    Kafka.done(producer.send(record));
  }

  /** Flags for a job that reads committed records only, with more client settings. */
  public static List<String> readCommitted(Path folder, String... more) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("committed.properties"),
            "isolation.level=read_committed\n" + String.join("\n", more));
    return List.of("--kafka-config", file.toString());
  }

  /** Commits. */
  @Override
  public void close() {
    producer.commitTransaction();
    producer.close();
  }
}
