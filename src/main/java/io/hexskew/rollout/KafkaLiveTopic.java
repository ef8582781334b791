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
import io.hexskew.model.GroupLag;
import io.hexskew.routing.OrderedConsumer;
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
import java.util.stream.IntStream;

/** A topic on a real cluster. */
public final class KafkaLiveTopic implements LiveTopic, AutoCloseable {
  private static final int SAMPLED_RECORDS = 40_000;

  private final KafkaAdmin admin;
  private final String topic;
  private final Duration lagThreshold;
  private final Consumer<String> sayOnce;
  private final PartitionSampler sampler;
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
  public List<Reader> readers() {
    KafkaGroups groups = new KafkaGroups(admin);
    List<String> reading =
        groups.commits(groups.list().withOffsets()).all().entrySet().stream()
            .filter(commits -> commits.getValue().containsKey(topic))
            .map(Map.Entry::getKey)
            .toList();
    List<Reader> readers = new ArrayList<>();
    groups
        .members(reading)
        .all()
        .forEach(
            (group, described) -> {
              boolean running = !described.members().isEmpty();
              boolean ordered =
                  described.members().stream()
                      .allMatch(m -> m.clientId().endsWith(OrderedConsumer.CLIENT_ID_SUFFIX));
              readers.add(new Reader(group, running, running && ordered));
            });
    return readers;
  }

  @Override
  public Map<Integer, Long> commits(String group) {
    return requireNonNull(new KafkaGroups(admin).commits(List.of(group)).all().get(group))
        .getOrDefault(topic, Map.of());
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
        null);
  }

  @Override
  public void close() {
    sampler.close();
  }

  private List<Integer> partitions() {
    return IntStream.range(0, admin.describe(topic).partitions().size()).boxed().toList();
  }
}
