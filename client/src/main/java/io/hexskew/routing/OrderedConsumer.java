package io.hexskew.routing;

import io.hexskew.routing.internal.RoutingLog;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Makes consumers that keep each key's records in order while a rollout moves keys between
 * partitions. Use {@code create} in place of {@code new KafkaConsumer<>}, with {@link
 * CellPartitioner#FOLLOW} among the settings. The group must commit to Kafka what it has processed.
 */
public final class OrderedConsumer {
  /** Ends the {@code client.id}, which is how a rollout knows that a member keeps order. */
  public static final String CLIENT_ID_SUFFIX = "-hexskew-ordered";

  /** A consumer learns of a barrier within this time, so keys may move only after it. */
  public static final Duration REFRESH = Duration.ofMillis(500);

  private static final AtomicInteger UNNAMED = new AtomicInteger();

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
    PluginConfig config = PluginConfig.of(configs);
    Object group = configs.get(ConsumerConfig.GROUP_ID_CONFIG);
    if (config.follow() == null || group == null) {
      throw new ConfigException(
          "An OrderedConsumer needs " + CellPartitioner.FOLLOW + " and a group.id.");
    }
    Map<String, Object> marked = new HashMap<>(configs);
    String named = Objects.toString(configs.get(ConsumerConfig.CLIENT_ID_CONFIG), "");
    String id = named.isEmpty() ? "consumer-" + group + "-" + UNNAMED.incrementAndGet() : named;
    marked.put(
        ConsumerConfig.CLIENT_ID_CONFIG,
        id.endsWith(CLIENT_ID_SUFFIX) ? id : id + CLIENT_ID_SUFFIX);
    // No fetch may linger: the look-ups that follow it on the connection would wait too.
    Consumer<String, byte[]> side = RoutingLog.consumerLike(configs, Duration.ZERO);
    RoutingLog log = new RoutingLog(side, config.follow(), (key, note) -> {});
    log.start(config.timeout());
    try {
      return wrap(
          new KafkaConsumer<>(marked, keys, values),
          log,
          side,
          () -> System.nanoTime() / 1_000_000);
    } catch (RuntimeException e) {
      log.close();
      throw e;
    }
  }

  /** A proxy, because every release of kafka-clients has other methods in this interface. */
  @SuppressWarnings("unchecked")
  static <K, V> Consumer<K, V> wrap(
      Consumer<K, V> consumer, RoutingLog log, Consumer<?, ?> side, LongSupplier millis) {
    HoldingPoller<K, V> poller =
        new HoldingPoller<>(consumer, new BarrierTracker(consumer, log, side, millis));
    return (Consumer<K, V>)
        Proxy.newProxyInstance(
            Consumer.class.getClassLoader(),
            new Class<?>[] {Consumer.class},
            (proxy, method, args) ->
                switch (method.getName()) {
                  case "poll" ->
                      poller.poll(
                          args[0] instanceof Long timeout
                              ? Duration.ofMillis(timeout)
                              : (Duration) args[0]);
                  case "paused" -> poller.pausedByApplication();
                  case "pause", "resume" -> {
                    poller.handOver((Collection<TopicPartition>) args[0]);
                    yield call(consumer, method, args);
                  }
                  case "close" -> {
                    try (log) {
                      yield call(consumer, method, args);
                    }
                  }
                  case "equals" -> proxy == args[0];
                  default -> call(consumer, method, args);
                });
  }

  private static @Nullable Object call(Object target, Method method, Object[] args)
      throws Throwable {
    try {
      return method.invoke(target, args);
    } catch (InvocationTargetException e) {
      throw Objects.requireNonNullElse(e.getCause(), e);
    }
  }
}
