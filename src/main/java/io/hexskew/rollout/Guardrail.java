package io.hexskew.rollout;

import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How much worse a score may get, and for how long, before a rollout should be undone.
 *
 * @param worseBy a share: 0.2 allows a score 20% above its baseline
 */
public record Guardrail(Measure score, double worseBy, Duration lasting) {
  /** The baseline leaves out the worst tenth of windows, so that one old burst excuses nothing. */
  private static final double USUAL = 0.9;

  /** Keeps rounding from deciding a score that lies exactly on its limit. */
  private static final double ROUNDING = 1e-9;

  /** The score that is watched. */
  public enum Measure {
    RATIO,
    COV,
    GINI;

    double of(Window window) {
      return switch (this) {
        case RATIO -> window.ratio();
        case COV -> window.cov();
        case GINI -> window.gini();
      };
    }
  }

  /**
   * Worse windows in a row.
   *
   * @param lasted their time, without the thin windows between them
   * @param worst the highest score among them
   */
  public record Stretch(Instant from, Instant to, Duration lasted, double worst) {}

  static boolean isJudged(Window window) {
    return window.verdict() != Verdict.THIN && window.verdict() != Verdict.INCOMPLETE;
  }

  /** The score that nine in ten judged windows stay within. There must be one such window. */
  double baseline(List<Window> before) {
    double[] scores =
        before.stream().filter(Guardrail::isJudged).mapToDouble(score::of).sorted().toArray();
    return scores[(int) Math.ceil(USUAL * scores.length) - 1];
  }

  /**
   * The longest row of worse windows; null if none is worse. As in the alert rule, a thin window
   * neither extends nor ends a row.
   */
  @Nullable Stretch longestWorse(List<Window> before, List<Window> after) {
    double baseline = baseline(before);
    // A shadow run replays the same history, bursts included, and is not to blame for those.
    Map<Instant, Double> same = new HashMap<>();
    before.stream().filter(Guardrail::isJudged).forEach(w -> same.put(w.start(), score.of(w)));
    Stretch longest = null;
    Stretch row = null;
    for (Window window : after) {
      double limit = Math.max(baseline, same.getOrDefault(window.start(), 0.0)) * (1 + worseBy);
      if (isJudged(window) && score.of(window) > limit + ROUNDING) {
        row = extend(row, window);
        longest = longest == null || row.lasted().compareTo(longest.lasted()) > 0 ? row : longest;
      } else if (window.verdict() != Verdict.THIN) {
        row = null;
      }
    }
    return longest;
  }

  private Stretch extend(@Nullable Stretch row, Window window) {
    Duration length = Duration.between(window.start(), window.end());
    return row == null
        ? new Stretch(window.start(), window.end(), length, score.of(window))
        : new Stretch(
            row.from(),
            window.end(),
            row.lasted().plus(length),
            Math.max(row.worst(), score.of(window)));
  }
}
