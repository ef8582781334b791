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
    NOT_JUDGED,
    /** Records of moved keys were found on their old partitions, past the fence. */
    MISROUTED
  }

  static Outcome passed(String summary) {
    return new Outcome(Kind.PASSED, summary, null);
  }

  static Outcome misrouted() {
    return new Outcome(
        Kind.MISROUTED,
        "More keep coming, so some producer does not follow the routing topic.",
        null);
  }

  static Outcome notJudged(String why) {
    return new Outcome(Kind.NOT_JUDGED, why, null);
  }

  Outcome saying(String text) {
    return new Outcome(kind, text, comparison);
  }
}
