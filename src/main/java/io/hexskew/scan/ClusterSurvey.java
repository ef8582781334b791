package io.hexskew.scan;

import io.hexskew.kafka.ClusterMembers;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.lag.GroupObserver;
import io.hexskew.kafka.lag.LagReader;
import io.hexskew.launch.spec.OptionsByTopic;
import io.hexskew.model.ClusterView;
import io.hexskew.model.ClusterView.Consumption;
import io.hexskew.model.ClusterView.Holder;
import io.hexskew.model.GroupLag;
import io.hexskew.model.GroupMembers;
import io.hexskew.model.GroupView;
import io.hexskew.model.Json;
import java.time.Clock;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
    GroupObserver.Look look = new GroupObserver(admin, options, clock).look();
    problems.addAll(look.problems());
    Map<String, List<Consumption>> consumption = new TreeMap<>();
    hot.forEach(
        (topic, partition) ->
            consumption.put(topic, on(new TopicPartition(topic, partition), look.groups())));
    consumption.values().removeIf(List::isEmpty);
    return consumption;
  }

  /** Those that lag there alone come first, and then the furthest behind. */
  private List<Consumption> on(TopicPartition hot, List<GroupView> groups) {
    double threshold = options.of(hot.topic()).groups().lagThreshold().toMillis() / 1000.0;
    return groups.stream()
        .flatMap(
            group ->
                Stream.ofNullable(group.lag().get(hot.topic()))
                    .filter(lag -> hot.partition() < lag.seconds().size())
                    .map(lag -> standing(lag, hot, threshold, group.membership())))
        .sorted(
            Comparator.comparing(Consumption::everywhere)
                .thenComparingDouble(each -> -Objects.requireNonNullElse(each.seconds(), 0.0))
                .thenComparing(Consumption::group))
        .toList();
  }

  private static Consumption standing(
      GroupLag lag, TopicPartition hot, double limit, @Nullable GroupMembers group) {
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

  private static @Nullable Holder holder(GroupMembers group, TopicPartition hot) {
    GroupMembers.Member member = group.holder(hot.topic(), hot.partition()).orElse(null);
    if (member == null) {
      return null;
    }
    SortedMap<String, List<Integer>> also = new TreeMap<>(member.partitions());
    also.computeIfPresent(
        hot.topic(), (topic, held) -> held.stream().filter(p -> p != hot.partition()).toList());
    also.values().removeIf(List::isEmpty);
    return new Holder(member.clientId(), member.host(), member.instanceId(), also);
  }
}
