package io.hexskew.kafka.lag;

import static java.util.Objects.requireNonNull;

import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.KafkaGroups;
import io.hexskew.kafka.Retention;
import io.hexskew.kafka.TopicOffsets;
import io.hexskew.lag.LagMonitor;
import io.hexskew.lag.LagRound;
import io.hexskew.lag.LagRule;
import io.hexskew.lag.LagSample;
import io.hexskew.model.FailureException;
import io.hexskew.model.GroupMembers;
import io.hexskew.model.InputException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Asks Kafka for a {@link LagSample} of each of many topics, in a few requests. Its calls block,
 * and need only Describe. Without DescribeConfigs, the topics' retention is unknown.
 */
public final class LagReader implements LagMonitor.Cluster {
  private static final long SETTINGS_FRESH_FOR = 60_000;

  /** Committed offsets by group, topic and partition. A group that could not be read is absent. */
  public record Commits(Map<String, Map<String, Map<Integer, Long>>> byGroup) {
    Map<String, Map<Integer, Long>> on(String topic, List<String> groups) {
      Map<String, Map<Integer, Long>> on = new HashMap<>();
      for (String group : groups) {
        Map<String, Map<Integer, Long>> topics = byGroup.get(group);
        if (topics != null) {
          on.put(group, topics.getOrDefault(topic, Map.of()));
        }
      }
      return on;
    }
  }

  private final KafkaAdmin admin;
  private final Clock clock;
  private final Consumer<String> problems;
  private final Map<String, Optional<Retention>> retention = new HashMap<>();
  private long retentionDue;

  /**
   * {@code problems} hears of each failure that leaves a topic, a group or a part of a sample
   * unknown.
   */
  public LagReader(KafkaAdmin admin, Clock clock, Consumer<String> problems) {
    this.admin = admin;
    this.clock = clock;
    this.problems = problems;
  }

  public Commits commits(Collection<String> groups) {
    KafkaGroups.Answers<Map<String, Map<Integer, Long>>> answers =
        new KafkaGroups(admin).commits(groups);
    answers.problems().forEach(problems);
    return new Commits(answers.byGroup());
  }

  /**
   * Reads the topics' offsets, and gives the monitor one sample. The commits must have been read
   * before, or one that lands in between would be ahead of its log.
   *
   * @param withRetention the topics whose retention is wanted
   */
  LagRound round(
      LagMonitor monitor,
      Set<String> groups,
      Commits commits,
      Map<String, LagRule> rules,
      Set<String> withRetention) {
    Map<String, LagSample> samples = sample(rules, commits, withRetention);
    long time =
        samples.values().stream().mapToLong(LagSample::time).findAny().orElseGet(clock::millis);
    Set<String> unreadable = new HashSet<>(groups);
    unreadable.removeAll(commits.byGroup().keySet());
    return monitor.after(time, groups, unreadable, rules, samples, this);
  }

