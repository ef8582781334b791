package io.hexskew.kafka;

import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * How to reach a cluster: the user's connection and security settings, from which every client is
 * made. It travels inside the job graph, never in Flink's configuration, which the web UI shows.
 */
public final class KafkaAccess implements Serializable {
  private static final long serialVersionUID = 1L;

  /** How long one look-up may take before the cluster counts as unreachable. */
  public static final Duration TIMEOUT = Duration.ofSeconds(12);

  /**
   * Of the settings that only consumers or producers have, those that are the user's to choose. The
   * others are an application's group, offsets, transactions, batching and plug-ins.
   */
  private static final Pattern READING =
      Pattern.compile(
          "isolation\\.level|client\\.rack|check\\.crcs|max\\.poll\\.records|fetch\\.max\\.bytes|max\\.partition\\.fetch\\.bytes");

  /** Settings of every client that are an application's name, reporters and patience. */
  private static final Set<String> NOT_SHARED =
      Set.of(
          CommonClientConfigs.CLIENT_ID_CONFIG,
          CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG,
          CommonClientConfigs.RETRIES_CONFIG,
          CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG,
          CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG);

  /** What makes a backfill fast. The user's file may set other sizes. */
  public static final Map<String, String> READ_TUNING =
      Map.of(
          ConsumerConfig.RECEIVE_BUFFER_CONFIG, "-1",
          ConsumerConfig.FETCH_MAX_BYTES_CONFIG, String.valueOf(16 << 20),
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "100");

  private final HashMap<String, String> settings = new HashMap<>();

  public KafkaAccess(Map<String, String> properties) {
    settings.putAll(properties);
    settings.keySet().removeIf(KafkaAccess::isApplications);
    settings.putIfAbsent(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, "false");
    // Jobs in one JVM number their clients alike, so their JMX beans would collide.
    settings.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
  }

  static boolean isKafkaSetting(String key) {
    return ConsumerConfig.configNames().contains(key)
        || ProducerConfig.configNames().contains(key)
        || AdminClientConfig.configNames().contains(key);
  }

  /** Keys that Kafka does not know stay: a login handler may read them. */
  private static boolean isApplications(String key) {
    boolean ofEveryClient =
        AdminClientConfig.configNames().contains(key) && !NOT_SHARED.contains(key);
    return isKafkaSetting(key) && !ofEveryClient && !READING.matcher(key).matches();
  }

  public String servers() {
    return settings.getOrDefault(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, "");
  }

  /** With this setting too, unless the user's file has it. */
  public KafkaAccess withDefault(String key, Object value) {
    KafkaAccess copy = new KafkaAccess(settings);
    copy.settings.putIfAbsent(key, value.toString());
    return copy;
  }

  public Admin admin() {
    Map<String, Object> config = new HashMap<>(settings);
    config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) TIMEOUT.toMillis());
    config.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, (int) TIMEOUT.toMillis() / 2);
    SaslProviders.replaceOrphans();
    return Admin.create(config);
  }

  /** A consumer outside any group, which creates no topic and never skips offsets by itself. */
  public <K, V> KafkaConsumer<K, V> consumer(
      Deserializer<K> keys, Deserializer<V> values, Map<String, String> overrides) {
    Map<String, Object> config = new HashMap<>(READ_TUNING);
    config.putAll(settings);
    config.putAll(overrides);
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    SaslProviders.replaceOrphans();
    return new KafkaConsumer<>(config, keys, values);
  }

  /** Closes a consumer at once, also on an interrupted thread. */
  public static void close(Consumer<?, ?> consumer) {
    boolean interrupted = Thread.interrupted();
    consumer.close(CloseOptions.timeout(Duration.ZERO));
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  public Properties producerProperties() {
    Properties properties = new Properties();
    properties.putAll(settings);
    return properties;
  }

  /** Names the servers only: the rest may be secret. */
  @Override
  public String toString() {
    return servers();
  }
}
