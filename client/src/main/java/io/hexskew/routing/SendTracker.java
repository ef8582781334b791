package io.hexskew.routing;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.jspecify.annotations.Nullable;

/**
 * What one producer's partitioner and interceptor share. The first sees where a record goes, and
 * the second when the broker has answered.
 */
final class SendTracker {
  private static final ConfigDef SETTINGS =
      new ConfigDef()
          .defineInternal(
              ProducerConfig.CLIENT_ID_CONFIG, ConfigDef.Type.STRING, "", Importance.LOW)
          .defineInternal(ProducerConfig.ACKS_CONFIG, ConfigDef.Type.STRING, "all", Importance.LOW)
          .defineInternal(
              ProducerConfig.MAX_BLOCK_MS_CONFIG, ConfigDef.Type.LONG, 60_000, Importance.LOW)
          .defineInternal(
              ProducerConfig.MAX_REQUEST_SIZE_CONFIG, ConfigDef.Type.LONG, 1 << 20, Importance.LOW)
          .defineInternal(
              ProducerConfig.BUFFER_MEMORY_CONFIG, ConfigDef.Type.LONG, 32 << 20, Importance.LOW)
          .defineInternal(ProducerConfig.LINGER_MS_CONFIG, ConfigDef.Type.LONG, 5, Importance.LOW)
          .defineInternal(
              ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, ConfigDef.Type.LONG, 30_000, Importance.LOW)
          .defineInternal(
              ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
              ConfigDef.Type.LONG,
              120_000,
              Importance.LOW);

  /** The least that a producer adds to a record's size: a batch's header, and a record's. */
  private static final int RECORD_OVERHEAD = 61 + 21;

  final String clientId;
  final long maxBlockMillis;

  /** From the choice of a partition until the record is written or has failed. */
  final long longestSendMillis;

  /** The producer refuses a record with more bytes than this in its key, value and headers. */
  final long largestRecord;

  final LongSupplier millis;
  final Follower<TopicSender> topics;

  @SuppressWarnings("ThreadLocalUsage") // A thread may use several producers.
  final ThreadLocal<AtomicReference<SendingThreads.Send>> latestSends =
      ThreadLocal.withInitial(AtomicReference::new);

  private final boolean awaitsBroker;
  private final Set<String> routed;
  private volatile boolean intercepted;

  SendTracker(Map<String, ?> producerConfigs, Follower.Link link, LongSupplier millis) {
    Map<String, Object> settings = SETTINGS.parse(producerConfigs);
    clientId = String.valueOf(settings.get(ProducerConfig.CLIENT_ID_CONFIG));
    awaitsBroker = !"0".equals(settings.get(ProducerConfig.ACKS_CONFIG));
    maxBlockMillis = bounded(settings, ProducerConfig.MAX_BLOCK_MS_CONFIG);
    longestSendMillis =
        maxBlockMillis
            + Math.max(
                bounded(settings, ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG),
                bounded(settings, ProducerConfig.LINGER_MS_CONFIG)
                    + bounded(settings, ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG));
    largestRecord =
        Math.min(
                bounded(settings, ProducerConfig.MAX_REQUEST_SIZE_CONFIG),
                bounded(settings, ProducerConfig.BUFFER_MEMORY_CONFIG))
            - RECORD_OVERHEAD;
    routed = new PluginConfig(producerConfigs).topics;
    this.millis = millis;
    topics = new Follower<>(link, millis, (topic, routes) -> new TopicSender(topic, routes, this));
  }

  void intercept() {
    intercepted = true;
  }

  boolean isIntercepted() {
    return intercepted;
  }

  /** Why this producer cannot acknowledge a switch, or null. */
  @Nullable String problem(String topic) {
    if (!intercepted) {
      return "lacks " + RoutingInterceptor.class.getName() + " in interceptor.classes";
    }
    if (!routed.isEmpty() && !routed.contains(topic)) {
      return "leaves the topic out of " + CellPartitioner.TOPICS;
    }
    return awaitsBroker ? null : "has acks=0, so it never learns that a record was written";
  }

  /** Connect sets some to the largest long, which must not overflow a sum. */
  private static long bounded(Map<String, Object> settings, String name) {
    return Math.min(Integer.MAX_VALUE, (long) requireNonNull(settings.get(name)));
  }
}
