package io.hexskew.rollout;

import io.hexskew.model.GroupLag;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a rollout asks Kafka about its topic. Offsets are by partition, with an entry for each. */
public interface LiveTopic {
  /**
   * A consumer group that has committed on the topic.
   *
   * @param ordered it has members, and each is an {@code OrderedConsumer}
   */
  record Reader(String group, boolean hasMembers, boolean ordered) {}

  String name();

  Map<Integer, Long> starts();

  Map<Integer, Long> ends();

  /** The offset of the first record stamped then or later, or else the end. */
  Map<Integer, Long> offsetsAt(Instant time);

  /** Records of these partitions, from these offsets to the present ends. */
  TrafficSample sample(Map<Integer, Long> from);

  List<Reader> readers();

  /** Has no entry where the group has not committed. */
  Map<Integer, Long> commits(String group);

  List<GroupLag> lag(Set<String> groups);
}
