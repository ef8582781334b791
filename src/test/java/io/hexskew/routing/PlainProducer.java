package io.hexskew.routing;

import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** An application that knows nothing of hexskew. Takes servers, a table, and topic=key pairs. */
public final class PlainProducer {
  private PlainProducer() {}

  public static void main(String[] args) throws Exception {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", args[0],
            "partitioner.class", "io.hexskew.routing.CellPartitioner",
            "hexskew.routing.file", args[1]);
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      for (int i = 2; i < args.length; i++) {
        String[] record = args[i].split("=", 2);
        String key = record[1].isEmpty() ? null : record[1];
        System.out.println(
            producer.send(new ProducerRecord<>(record[0], key, "a")).get().partition());
      }
    }
  }
}
