package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the rollout command keeps in a topic's record for itself, so that any later run can go on.
 *
 * @param previous the JSON of the table that a revert returns to
 * @param changedAt when the last rollout that moved keys ended
 * @param attempt the unfinished rollout
 */
record RolloutState(
    @Nullable String previous, @Nullable Instant changedAt, @Nullable Attempt attempt) {

  /**
   * @param passed how many stages have passed the guardrails
   * @param baseline null for a revert, which is not judged
   * @param failure why it is rolling back
   */
  record Attempt(
      List<Stage> stages, int passed, @Nullable Baseline baseline, @Nullable Outcome failure) {

    Attempt advanced() {
      return new Attempt(stages, passed + 1, baseline, null);
    }

    Attempt failed(Outcome why) {
      return new Attempt(stages, passed, baseline, new Outcome(why.kind(), why.summary(), null));
    }
  }

  /**
   * The state before the first move.
   *
   * @param lag in seconds, by group and partition
   * @param relieved the partitions that the table takes load from
   */
  record Baseline(
      Comparisons.Range range, Map<String, List<@Nullable Double>> lag, Set<Integer> relieved) {}

  static RolloutState of(TopicRoutes routes) {
    try {
      return routes.rollout() == null
          ? new RolloutState(null, null, null)
          : Json.read(routes.rollout(), RolloutState.class);
    } catch (UncheckedIOException e) {
      throw new InputException("The 'rollout' field of the topic's routing record is damaged.");
    }
  }

  @Nullable RoutingTable previousTable() {
    return previous == null ? null : RoutingTable.parse(previous.getBytes(UTF_8), "from before");
  }

  RolloutState with(Attempt next) {
    return new RolloutState(previous, changedAt, next);
  }

  String toJson() {
    return Json.write(this);
  }
}
