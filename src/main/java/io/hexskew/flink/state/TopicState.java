package io.hexskew.flink.state;

import io.hexskew.model.Placing;
import io.hexskew.model.Scope;
import io.hexskew.skew.ScorerState;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the score operator keeps of a topic, apart from its open windows.
 *
 * @param problem why a backfill gave it up
 * @param ended its closing line has been written
 */
public record TopicState(Scope scope, ScorerState scorer, @Nullable String problem, boolean ended) {

  public static TopicState opening(Scope scope) {
    return new TopicState(scope, ScorerState.opening(scope), null, false);
  }

  public TopicState with(ScorerState next) {
    return new TopicState(scope, next, problem, ended);
  }

  public TopicState placed(Placing placing, Instant now) {
    Placing before = scope.placing();
    boolean countsAnew =
        (before.replacesKey() || placing.replacesKey())
            && !Objects.equals(before.placedBy(), placing.placedBy());
    Placing dated = placing.countedSince(countsAnew ? now : before.since());
    return new TopicState(scope.placed(scope.keys(), dated), scorer, problem, ended);
  }

  public TopicState abandoned(String why) {
    return new TopicState(scope, scorer, why, ended);
  }

  public TopicState closed() {
    return new TopicState(scope, scorer, problem, true);
  }
}
