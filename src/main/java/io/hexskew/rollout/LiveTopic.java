package io.hexskew.rollout;

import io.hexskew.model.GroupLag;
import io.hexskew.model.GroupMembers;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a rollout asks Kafka about its topic. Offsets are by partition, with an entry for each. */
public interface LiveTopic {
  /**
   * A group that has commits on the topic, or members that are assigned some of it.
   *
   * @param members without those that are assigned only other topics
   * @param streams it is a Kafka Streams application
   */
  record Reader(
      String group,
      List<GroupMembers.Member> members,
      Map<Integer, Long> commits,
      boolean streams) {}

  /**
   * @param problems a sentence for each reason why some groups could not be looked at
   */
  record Readers(List<Reader> groups, List<String> problems) {}

  /**
   * A record in the log.
   *
   * @param producer the client that marked it
   * @param pinned its mark says that it named its own partition
   */
  record Written(
      int partition,
      long offset,
      byte @Nullable [] key,
      byte @Nullable [] value,
      @Nullable String producer,
      boolean pinned) {

    boolean isElsewhereBy(TopicRoutes routes, int partitions) {
      return key != null && routes.partition(key, value, partitions) != partition;
    }
  }

  String name();

  boolean isCompacted();

  Map<Integer, Long> starts();

  Map<Integer, Long> ends();

  /** The offset of the first record stamped then or later, or else the end. */
  Map<Integer, Long> offsetsAt(Instant time);

  /** Some records of these partitions, from these offsets to the present ends. */
  TrafficSample sample(Map<Integer, Long> from);

  /** Every record of the partitions in {@code from}, up to {@code to}, in order on each. */
  void scan(Map<Integer, Long> from, Map<Integer, Long> to, Consumer<Written> visitor);

  Readers readers();

  /** By group. A partition has no entry where the group has not committed. */
  Map<String, Map<Integer, Long>> commits(Set<String> groups);

  List<GroupLag> lag(Set<String> groups);
}
