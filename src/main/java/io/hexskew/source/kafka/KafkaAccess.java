package io.hexskew.source.kafka;

import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * How to reach a cluster: the user's connection and security settings, from which every client is
 * made. It travels inside the job graph, never in Flink's configuration, which the web UI shows.
 */
public final class KafkaAccess implements Serializable {
  private static final long serialVersionUID = 1L;

  /** How long one look-up may take before the cluster counts as unreachable. */
  public static final Duration TIMEOUT = Duration.ofSeconds(12);

  /** An application's identity, offsets and transactions must not become ours. */
  private static final Pattern IGNORED =
      Pattern.compile(
          "(group|transaction|transactional|auto\\.commit|interceptor|partitioner|key|value)\\..*"
              + "|enable\\.auto\\.commit|auto\\.offset\\.reset|client\\.id|acks|retries|enable\\.idempotence");

  /** What makes a backfill fast. The user's file may say otherwise. */
  public static final Map<String, String> READ_TUNING =
      Map.of(
          ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "5000",
          ConsumerConfig.RECEIVE_BUFFER_CONFIG, "-1",
          ConsumerConfig.FETCH_MAX_BYTES_CONFIG, String.valueOf(16 << 20),
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "100");

  private final HashMap<String, String> settings = new HashMap<>();

  public KafkaAccess(Map<String, String> properties) {
    settings.putAll(properties);
    settings.keySet().removeIf(key -> IGNORED.matcher(key).matches());
    settings.putIfAbsent(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, "false");
  }

  public String servers() {
    return settings.getOrDefault(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, "");
  }

  public Admin admin() {
    Map<String, Object> config = new HashMap<>(settings);
    config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) TIMEOUT.toMillis());
    config.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, (int) TIMEOUT.toMillis() / 2);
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
    return new KafkaConsumer<>(config, keys, values);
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
