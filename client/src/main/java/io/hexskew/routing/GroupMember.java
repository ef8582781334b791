package io.hexskew.routing;

import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.TopicRoutes;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A consumer's part in the rollouts of one topic. It can answer while the application is busy,
 * because holds are looked up after each fetch.
 */
final class GroupMember extends Participant {
  private final String group;
  private volatile String memberId = "";
  private volatile Set<Integer> partitions = Set.of();

  GroupMember(
      String topic,
      String clientId,
      String group,
      @Nullable TopicRoutes routes,
      LongSupplier millis) {
    super(topic, clientId, routes, millis);
    this.group = group;
  }

  void assigned(String id, Set<Integer> assignment) {
    memberId = id;
    partitions = assignment;
  }

  @Override
  void describe(Answer answer) {
    answer.drained = true;
    answer.group = group;
    answer.member = memberId;
    answer.partitions = partitions;
  }
}
