package io.hexskew.scan;

import static java.util.Objects.requireNonNull;

import io.hexskew.kafka.ClusterMembers;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.lag.LagReader;
import io.hexskew.lag.LagRule;
import io.hexskew.lag.LagSample;
import io.hexskew.lag.LagState;
import io.hexskew.launch.spec.GroupSubscription;
import io.hexskew.launch.spec.OptionsByTopic;
import io.hexskew.launch.spec.TopicSpec;
import io.hexskew.model.ClusterView;
import io.hexskew.model.ClusterView.Consumption;
import io.hexskew.model.ClusterView.Holder;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Json;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One look at leaders and consumer groups. What it may not see is a problem, never a failure. */
public final class ClusterSurvey {
  private static final int NO_LEADER = -1;

  private final KafkaAdmin admin;
  private final OptionsByTopic options;
  private final Clock clock;
  private final Set<String> problems = new LinkedHashSet<>();
  private final LagReader reader;

  public ClusterSurvey(KafkaAdmin admin, OptionsByTopic options, Clock clock) {
    this.admin = admin;
    this.options = options;
    this.clock = clock;
    reader = new LagReader(admin, clock, problems::add);
  }

  /**
   * @param topics those that were read
   * @param hot the hot partition of each that is skewed
   */
  public ClusterView of(Collection<String> topics, Map<String, Integer> hot) {
    SortedMap<Integer, String> brokers =
        reader.attempt(new ClusterMembers(admin)::brokers).orElseGet(TreeMap::new);
    Map<String, List<Integer>> leaders = new TreeMap<>();
    reader
        .answers(admin.describe(topics), "describe topic ")
        .forEach(
            (topic, described) ->
                leaders.put(
                    topic,
                    described.partitions().stream()
                        .map(p -> p.leader() == null ? NO_LEADER : p.leader().id())
                        .toList()));
    Map<String, List<Consumption>> consumption = hot.isEmpty() ? Map.of() : consumption(hot);
    return new ClusterView(
        Json.SCHEMA,
        clock.instant(),
        brokers,
        leaders,
        consumption,
        Map.of(),
        List.copyOf(problems));
  }

  private Map<String, List<Consumption>> consumption(Map<String, Integer> hot) {
    Set<String> asked = new TreeSet<>(reader.attempt(admin::groups).orElse(Set.of()));
    hot.keySet().forEach(topic -> asked.addAll(options.of(topic).groups().named()));
    asked.removeIf(group -> hot.keySet().stream().noneMatch(topic -> wants(topic, group)));
    LagReader.Commits commits = reader.commits(asked);
    Map<String, List<String>> groups = new TreeMap<>();
    commits
        .byGroup()
        .forEach(
            (group, committed) ->
                committed.keySet().stream()
                    .filter(topic -> hot.containsKey(topic) && wants(topic, group))
                    .forEach(
                        topic ->
                            groups.computeIfAbsent(topic, unused -> new ArrayList<>()).add(group)));
    Map<String, LagSample> samples = reader.sample(groups.keySet(), commits);
    Map<String, ConsumerGroupDescription> described =
        reader.answers(
            new ClusterMembers(admin)
                .groups(groups.values().stream().flatMap(List::stream).distinct().toList()),
            "describe group ");
    Map<String, List<Consumption>> consumption = new TreeMap<>();
    samples.forEach(
        (topic, sample) ->
            consumption.put(
                topic,
                on(
                    new TopicPartition(topic, requireNonNull(hot.get(topic))),
                    sample,
                    requireNonNull(groups.get(topic)),
                    described)));
    return consumption;
  }

  private boolean wants(String topic, String group) {
    GroupSubscription wanted = options.of(topic).groups();
    return wanted.isEmpty() || wanted.includes(group);
  }

  /** Those that lag there alone come first, and then the furthest behind. */
  private List<Consumption> on(
      TopicPartition hot,
      LagSample sample,
      List<String> groups,
      Map<String, ConsumerGroupDescription> described) {
    TopicSpec spec = options.of(hot.topic());
    long threshold = spec.groups().lagThreshold().toMillis();
    LagRule rule = new LagRule(groups, threshold, spec.scoring().windows());
    return LagState.opening(sample.logs().size())
        .after(sample, reader.stamps(hot.topic()), rule)
        .reports()
        .stream()
        .map(LagState.Report::lag)
        .filter(lag -> hot.partition() < lag.seconds().size())
        .map(lag -> standing(lag, hot, threshold / 1000.0, described.get(lag.group())))
        .sorted(
            Comparator.comparing(Consumption::everywhere)
                .thenComparingDouble(each -> -Objects.requireNonNullElse(each.seconds(), 0.0))
                .thenComparing(Consumption::group))
        .toList();
  }

  private static Consumption standing(
      GroupLag lag, TopicPartition hot, double limit, @Nullable ConsumerGroupDescription group) {
    List<Double> others =
        IntStream.range(0, lag.seconds().size())
            .filter(p -> p != hot.partition())
            .mapToObj(lag.seconds()::get)
            .filter(Objects::nonNull)
            .toList();
    Double seconds = lag.seconds().get(hot.partition());
    boolean lagging = seconds != null && seconds > limit;
    return new Consumption(
        lag.group(),
        hot.partition(),
        null,
        lag.records().get(hot.partition()),
        seconds,
        lagging,
        lagging && 2 * others.stream().filter(other -> other > limit).count() > others.size(),
        group == null ? null : holder(group, hot),
        null);
  }

  private static @Nullable Holder holder(ConsumerGroupDescription group, TopicPartition hot) {
    for (MemberDescription member : group.members()) {
      Set<TopicPartition> held = member.assignment().topicPartitions();
      if (held.contains(hot)) {
        SortedMap<String, List<Integer>> also = new TreeMap<>();
        held.stream()
            .filter(other -> !other.equals(hot))
            .sorted(Comparator.comparingInt(TopicPartition::partition))
            .forEach(
                other ->
                    also.computeIfAbsent(other.topic(), unused -> new ArrayList<>())
                        .add(other.partition()));
        // The brokers print an address as Java does: after its name, if any, and a slash.
        String host = member.host().substring(member.host().indexOf('/') + 1);
        return new Holder(member.clientId(), host, member.groupInstanceId().orElse(null), also);
      }
    }
    return null;
  }
}
