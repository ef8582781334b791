package io.hexskew.scan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hexskew.model.ClusterView;
import io.hexskew.model.ClusterView.Consumption;
import io.hexskew.model.GroupDiagnosis;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.GroupLag;
import io.hexskew.model.GroupMembers;
import io.hexskew.model.GroupView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what is known of each consumer group into what is known of each topic. */
record GroupsByTopic(List<GroupView> groups) {

  /** Running groups first, of those the ones that lag on few partitions, and then by their lag. */
  private static final Comparator<Consumption> WORST_FIRST =
      Comparator.comparing((Consumption group) -> !group.running())
          .thenComparing(Consumption::everywhere)
          .thenComparingDouble(group -> -requireNonNullElse(group.seconds(), 0.0))
          .thenComparing(Consumption::group);

  List<Consumption> consumption(String topic) {
    return reading(topic).map(group -> consumption(group, topic)).sorted(WORST_FIRST).toList();
  }

  /** Of the running groups whose members are known, the furthest behind first. */
  List<ClusterView.Membership> memberships(String topic) {
    return reading(topic)
        .filter(group -> consumption(group, topic).running())
        .filter(group -> group.membership() != null && !group.membership().members().isEmpty())
        .sorted(Comparator.comparing(group -> consumption(group, topic), WORST_FIRST))
        .map(group -> membership(group, topic))
        .toList();
  }

  private Stream<GroupView> reading(String topic) {
    return groups.stream().filter(group -> group.lag().containsKey(topic));
  }

  private static Consumption consumption(GroupView group, String topic) {
    GroupLag lag = requireNonNull(group.lag().get(topic));
    GroupDiagnosis diagnosis = group.diagnosis();
    List<Integer> behind = group.behindOn(topic);
    boolean diagnosedHere = !behind.isEmpty() && topic.equals(diagnosis.topic());
    Integer worst =
        diagnosedHere && diagnosis.partition() != null
            ? diagnosis.partition()
            : furthestBehind(lag);
    long committed = lag.records().stream().filter(Objects::nonNull).count();
    // What holds a group up on another topic says nothing about this one.
    boolean keepsUp = behind.isEmpty() && diagnosis.finding().isRunning() && !lag.stopped();
    // A running group may have old commits on a topic that it no longer reads.
    GroupFinding finding =
        lag.stopped() && diagnosis.finding().isRunning()
            ? GroupFinding.ABANDONED
            : diagnosis.finding();
    Double seconds = worst == null ? null : lag.seconds().get(worst);
    return new Consumption(
        group.group(),
        worst,
        keepsUp && seconds != null ? GroupFinding.KEEPING_UP : finding,
        worst == null ? null : lag.records().get(worst),
        seconds,
        !behind.isEmpty(),
        2L * (behind.size() - 1) > committed - 1,
        worst == null || behind.isEmpty() ? null : holder(group, topic, worst),
        diagnosedHere ? diagnosis.summary() : null);
  }

  private static @Nullable Integer furthestBehind(GroupLag lag) {
    return IntStream.range(0, lag.records().size())
        .boxed()
        .filter(partition -> lag.records().get(partition) != null)
        .max(
            // A backlog that cannot be dated may be the oldest.
            Comparator.comparingDouble(
                partition -> requireNonNullElse(lag.seconds().get(partition), 0.5)))
        .orElse(null);
  }

  private static ClusterView.@Nullable Holder holder(GroupView group, String topic, int partition) {
    return requireNonNullElse(group.membership(), GroupMembers.NONE)
        .holder(topic, partition)
        .map(
            member -> {
              SortedMap<String, List<Integer>> also = new TreeMap<>(member.partitions());
              also.computeIfPresent(
                  topic, (name, held) -> held.stream().filter(p -> p != partition).toList());
              also.values().removeIf(List::isEmpty);
              return new ClusterView.Holder(
                  member.clientId(), member.host(), member.instanceId(), also);
            })
        .orElse(null);
  }

  private static ClusterView.Membership membership(GroupView group, String topic) {
    List<GroupMembers.Member> members = requireNonNull(group.membership()).members();
    Map<String, Long> names =
        members.stream()
            .collect(Collectors.groupingBy(GroupMembers.Member::name, Collectors.counting()));
    List<@Nullable String> assignment =
        new ArrayList<>(
            Collections.nCopies(requireNonNull(group.lag().get(topic)).records().size(), null));
    for (int i = 0; i < members.size(); i++) {
      GroupMembers.Member member = members.get(i);
      // Members often share a client id.
      String name =
          member.name() + (names.getOrDefault(member.name(), 1L) > 1 ? " #" + (i + 1) : "");
      member.partitions().getOrDefault(topic, List.of()).stream()
          .filter(partition -> partition < assignment.size())
          .forEach(partition -> assignment.set(partition, name));
    }
    return new ClusterView.Membership(group.group(), members.size(), assignment, group.capacity());
  }
}
