package io.hexskew.kafka;

import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.common.Node;

/**
 * Each partition's size on disk, which tells without a fetch where records are large. Brokers
 * answer for all their partitions at once, so an answer is kept for a while. It takes Describe on
 * the cluster, and some services never tell.
 */
public final class LogSizes {
  private static final Duration KEPT = Duration.ofMinutes(10);

  private final KafkaAdmin admin;
  private final Clock clock;
  private Map<String, Map<Integer, Long>> sizes = Map.of();
  private long askAgainAt = Long.MIN_VALUE;

  public LogSizes(KafkaAdmin admin, Clock clock) {
    this.admin = admin;
    this.clock = clock;
  }

  /** In bytes, by partition; empty where that is not known. This call may block. */
  public Map<Integer, Long> of(String topic) {
    if (clock.millis() >= askAgainAt) {
      askAgainAt = clock.millis() + KEPT.toMillis();
      sizes = ask();
    }
    return sizes.getOrDefault(topic, Map.of());
  }

  private Map<String, Map<Integer, Long>> ask() {
    Map<String, Map<Integer, Long>> found = new HashMap<>();
    try {
      List<Integer> brokers =
          admin.get(admin.client().describeCluster().nodes(), "list the brokers").stream()
              .map(Node::id)
              .toList();
      admin
          .get(
              admin.client().describeLogDirs(brokers).allDescriptions(),
              "describe the log directories")
          .values()
          .stream()
          .flatMap(broker -> broker.values().stream())
          .map(LogDirDescription::replicaInfos)
          .forEach(
              replicas ->
                  replicas.forEach(
                      (partition, replica) ->
                          found
                              .computeIfAbsent(partition.topic(), unused -> new HashMap<>())
                              .merge(partition.partition(), replica.size(), Math::max)));
      return found;
    } catch (InputException | FailureException untold) {
      return Map.of();
    }
  }
}
