package io.hexskew.rollout;

import io.hexskew.model.Words;
import io.hexskew.routing.internal.TopicRoutes;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Reads the source partitions past each fence, and counts the moved keys' records that lie there.
 */
final class Audit {
  private final LiveTopic topic;

  /** By the number of moves made, the source partitions' end offsets after that switch. */
  private final Map<Integer, Map<Integer, Long>> fences = new HashMap<>();

  private final Map<Integer, Long> unread = new HashMap<>();
  private long misrouted;
  private int passesWithFinds;
  private String first = "";

  Audit(LiveTopic topic) {
    this.topic = topic;
  }

  void switched(int made, Map<Integer, Long> ends) {
    fences.put(made, ends);
    ends.forEach(unread::putIfAbsent);
  }

  /** Reads on to the present ends. */
  void advance(TopicRoutes routes) {
    Map<Integer, Long> ends = topic.ends();
    Map<TopicRoutes, Map<Integer, Long>> switches = new HashMap<>();
    fences.forEach((made, fence) -> switches.put(routes.withMade(made), fence));
    long before = misrouted;
    topic.scan(
        unread,
        ends,
        record -> {
          if (record.isElsewhereBy(routes, ends.size())
              && !record.pinned()
              && !record.isElsewhereBy(TopicRoutes.of(routes.table()), ends.size())
              && switches.entrySet().stream()
                  .anyMatch(
                      s ->
                          record.offset()
                                  >= s.getValue().getOrDefault(record.partition(), Long.MAX_VALUE)
                              && record.isElsewhereBy(s.getKey(), ends.size()))) {
            count(record);
          }
        });
    unread.replaceAll((p, from) -> ends.getOrDefault(p, from));
    passesWithFinds += misrouted > before ? 1 : 0;
  }

  /**
   * Some producer keeps to the old route, which would leave its keys on two partitions for good.
   */
  boolean isPersistent() {
    return passesWithFinds > 1;
  }

  /** Empty where nothing was found. */
  Optional<String> finding() {
    return misrouted == 0
        ? Optional.empty()
        : Optional.of(
            "%s of moved keys reached the old partition after the fence and may have been read out of order, such as %s."
                .formatted(Words.count(misrouted, "record"), first));
  }

  private void count(LiveTopic.Written record) {
    if (misrouted++ == 0) {
      first = "offset %d of partition %d".formatted(record.offset(), record.partition());
    }
  }
}
