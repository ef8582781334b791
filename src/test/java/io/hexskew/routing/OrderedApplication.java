package io.hexskew.routing;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Writes numbered records and reads them back until its input is closed, on any release of
 * kafka-clients. Takes servers, a topic, the routing topic, a group, and a topic of four partitions
 * for records without a key.
 */
public final class OrderedApplication {
  private OrderedApplication() {}

  @SuppressWarnings("FutureReturnValueIgnored") // A lost record keeps the process from ending.
  public static void main(String[] args) throws Exception {
    String group = args[3];
    Properties settings = new Properties();
    settings.put("bootstrap.servers", args[0]);
    settings.put("partitioner.class", "io.hexskew.routing.CellPartitioner");
    settings.put("interceptor.classes", "io.hexskew.routing.RoutingInterceptor");
    settings.put("hexskew.routing.follow", args[2]);
    settings.put("linger.ms", "500");
    settings.put("group.id", group);
    settings.put("auto.offset.reset", "earliest");
    settings.put("key.deserializer", StringDeserializer.class.getName());
    settings.put("value.deserializer", StringDeserializer.class.getName());
    FutureTask<Integer> closed = new FutureTask<>(System.in::read);
    Thread input = new Thread(closed);
    input.setDaemon(true);
    input.start();
    Properties consuming = (Properties) settings.clone();
    consuming.remove("interceptor.classes");
    try (KafkaProducer<String, String> producer =
            new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        Consumer<String, String> consumer = OrderedConsumer.create(consuming)) {
      int[] keyless = new int[4];
      for (int i = 0; i < 40; i++) {
        keyless[
            producer.send(new ProducerRecord<>(args[4], "x".repeat(20_000))).get().partition()]++;
      }
      System.out.println("without a key " + Arrays.toString(keyless));

      consumer.subscribe(List.of(args[1]));
      Map<String, Long> latest = new HashMap<>();
      Set<Integer> partitionsOfMoved = new HashSet<>();
      long sent = 0;
      long read = 0;
      long overtaken = 0;
      for (long time = System.currentTimeMillis() - 15_000; !closed.isDone() || read < sent; ) {
        for (; !closed.isDone() && time < System.currentTimeMillis(); time += 5, sent++) {
          producer.send(
              new ProducerRecord<>(args[1], null, time, "key-" + sent % 20, group + " " + sent));
        }
        for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) {
          if (record.value().startsWith(group + " ")) {
            long number = Long.parseLong(record.value().substring(group.length() + 1));
            overtaken += latest.merge(record.key(), number, Math::max) > number ? 1 : 0;
            if (record.key().equals("key-0")) {
              partitionsOfMoved.add(record.partition());
            }
            if (++read == 3_000) {
              System.out.println("running");
            }
          }
        }
      }
      System.out.println(
          overtaken + " out of order, on " + partitionsOfMoved.size() + " partitions");
    }
  }
}
