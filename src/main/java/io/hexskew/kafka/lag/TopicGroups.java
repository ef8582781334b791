package io.hexskew.kafka.lag;

import io.hexskew.lag.LagMonitor;
import io.hexskew.launch.spec.GroupSubscription;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** Decides which consumer groups are judged on a topic: those that have committed to it. */
final class TopicGroups {
  private TopicGroups() {}

  /** By topic, the groups that have committed to it. One that cannot be read stays where it was. */
  static Map<String, SortedSet<String>> reading(
      Set<String> groups, LagReader.Commits commits, LagMonitor before) {
    Map<String, SortedSet<String>> readers = new HashMap<>();
    BiConsumer<String, String> add =
        (topic, group) -> readers.computeIfAbsent(topic, unused -> new TreeSet<>()).add(group);
    for (String group : groups) {
      commits
          .byGroup()
          .getOrDefault(group, Map.of())
          .keySet()
          .forEach(topic -> add.accept(topic, group));
    }
    for (String topic : before.topics()) {
      before.groupsOn(topic).stream()
          .filter(group -> groups.contains(group) && !commits.byGroup().containsKey(group))
          .forEach(group -> add.accept(topic, group));
    }
    return readers;
  }

  /**
   * Of a topic's readers, those that the user chose. A named group whose topics cannot be told
   * counts on every topic: skew must not pass for harmless because of a typing mistake or a missing
   * right.
   */
  static Set<String> judged(
      Set<String> readers, GroupSubscription wanted, LagReader.Commits commits) {
    Set<String> judged = new TreeSet<>(readers);
    judged.removeIf(group -> !wanted.includes(group));
    wanted.named().stream()
        .filter(group -> commits.byGroup().getOrDefault(group, Map.of()).isEmpty())
        .forEach(judged::add);
    return judged;
  }
}
