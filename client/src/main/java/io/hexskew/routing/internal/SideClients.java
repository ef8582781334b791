package io.hexskew.routing.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Clients that connect and log in as the application's own does, and share nothing else. */
public final class SideClients {
  private SideClients() {}

  /** In no group. It starts at the earliest offset, and sees open transactions. */
  public static Consumer<String, byte[]> consumer(Map<String, ?> application, Duration fetchWait) {
    return consumer(application, fetchWait, Map.of());
  }

  static Consumer<String, byte[]> consumer(
      Map<String, ?> application, Duration fetchWait, Map<String, ?> more) {
    Map<String, Object> config = login(application);
    config.putAll(more);
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) fetchWait.toMillis());
    return new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer());
  }

  /** It is not idempotent, since some clusters ask for a further right for that. */
  public static Producer<String, byte[]> producer(
      Map<String, ?> application, Duration timeout, Map<String, ?> more) {
    Map<String, Object> config = login(application);
    int millis = (int) timeout.toMillis();
    config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, false);
    config.put(ProducerConfig.ACKS_CONFIG, "all");
    config.put(ProducerConfig.LINGER_MS_CONFIG, 0);
    config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, millis);
    config.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, millis / 2);
    config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, millis);
    config.putAll(more);
    return new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
  }

  /** The client id, for a client that is to share it. */
  public static Map<String, Object> clientId(Map<String, ?> configs) {
    Object id = configs.get(CommonClientConfigs.CLIENT_ID_CONFIG);
    return id == null ? Map.of() : Map.of(CommonClientConfigs.CLIENT_ID_CONFIG, id);
  }

  /** What all kinds of client take, and what Kafka does not know, as a login module's settings. */
  private static Map<String, Object> login(Map<String, ?> application) {
    Set<String> ofProducers = ProducerConfig.configNames();
    Set<String> ofConsumers = ConsumerConfig.configNames();
    Set<String> common = AdminClientConfig.configNames();
    Map<String, Object> config = new HashMap<>(application);
    config
        .keySet()
        .removeIf(
            key ->
                key.startsWith("hexskew.")
                    || ((ofProducers.contains(key) || ofConsumers.contains(key))
                        && !common.contains(key)));
    config.remove(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG);
    config.remove(CommonClientConfigs.RETRIES_CONFIG);
    config.remove(CommonClientConfigs.CLIENT_ID_CONFIG);
    config.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
    return config;
  }
}