  /** By topic; one that cannot be read, or has no group, is absent. */
  private Map<String, LagSample> sample(
      Map<String, LagRule> rules, Commits commits, Set<String> withRetention) {
    List<String> topics =
        rules.keySet().stream()
            .filter(topic -> !requireNonNull(rules.get(topic)).groups().isEmpty())
            .toList();
    if (topics.isEmpty()) {
      return Map.of();
    }
    Map<String, CompletableFuture<TopicDescription>> asked = new HashMap<>(admin.describe(topics));
    asked.replaceAll((topic, answer) -> answer.thenApply(KafkaAdmin::requireLeaders));
    Map<String, TopicDescription> described = answers(asked, "describe topic ");
    refreshRetention(described.keySet().stream().filter(withRetention::contains).toList());
    long time = clock.millis();
    // In this order, a stable offset short of the end proves an open transaction.
    Map<String, Map<Integer, Long>> ends =
        offsets(described, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    Map<String, Map<Integer, Long>> stables =
        offsets(described, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    Map<String, Map<Integer, Long>> starts =
        offsets(described, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    Map<String, LagSample> samples = new HashMap<>();
    described.forEach(
        (topic, description) -> {
          List<LagSample.Log> logs = new ArrayList<>();
          for (int p = 0; p < description.partitions().size(); p++) {
            long end = at(ends, topic, p);
            logs.add(
                new LagSample.Log(
                    Math.min(at(starts, topic, p), end),
                    Math.min(at(stables, topic, p), end),
                    end));
          }
          samples.put(
              topic,
              new LagSample(
                  time,
                  description.topicId().toString(),
                  logs,
                  commits.on(topic, requireNonNull(rules.get(topic)).groups()),
                  limits(topic)));
        });
    return samples;
  }

  @Override
  public Map<TopicPartition, Stamp> firstSince(Map<TopicPartition, Long> times) {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    times.forEach(
        (partition, time) -> wanted.put(partition, OffsetSpec.forTimestamp(Math.max(0, time))));
    Map<TopicPartition, Stamp> stamps = new HashMap<>();
    admin
        .listOffsets(wanted, IsolationLevel.READ_UNCOMMITTED)
        .forEach(
            (topic, answer) ->
                attempt(() -> admin.offsets(topic).await(answer, wanted.values()))
                    .orElse(Map.of())
                    .forEach(
                        (p, first) ->
                            stamps.put(
                                new TopicPartition(topic, p),
                                first.offset() < 0
                                    ? NONE
                                    : new Stamp(first.offset(), first.timestamp()))));
    return stamps;
  }

  @Override
  public Map<String, GroupMembers> members(Collection<String> groups) {
    KafkaGroups.Answers<GroupMembers> answers = new KafkaGroups(admin).members(groups);
    answers.problems().forEach(problems);
    return answers.byGroup();
  }

  /** Removes from {@code topics} those that do not answer. */
  private Map<String, Map<Integer, Long>> offsets(
      Map<String, TopicDescription> topics, OffsetSpec which, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    topics.forEach(
        (topic, description) ->
            description
                .partitions()
                .forEach(p -> wanted.put(new TopicPartition(topic, p.partition()), which)));
    Map<String, Map<Integer, Long>> offsets = new HashMap<>();
    answers(admin.listOffsets(wanted, isolation), "look up the offsets of topic ")
        .forEach((topic, found) -> offsets.put(topic, TopicOffsets.offsets(found)));
    topics.keySet().retainAll(offsets.keySet());
    return offsets;
  }

  private void refreshRetention(Collection<String> topics) {
    if (clock.millis() >= retentionDue) {
      retention.clear();
      retentionDue = clock.millis() + SETTINGS_FRESH_FOR;
    }
    List<String> unknown = topics.stream().filter(topic -> !retention.containsKey(topic)).toList();
    if (!unknown.isEmpty()) {
      // That they cannot be read was said when the job took the topic on.
      admin
          .retention(unknown)
          .forEach(
              (topic, answer) ->
                  retention.put(
                      topic,
                      admin.get(
                          answer.handle((read, untold) -> Optional.ofNullable(read)),
                          "read the settings of topic " + topic)));
    }
  }

  private LagSample.@Nullable Retention limits(String topic) {
    return retention
        .getOrDefault(topic, Optional.empty())
        .map(settings -> new LagSample.Retention(settings.millis(), settings.bytes() >= 0))
        .orElse(null);
  }

  /** The answers that come, by name. {@code doing} and the name describe each call. */
  public <T> Map<String, T> answers(Map<String, CompletableFuture<T>> calls, String doing) {
    Map<String, T> answers = new HashMap<>();
    calls.forEach(
        (name, call) ->
            attempt(() -> admin.get(call, doing + name))
                .ifPresent(answer -> answers.put(name, answer)));
    return answers;
  }

  /** The call's result; empty, and a problem, where it fails. */
  public <T> Optional<T> attempt(Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (InputException | FailureException e) {
      problems.accept(String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  private static long at(Map<String, Map<Integer, Long>> offsets, String topic, int partition) {
    return requireNonNull(requireNonNull(offsets.get(topic)).get(partition));
  }
}
