package io.hexskew.kafka.lag;

import io.hexskew.launch.spec.GroupSubscription;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Decides which consumer groups are judged on a topic: those that have committed to it. */
final class TopicGroups {
  private TopicGroups() {}

  /**
   * A group whose topics cannot be told stays where it was judged before. If the user named it, it
   * also counts on the topics that they named: skew must not pass for absorbed because of a typing
   * mistake or a missing right.
   *
   * @param asked the groups whose commits were asked for
   */
  static List<String> judged(
      String topic,
      boolean topicIsNamed,
      GroupSubscription wanted,
      Set<String> before,
      Set<String> asked,
      LagReader.Commits commits) {
    SortedSet<String> judged = new TreeSet<>();
    for (String group : asked) {
      Map<String, Map<Integer, Long>> topics = commits.byGroup().get(group);
      boolean presumed = wanted.named().contains(group) && topicIsNamed;
      boolean belongs =
          topics == null
              ? presumed || before.contains(group)
              : topics.isEmpty() ? presumed : topics.containsKey(topic);
      if (belongs && wanted.includes(group)) {
        judged.add(group);
      }
    }
    return List.copyOf(judged);
  }
}
