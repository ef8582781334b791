package io.hexskew.rollout;

import static java.util.Objects.requireNonNull;

import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.KafkaGroups;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.kafka.RecordSample;
import io.hexskew.kafka.TopicSampler;
import io.hexskew.kafka.lag.LagReader;
import io.hexskew.lag.LagRule;
import io.hexskew.lag.LagSample;
import io.hexskew.lag.LagState;
import io.hexskew.model.FailureException;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Tumbling;
import io.hexskew.routing.OrderedConsumer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A topic on a real cluster. */
public final class KafkaLiveTopic implements LiveTopic, AutoCloseable {
  private static final int SAMPLED_RECORDS = 40_000;

  private final KafkaAdmin admin;
  private final String topic;
  private final Duration lagThreshold;
  private final Tumbling windows;
  private final Consumer<String> sayOnce;
  private final PartitionSampler sampler;
  private final LagReader lagReader;
  private LagState lagState = LagState.opening(0);

  public KafkaLiveTopic(
      KafkaAdmin admin,
      String topic,
      Duration lagThreshold,
      Tumbling windows,
      Consumer<String> say) {
    this.admin = admin;
    this.topic = topic;
    this.lagThreshold = lagThreshold;
    this.windows = windows;
    Set<String> said = new HashSet<>();
    sayOnce =
        text -> {
          if (said.add(text)) {
            say.accept(text);
          }
        };
    sampler = new PartitionSampler(admin.access());
    lagReader = new LagReader(admin, Clock.systemUTC(), sayOnce);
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
    LagSample sample = lagReader.sample(List.of(topic), lagReader.commits(groups)).get(topic);
    if (sample == null) {
      throw new FailureException("The offsets of topic " + topic + " cannot be read.");
    }
    LagRule rule = new LagRule(List.copyOf(groups), lagThreshold.toMillis(), windows);
    LagState.Step step = lagState.after(sample, lagReader.stamps(topic), rule);
    lagState = step.state();
    return step.reports().stream().map(LagState.Report::lag).toList();
  }

  @Override
  public void close() {
    sampler.close();
  }

  private List<Integer> partitions() {
    return IntStream.range(0, admin.describe(topic).partitions().size()).boxed().toList();
  }
}
