package io.hexskew.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;

/**
 * Cuts look-ups by timestamp into requests that a broker with tiered storage can take. There each
 * partition's look-up goes to a pool of 10 threads with a queue of 100, which consumers' remote
 * reads share. An admin client has one request under way at a broker, so the size of a request
 * bounds the look-ups in flight. Any thread may call.
 */
final class TimestampLookUps {
  static final int IN_FLIGHT = 10;

  /** A topic's setting is asked for again after this long, and that of a deleted one forgotten. */
  private static final long KEPT = Duration.ofMinutes(10).toNanos();

  private final KafkaAdmin admin;
  private final Map<String, CompletableFuture<Boolean>> tiered = new HashMap<>();
  private long since = System.nanoTime();

  TimestampLookUps(KafkaAdmin admin) {
    this.admin = admin;
  }

  /** Whether each topic has remote storage. An answer fails where the brokers do not tell. */
  synchronized Map<String, CompletableFuture<Boolean>> tiered(Collection<String> topics) {
    if (System.nanoTime() - since > KEPT) {
      since = System.nanoTime();
      tiered.clear();
    }
    List<String> unknown = topics.stream().filter(topic -> !tiered.containsKey(topic)).toList();
    if (!unknown.isEmpty()) {
      admin
          .settings(unknown)
          .forEach(
              (topic, config) -> tiered.put(topic, config.thenApply(TimestampLookUps::isTiered)));
    }
    return topics.stream()
        .collect(Collectors.toMap(topic -> topic, topic -> requireNonNull(tiered.get(topic))));
  }

  /** A topic whose settings are unknown is taken to be tiered. */
  CompletableFuture<List<Map<TopicPartition, OffsetSpec>>> requests(
      Map<TopicPartition, OffsetSpec> wanted) {
    if (wanted.size() <= IN_FLIGHT) {
      return CompletableFuture.completedFuture(List.of(wanted));
    }
    Map<String, CompletableFuture<Boolean>> bounded =
        new HashMap<>(
            tiered(wanted.keySet().stream().map(TopicPartition::topic).distinct().toList()));
    bounded.replaceAll((topic, answer) -> answer.exceptionally(untold -> true));
    return CompletableFuture.allOf(bounded.values().toArray(CompletableFuture<?>[]::new))
        .thenApply(known -> cut(wanted, topic -> requireNonNull(bounded.get(topic)).join()));
  }

  private static List<Map<TopicPartition, OffsetSpec>> cut(
      Map<TopicPartition, OffsetSpec> wanted, Predicate<String> isBounded) {
    Map<TopicPartition, OffsetSpec> local = new HashMap<>();
    List<Map<TopicPartition, OffsetSpec>> requests = new ArrayList<>(List.of(local));
    int remote = 0;
    for (TopicPartition partition :
        wanted.keySet().stream().sorted(Comparator.comparing(TopicPartition::topic)).toList()) {
      Map<TopicPartition, OffsetSpec> request = local;
      if (isBounded.test(partition.topic())) {
        if (remote++ % IN_FLIGHT == 0) {
          requests.add(new HashMap<>());
        }
        request = requests.get(requests.size() - 1);
      }
      request.put(partition, requireNonNull(wanted.get(partition)));
    }
    return requests;
  }

  private static boolean isTiered(Config config) {
    ConfigEntry setting = config.get(TopicConfig.REMOTE_LOG_STORAGE_ENABLE_CONFIG);
    return setting != null && Boolean.parseBoolean(setting.value());
  }
}
