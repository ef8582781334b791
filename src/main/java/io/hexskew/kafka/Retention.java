package io.hexskew.kafka;

import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.common.config.TopicConfig;

/**
 * What makes the broker remove a topic's records.
 *
 * @param millis negative where age never does
 * @param bytes of one partition; negative where size never does
 */
public record Retention(long millis, long bytes, boolean compacted) {

  static Retention of(Config config) {
    String policy = config.get(TopicConfig.CLEANUP_POLICY_CONFIG).value();
    boolean compacted = policy.contains(TopicConfig.CLEANUP_POLICY_COMPACT);
    if (!policy.contains(TopicConfig.CLEANUP_POLICY_DELETE)) {
      return new Retention(-1, -1, compacted);
    }
    return new Retention(
        Long.parseLong(config.get(TopicConfig.RETENTION_MS_CONFIG).value()),
        Long.parseLong(config.get(TopicConfig.RETENTION_BYTES_CONFIG).value()),
        compacted);
  }
}
