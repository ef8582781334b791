package io.hexskew.routing;

import io.hexskew.routing.internal.SideClients;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Makes consumers that keep each key's records in order while a rollout moves keys between
 * partitions. Use {@code create} in place of {@code new KafkaConsumer<>}, with {@link
 * CellPartitioner#FOLLOW} among the settings. The group must commit to Kafka what it has processed.
 */
public final class OrderedConsumer {
  private OrderedConsumer() {}

  public static <K, V> Consumer<K, V> create(Properties properties) {
    Map<String, Object> configs = new HashMap<>();
    properties.stringPropertyNames().forEach(key -> configs.put(key, properties.getProperty(key)));
    properties.forEach((key, value) -> configs.put(key.toString(), value));
    return create(configs, null, null);
  }

  /** A deserializer that is null is taken from the settings. */
  public static <K, V> Consumer<K, V> create(
      Map<String, ?> configs, @Nullable Deserializer<K> keys, @Nullable Deserializer<V> values) {
    PluginConfig config = new PluginConfig(configs);
    if (config.follow == null || configs.get(ConsumerConfig.GROUP_ID_CONFIG) == null) {
      throw new ConfigException(
          "An OrderedConsumer needs " + CellPartitioner.FOLLOW + " and a group.id.");
    }
    Map<String, Object> settings = new HashMap<>(configs);
    KafkaLink link = new KafkaLink(settings, config.follow);
    link.open(config.timeout, false);
    Consumer<K, V> consumer;
    try {
      consumer = new KafkaConsumer<>(settings, keys, values);
    } catch (RuntimeException e) {
      link.close();
      throw e;
    }
    Follower<GroupMember> follower = follower(settings, link, KafkaLink.MILLIS);
    link.drive(follower);
    OffsetClient side = new OffsetClient(settings);
    Runnable close =
        () -> {
          try (link) {
            side.close();
          }
        };
    return wrap(consumer, settings, follower, side, close, KafkaLink.MILLIS);
  }

  static Follower<GroupMember> follower(
      Map<String, ?> configs, Follower.Link link, LongSupplier millis) {
    String group = group(configs);
    String id = Objects.toString(configs.get(ConsumerConfig.CLIENT_ID_CONFIG), "consumer-" + group);
    return new Follower<>(
        link, millis, (topic, routes) -> new GroupMember(topic, id, group, routes, millis));
  }

  /** A proxy, because every release of kafka-clients has other methods in this interface. */
  @SuppressWarnings("unchecked")
  static <K, V> Consumer<K, V> wrap(
      Consumer<K, V> consumer,
      Map<String, ?> configs,
      Follower<GroupMember> follower,
      Supplier<Consumer<?, ?>> side,
      Runnable close,
      LongSupplier millis) {
    boolean autoCommit =
        Boolean.parseBoolean(
            Objects.toString(configs.get(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG), "true").trim());
    BarrierTracker barriers =
        new BarrierTracker(consumer, follower, side, group(configs), autoCommit, millis);
    return (Consumer<K, V>)
        Proxy.newProxyInstance(
            Consumer.class.getClassLoader(),
            new Class<?>[] {Consumer.class},
            new HoldingPoller<>(consumer, barriers, close));
  }

  private static String group(Map<String, ?> configs) {
    return String.valueOf(configs.get(ConsumerConfig.GROUP_ID_CONFIG)).trim();
  }

  /** Connects when it is first needed, which for most consumers is never. */
  private static final class OffsetClient implements Supplier<Consumer<?, ?>> {
    private final Map<String, ?> configs;
    private @Nullable Consumer<?, ?> consumer;

    OffsetClient(Map<String, ?> configs) {
      this.configs = configs;
    }

    @Override
    public Consumer<?, ?> get() {
      if (consumer == null) {
        consumer = SideClients.consumer(configs, Duration.ZERO);
      }
      return consumer;
    }

    void close() {
      if (consumer != null) {
        consumer.close();
      }
    }
  }
}
