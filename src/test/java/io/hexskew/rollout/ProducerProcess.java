package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.routing.CellPartitioner;
import io.hexskew.routing.RoutingInterceptor;
import io.hexskew.testing.KeyOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A producer that lingers for a second, in a process of its own, so that it can be paused. */
public final class ProducerProcess {
  static final int ID = 9;

  private ProducerProcess() {}

  /**
   * Takes the brokers, the topic, the routing topic, a file whose creation ends it, and its keys.
   * Prints the key of each record that was written.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback prints.
  public static void main(String[] args) throws InterruptedException {
    Map<String, Object> settings =
        Map.ofEntries(
            Map.entry("bootstrap.servers", args[0]),
            Map.entry("linger.ms", 1_000),
            Map.entry("partitioner.class", CellPartitioner.class),
            Map.entry("interceptor.classes", RoutingInterceptor.class.getName()),
            Map.entry(CellPartitioner.FOLLOW, args[2]));
    KeyOrder order = new KeyOrder();
    try (KafkaProducer<byte[], byte[]> producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (; !Files.exists(Path.of(args[3])); Thread.sleep(100)) {
        for (String key : List.of(args).subList(4, args.length)) {
          producer.send(
              new ProducerRecord<>(
                  args[1], key.getBytes(UTF_8), order.next(ID, key).getBytes(UTF_8)),
              (written, failure) -> System.out.println(failure == null ? key : failure));
        }
      }
    }
  }
}
