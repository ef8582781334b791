package io.hexskew.kafka;

import io.hexskew.model.FailureException;
import java.util.Optional;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.TopicConfig;

/**
 * What makes the broker remove a topic's records.
 *
 * @param millis negative where age never does
 * @param bytes of one partition; negative where size never does
 */
public record Retention(long millis, long bytes, boolean compacted) {

  /** Where the brokers leave a limit out, age is taken to remove nothing, and size anything. */
  static Retention of(Config config) {
    String policy =
        value(config, TopicConfig.CLEANUP_POLICY_CONFIG)
            .orElseThrow(
                () -> new FailureException("The brokers do not tell the topic's cleanup.policy."));
    boolean compacted = policy.contains(TopicConfig.CLEANUP_POLICY_COMPACT);
    if (!policy.contains(TopicConfig.CLEANUP_POLICY_DELETE)) {
      return new Retention(-1, -1, compacted);
    }
    return new Retention(
        value(config, TopicConfig.RETENTION_MS_CONFIG).map(Long::valueOf).orElse(-1L),
        value(config, TopicConfig.RETENTION_BYTES_CONFIG).map(Long::valueOf).orElse(0L),
        compacted);
  }

  private static Optional<String> value(Config config, String name) {
    return Optional.ofNullable(config.get(name)).map(ConfigEntry::value);
  }
}
