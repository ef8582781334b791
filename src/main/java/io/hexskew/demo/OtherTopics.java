package io.hexskew.demo;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/**
 * The last minutes of the city's other topics, for {@code scan} to rank. Three of five are skewed.
 */
public final class OtherTopics {
  private static final int PARTITIONS = 6;
  private static final int BYTES = 100;

  private static final Duration SPAN = Duration.ofMinutes(25);
  private static final Duration INTERVAL = Duration.ofMillis(250);

  /**
   * @param partition null where the key decides
   */
  private record Message(@Nullable String key, @Nullable Integer partition, int bytes) {
    static Message keyed(String key) {
      return new Message(key, null, BYTES);
    }
  }

  private record Topic(String name, Function<SplittableRandom, Message> messages) {}

  private static final List<Topic> TOPICS =
      List.of(
          new Topic("invoices", OtherTopics::invoice),
          new Topic("documents", OtherTopics::document),
          new Topic("app-events", OtherTopics::appEvent),
          new Topic("payments", random -> Message.keyed("rider-" + random.nextInt(50_000))),
          new Topic("shifts", random -> Message.keyed("vehicle-" + random.nextInt(2_000))));

  private OtherTopics() {}

  /** Creates and fills them. */
  @SuppressWarnings("FutureReturnValueIgnored") // The broker is in this process, and close() waits.
  public static void produce(String servers) throws InterruptedException, ExecutionException {
    DemoTopics.ensure(
        servers, TOPICS.stream().map(topic -> DemoTopics.named(topic.name, PARTITIONS)).toList());
    SplittableRandom random = new SplittableRandom(1);
    long now = System.currentTimeMillis();
    try (KafkaProducer<@Nullable String, byte[]> producer =
        new KafkaProducer<>(
            Map.of(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, servers),
            new StringSerializer(),
            new ByteArraySerializer())) {
      for (long time = now - SPAN.toMillis(); time < now; time += INTERVAL.toMillis()) {
        for (Topic topic : TOPICS) {
          Message message = topic.messages.apply(random);
          producer.send(
              new ProducerRecord<>(
                  topic.name, message.partition, time, message.key, new byte[message.bytes]));
        }
      }
    }
  }

  /** One customer has most of them. */
  private static Message invoice(SplittableRandom random) {
    return Message.keyed(
        random.nextInt(10) < 6 ? "airport-shuttles" : "firm-" + random.nextInt(300));
  }

  /** One depot uploads scans, where the others send links. */
  private static Message document(SplittableRandom random) {
    return random.nextInt(20) == 0
        ? new Message("depot-north", null, 60 * BYTES)
        : Message.keyed("depot-" + random.nextInt(400));
  }

  /** An old client sends no key, and always to the first partition. */
  private static Message appEvent(SplittableRandom random) {
    return random.nextBoolean()
        ? new Message(null, 0, BYTES)
        : Message.keyed("rider-" + random.nextInt(50_000));
  }
}
