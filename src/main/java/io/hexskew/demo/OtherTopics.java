package io.hexskew.demo;

import io.hexskew.model.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** The city's other topics, for {@code why} and {@code scan}. Three of five are skewed. */
final class OtherTopics implements AutoCloseable {
  static final int PARTITIONS = 6;
  static final String ORDERS = "orders";
  static final String PUSH = "push";
  static final String PAYMENTS = "payments";
  static final String BIG_CUSTOMER = "acme";

  private static final Duration HISTORY = Duration.ofMinutes(25);
  private static final long TICK = 250;
  private static final String BODY = "x".repeat(100);

  private final SplittableRandom random = new SplittableRandom(1);
  private final KafkaProducer<@Nullable String, String> producer;
  private final List<Topic> topics =
      List.of(
          new Topic(ORDERS, 5, this::order),
          new Topic("uploads", 1, this::upload),
          new Topic("app-events", 1, this::appEvent),
          new Topic(PAYMENTS, 1, this::ofRider),
          new Topic(PUSH, 1, this::ofRider));
  private long time = System.currentTimeMillis() - HISTORY.toMillis();

  /**
   * @param partition null where the key decides
   */
  private record Message(@Nullable String key, @Nullable Integer partition, String value) {}

  private record Topic(String name, int perTick, Supplier<Message> messages) {}

  private record Order(String orderId, String status) {}

  /** Creates them. */
  OtherTopics(String servers) throws InterruptedException, ExecutionException {
    DemoTopics.ensure(
        servers, topics.stream().map(topic -> DemoTopics.named(topic.name, PARTITIONS)).toList());
    producer =
        new KafkaProducer<>(
            Map.of(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, servers),
            new StringSerializer(),
            new StringSerializer());
  }

  /** Produces what is due by now. The first call produces their history. */
  @SuppressWarnings("FutureReturnValueIgnored") // The broker is in this process, and flush() waits.
  void catchUp() {
    for (; time < System.currentTimeMillis(); time += TICK) {
      for (Topic topic : topics) {
        for (int i = 0; i < topic.perTick; i++) {
          Message message = topic.messages.get();
          producer.send(
              new ProducerRecord<>(
                  topic.name, message.partition, time, message.key, message.value));
        }
      }
    }
    producer.flush();
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  /** One customer has most of them. An order has a few events, within seconds of each other. */
  private Message order() {
    String customer = random.nextInt(10) < 6 ? BIG_CUSTOMER : "firm-" + random.nextInt(300);
    String id = customer + "-" + (time / TICK + random.nextInt(8));
    String status = List.of("placed", "paid", "sent").get(random.nextInt(3));
    return new Message(customer, null, Json.write(new Order(id, status)));
  }

  /** One depot uploads scans, where the others send links. */
  private Message upload() {
    return random.nextInt(20) == 0
        ? new Message("depot-north", null, BODY.repeat(60))
        : new Message("depot-" + random.nextInt(400), null, BODY);
  }

  /** An old client sends no key, and always to the first partition. */
  private Message appEvent() {
    return random.nextBoolean() ? new Message(null, 0, BODY) : ofRider();
  }

  private Message ofRider() {
    return new Message("rider-" + random.nextInt(50_000), null, BODY);
  }
}
