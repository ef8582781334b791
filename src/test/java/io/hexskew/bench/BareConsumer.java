package io.hexskew.bench;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** The ceiling: consumers that only poll, and copy neither keys nor values. */
final class BareConsumer implements Contender {
  @Override
  public Callable<Digest> count(Topic topic) {
    List<CompletableFuture<Long>> readers =
        IntStream.range(0, PARALLELISM)
            .mapToObj(
                reader ->
                    CompletableFuture.supplyAsync(
                        () -> poll(topic, reader), task -> new Thread(task).start()))
            .toList();
    long events = readers.stream().mapToLong(CompletableFuture::join).sum();
    return () -> new Digest(events, Digest.UNKNOWN);
  }

  private static long poll(Topic topic, int reader) {
    List<TopicPartition> own =
        IntStream.iterate(reader, p -> p < topic.partitions(), p -> p + PARALLELISM)
            .mapToObj(p -> new TopicPartition(topic.name(), p))
            .toList();
    ByteBufferDeserializer asIs = new ByteBufferDeserializer();
    try (KafkaConsumer<ByteBuffer, ByteBuffer> consumer =
        new KafkaConsumer<>(topic.tuning(), asIs, asIs)) {
      consumer.assign(own);
      consumer.seekToBeginning(own);
      long held = consumer.endOffsets(own).values().stream().mapToLong(end -> end).sum();
      long read = 0;
      while (read < held) {
        read += consumer.poll(Duration.ofMillis(50)).count();
      }
      return read;
    }
  }
}
