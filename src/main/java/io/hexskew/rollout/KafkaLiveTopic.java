package io.hexskew.rollout;

import static java.util.Collections.nCopies;
import static java.util.Objects.requireNonNull;

import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.KafkaGroups;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.RecordSample;
import io.hexskew.kafka.TopicSampler;
import io.hexskew.kafka.lag.GroupObserver;
import io.hexskew.launch.spec.GroupSubscription;
import io.hexskew.model.FailureException;
import io.hexskew.model.GroupLag;
import io.hexskew.model.GroupMembers;
import io.hexskew.model.InputException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A topic on a real cluster. */
public final class KafkaLiveTopic implements LiveTopic, AutoCloseable {
  private static final int SAMPLED_RECORDS = 40_000;

  private final KafkaAdmin admin;
  private final String topic;
  private final Duration lagThreshold;
  private final Consumer<String> sayOnce;
  private final PartitionSampler sampler;
  private final RangeScanner scanner;
  private final Map<Set<String>, GroupObserver> observers = new HashMap<>();

  public KafkaLiveTopic(
      KafkaAdmin admin, String topic, Duration lagThreshold, Consumer<String> say) {
    this.admin = admin;
    this.topic = topic;
    this.lagThreshold = lagThreshold;
    Set<String> said = new HashSet<>();
    sayOnce =
        text -> {
          if (said.add(text)) {
            say.accept(text);
          }
        };
    scanner = new RangeScanner(admin.access(), topic);
    sampler = new PartitionSampler(admin.access());
  }

  @Override
  public String name() {
    return topic;
  }

  @Override
  public Map<Integer, Long> starts() {
    return admin.offsets(topic).earliest(partitions());
  }

  @Override
  public Map<Integer, Long> ends() {
    return admin.offsets(topic).latest(partitions());
  }

  @Override
  public Map<Integer, Long> offsetsAt(Instant time) {
    return admin.offsets(topic).at(partitions(), time.toEpochMilli());
  }

  @Override
  public TrafficSample sample(Map<Integer, Long> from) {
    Map<Integer, Long> ends = ends();
    RecordSample sample =
        new TopicSampler(sampler)
            .spread(topic, TopicSampler.between(from, ends), TopicSampler.Size.of(SAMPLED_RECORDS));
    return new TrafficSample(
        ends.size(),
        sample.records().stream()
            .map(
                record ->
                    new TrafficSample.Entry(
                        record.partition(), record.key(), record.value(), sample.weight(record)))
            .toList());
  }

  @Override
  public void scan(Map<Integer, Long> from, Map<Integer, Long> to, Consumer<Written> visitor) {
    scanner.scan(from, to, visitor);
  }

  /** Some brokers, and some logins, show no settings. */
  @Override
  public boolean isCompacted() {
    try {
      return admin
          .get(
              requireNonNull(admin.retention(List.of(topic)).get(topic)),
              "read the settings of topic " + topic)
          .compacted();
    } catch (InputException | FailureException e) {
      sayOnce.accept("Make sure that " + topic + " is not compacted. " + e.getMessage());
      return false;
    }
  }

  /** Every group is described, since one that never commits shows only by its members. */
  @Override
  public Readers readers() {
    KafkaGroups groups = new KafkaGroups(admin);
    Set<String> all = groups.list().withOffsets();
    KafkaGroups.Answers<Map<String, Map<Integer, Long>>> commits = groups.commits(all);
    KafkaGroups.Answers<GroupMembers> described = groups.members(all);
    List<Reader> readers = new ArrayList<>();
    described
        .byGroup()
        .forEach(
            (group, members) -> {
              Map<Integer, Long> offsets =
                  commits.byGroup().getOrDefault(group, Map.of()).getOrDefault(topic, Map.of());
              List<GroupMembers.Member> reading =
                  members.members().stream()
                      .filter(m -> m.partitions().isEmpty() || m.partitions().containsKey(topic))
                      .toList();
              if (!offsets.isEmpty() || reading.stream().anyMatch(m -> !m.partitions().isEmpty())) {
                readers.add(new Reader(group, reading, offsets, isStreams(group, members)));
              }
            });
    return new Readers(
        readers,
        Stream.concat(commits.problems().stream(), described.problems().stream()).toList());
  }

  /** One that is stopped shows by its internal topics. */
  private boolean isStreams(String group, GroupMembers members) {
    Pattern internal = Pattern.compile(Pattern.quote(group) + "-.+-(changelog|repartition)");
    return members.isStreams()
        || (members.members().isEmpty()
            && admin.topics().stream().anyMatch(internal.asMatchPredicate()));
  }

  @Override
  public Map<String, Map<Integer, Long>> commits(Set<String> groups) {
    Map<String, Map<Integer, Long>> commits = new HashMap<>();
    new KafkaGroups(admin)
        .commits(groups)
        .all()
        .forEach((group, byTopic) -> commits.put(group, byTopic.getOrDefault(topic, Map.of())));
    return commits;
  }

  @Override
  public List<GroupLag> lag(Set<String> groups) {
    if (groups.isEmpty()) {
      return List.of();
    }
    GroupSubscription named = GroupSubscription.of(groups, lagThreshold);
    GroupObserver.Look look =
        observers
            .computeIfAbsent(
                Set.copyOf(groups), unused -> new GroupObserver(admin, named, Clock.systemUTC()))
            .look();
    look.problems().forEach(sayOnce);
    return look.groups().stream()
        .map(
            view ->
                Optional.ofNullable(view.lag().get(topic)).orElseGet(() -> unknown(view.group())))
        .toList();
  }

  private GroupLag unknown(String group) {
    int count = partitions().size();
    return new GroupLag(
        group,
        false,
        nCopies(count, null),
        nCopies(count, null),
        nCopies(count, null),
        nCopies(count, null),
        null,
        null,
        null,
        null,
        null,
        null);
  }

  @Override
  public void close() {
    sampler.close();
    scanner.close();
  }

  private List<Integer> partitions() {
    return IntStream.range(0, admin.describe(topic).partitions().size()).boxed().toList();
  }
}
