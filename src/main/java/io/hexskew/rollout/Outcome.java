package io.hexskew.rollout;

import io.hexskew.diff.Diff;
import org.jspecify.annotations.Nullable;

/**
 * How a stage or a whole rollout ended.
 *
 * @param comparison the last one that was made
 */
public record Outcome(Kind kind, String summary, Diff.@Nullable Topic comparison) {
  public enum Kind {
    PASSED,
    CROSSED,
    NOT_JUDGED
  }

  static Outcome notJudged(String why) {
    return new Outcome(Kind.NOT_JUDGED, why, null);
  }

  Outcome saying(String text) {
    return new Outcome(kind, text, comparison);
  }
}
