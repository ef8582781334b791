package io.hexskew.kafka;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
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
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * How to reach a cluster: the user's connection and security settings, from which every client is
 * made. It travels inside the job graph, never in Flink's configuration, which the web UI shows.
 */
public final class KafkaAccess implements Serializable {
  private static final long serialVersionUID = 1L;

  /** How long a call may take before the cluster counts as unreachable, unless the user says. */
  public static final Duration TIMEOUT = Duration.ofSeconds(12);

  /** The same for a look-up by timestamp, which may have to fetch from tiered storage. */
  private static final Duration LOOK_UP_TIMEOUT = Duration.ofMinutes(2);

  /** Brokers before 3.8 give up a read from remote storage after {@code fetch.max.wait.ms}. */
  public static final Duration REMOTE_FETCH_WAIT = Duration.ofSeconds(3);

  /**
   * The one name of all clients, so that one quota covers them, unless the user's file has another.
   */
  public static final String CLIENT_ID = "hexskew";

  /** The most that a default broker allows. */
  public static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

  /**
   * Of the settings that only consumers or producers have, those that are the user's to choose. The
   * others are an application's group, offsets, transactions, batching and plug-ins.
   */
  private static final Pattern READING =
      Pattern.compile(
          "isolation\\.level|client\\.rack|check\\.crcs|max\\.poll\\.records|fetch\\.max\\.(bytes|wait\\.ms)|max\\.partition\\.fetch\\.bytes");

  /** Settings of every client that are an application's reporters and retries. */
  private static final Set<String> NOT_SHARED =
      Set.of(
          CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, CommonClientConfigs.RETRIES_CONFIG);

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
    settings.putIfAbsent(CommonClientConfigs.CLIENT_ID_CONFIG, CLIENT_ID);
    settings.putIfAbsent(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, "false");
    // Clients share their id, so their JMX beans would collide.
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

  /** How long a call may take, with its retries. */
  public Duration timeout() {
    return timeout(TIMEOUT);
  }

  Duration lookUpTimeout() {
    return timeout(LOOK_UP_TIMEOUT);
  }

  public Admin admin() {
    return Admin.create(adminConfig(timeout()));
  }

  /** For look-ups by timestamp. They come in bursts, so its connections are not kept for long. */
  Admin lookUpAdmin() {
    Map<String, Object> config = adminConfig(lookUpTimeout());
    config.putIfAbsent(AdminClientConfig.CONNECTIONS_MAX_IDLE_MS_CONFIG, TIMEOUT.toMillis());
    return Admin.create(config);
  }

  private Map<String, Object> adminConfig(Duration timeout) {
    Map<String, Object> config = new HashMap<>(settings);
    int whole = (int) timeout.toMillis();
    config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, whole);
    config.put(
        AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG,
        Math.min(whole, millis(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, whole / 2)));
    prepareProcess();
    return config;
  }

  private Duration timeout(Duration usual) {
    int request = millis(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, 0);
    return Duration.ofMillis(
        millis(
            CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG,
            Math.max(request, (int) usual.toMillis())));
  }

  private int millis(String key, int otherwise) {
    String value = settings.get(key);
    return value == null ? otherwise : (int) ConfigDef.parseType(key, value, ConfigDef.Type.INT);
  }

  /** Readies what a login needs of the whole JVM. */
  private void prepareProcess() {
    if (settings
        .getOrDefault(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, "")
        .toUpperCase(Locale.ROOT)
        .contains("SASL")) {
      SaslProviders.register();
      OAuthAllowLists.admit(settings);
    }
  }

  /** A consumer outside any group, which creates no topic and never skips offsets by itself. */
  public <K, V> KafkaConsumer<K, V> consumer(
      Deserializer<K> keys, Deserializer<V> values, Map<String, String> overrides) {
    Map<String, Object> config = new HashMap<>(READ_TUNING);
    config.putAll(settings);
    config.putAll(overrides);
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    prepareProcess();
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

  /**
   * For a producer that may repeat a record, but loses and reorders none. It is not idempotent, as
   * that takes a right of its own on some brokers, whose lack shows only at the first send.
   */
  public Properties producerProperties() {
    Properties properties = new Properties();
    properties.putAll(settings);
    properties.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "false");
    properties.put(ProducerConfig.ACKS_CONFIG, "all");
    properties.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, "1");
    return properties;
  }

  /** For a producer with transactions, but for its id. */
  public Properties transactionalProperties() {
    Properties properties = new Properties();
    properties.putAll(settings);
    properties.put(
        ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, String.valueOf(TRANSACTION_TIMEOUT.toMillis()));
    return properties;
  }

  /** Flink's Kafka sink makes its own clients, and has no hook that runs before all of them. */
  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    prepareProcess();
  }

  /** Names the servers only: the rest may be secret. */
  @Override
  public String toString() {
    return servers();
  }
}
