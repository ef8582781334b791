package io.hexskew.kafka.lag;

import static java.util.Objects.requireNonNull;

import io.hexskew.kafka.KafkaErrors;
import io.hexskew.kafka.Offsets;
import io.hexskew.key.Stamp;
import io.hexskew.lag.LagSample;
import io.hexskew.lag.Stamps;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/**
 * Asks Kafka for a {@link LagSample}. Its calls block, and need only Describe and DescribeConfigs.
 */
public final class LagReader implements Stamps {
  private static final long SETTINGS_FRESH_FOR = 60_000;

  private final Admin admin;
  private final LagSpec spec;
  private final Clock clock;
  private final Consumer<String> problems;
  private LagSample.@Nullable Retention retention;
  private long retentionDue;

  /** {@code problems} hears of each failure that leaves only a part of a sample unknown. */
  public LagReader(Admin admin, LagSpec spec, Clock clock, Consumer<String> problems) {
    this.admin = admin;
    this.spec = spec;
    this.clock = clock;
    this.problems = problems;
  }

  /** Throws where the topic itself cannot be read. */
  public LagSample sample() {
    String topic = spec.topic();
    TopicDescription described =
        get(
            requireNonNull(admin.describeTopics(List.of(topic)).topicNameValues().get(topic)),
            "describe topic " + topic);
    int partitions = described.partitions().size();
    LagSample.Retention limits = retention();
    // Commits come before ends, or one that lands in between would be ahead of its log.
    Map<String, Map<Integer, Long>> commits = commits(partitions);
    long time = clock.millis();
    return new LagSample(time, described.topicId().toString(), logs(partitions), commits, limits);
  }

  /** Each group's commits by partition. It makes no difference whether the group has members. */
  public Map<String, Map<Integer, Long>> commits(int partitions) {
    List<TopicPartition> all = IntStream.range(0, partitions).mapToObj(this::partition).toList();
    Map<String, Future<Map<TopicPartition, OffsetAndMetadata>>> asked = new TreeMap<>();
    for (String group : spec.rule().groups()) {
      // One request each, so that a group which is refused takes no other with it.
      ListConsumerGroupOffsetsSpec wanted = new ListConsumerGroupOffsetsSpec().topicPartitions(all);
      asked.put(
          group,
          admin.listConsumerGroupOffsets(Map.of(group, wanted)).partitionsToOffsetAndMetadata());
    }
    Map<String, Map<Integer, Long>> commits = new HashMap<>();
    asked.forEach(
        (group, answer) ->
            attempt(answer, "read the offsets of group " + group)
                .ifPresent(offsets -> commits.put(group, byPartition(offsets))));
    return commits;
  }

  @Override
  public Map<Integer, Stamp> firstSince(Map<Integer, Long> times) {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    times.forEach((p, time) -> wanted.put(partition(p), OffsetSpec.forTimestamp(time)));
    Map<Integer, Stamp> stamps = new HashMap<>();
    attempt(admin.listOffsets(wanted).all(), "look up timestamps in topic " + spec.topic())
        .orElse(Map.of())
        .forEach(
            (p, first) ->
                stamps.put(
                    p.partition(),
                    first.offset() < 0 ? NONE : new Stamp(first.offset(), first.timestamp())));
    return stamps;
  }

  private List<LagSample.Log> logs(int partitions) {
    List<Integer> all = IntStream.range(0, partitions).boxed().toList();
    Offsets offsets = new Offsets(admin, spec.access(), spec.topic());
    // In this order, a stable offset short of the end proves an open transaction.
    Map<Integer, Long> ends = offsets.latest(all);
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    all.forEach(p -> latest.put(partition(p), OffsetSpec.latest()));
    ListOffsetsResult stables =
        admin.listOffsets(latest, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
    Map<Integer, Long> starts = offsets.earliest(all);
    List<LagSample.Log> logs = new ArrayList<>();
    for (int p : all) {
      long end = requireNonNull(ends.get(p));
      long start = requireNonNull(starts.get(p));
      long stable =
          get(stables.partitionResult(partition(p)), "look up the offsets of topic " + spec.topic())
              .offset();
      logs.add(new LagSample.Log(Math.min(start, end), Math.min(stable, end), end));
    }
    return logs;
  }

  private LagSample.@Nullable Retention retention() {
    if (clock.millis() >= retentionDue) {
      ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, spec.topic());
      retention =
          attempt(
                  requireNonNull(admin.describeConfigs(List.of(topic)).values().get(topic)),
                  "read the settings of topic " + spec.topic())
              .map(LagReader::limits)
              .orElse(null);
      retentionDue = clock.millis() + Math.min(SETTINGS_FRESH_FOR, spec.rule().windows().size());
    }
    return retention;
  }

  private static LagSample.Retention limits(Config config) {
    String policy = config.get(TopicConfig.CLEANUP_POLICY_CONFIG).value();
    if (!policy.contains(TopicConfig.CLEANUP_POLICY_DELETE)) {
      return new LagSample.Retention(-1, false);
    }
    return new LagSample.Retention(
        Long.parseLong(config.get(TopicConfig.RETENTION_MS_CONFIG).value()),
        Long.parseLong(config.get(TopicConfig.RETENTION_BYTES_CONFIG).value()) >= 0);
  }

  private static Map<Integer, Long> byPartition(Map<TopicPartition, OffsetAndMetadata> offsets) {
    Map<Integer, Long> commits = new HashMap<>();
    offsets.forEach(
        (p, commit) -> {
          if (commit != null) {
            commits.put(p.partition(), commit.offset());
          }
        });
    return commits;
  }

  private <T> Optional<T> attempt(Future<T> call, String doing) {
    try {
      return Optional.of(get(call, doing));
    } catch (InputException | FailureException e) {
      problems.accept(String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  private <T> T get(Future<T> call, String doing) {
    return KafkaErrors.get(call, spec.access(), doing);
  }

  private TopicPartition partition(int number) {
    return new TopicPartition(spec.topic(), number);
  }
}
