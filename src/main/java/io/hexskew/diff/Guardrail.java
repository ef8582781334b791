package io.hexskew.diff;

import io.hexskew.model.Verdict;
import io.hexskew.skew.SkewScores;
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

    double of(long[] loads) {
      return switch (this) {
        case RATIO -> new SkewScores(loads).ratio();
        case COV -> new SkewScores(loads).cov();
        case GINI -> SkewScores.gini(loads);
      };
    }
  }

  /** One window's score, of its records or of its bytes. */
  record Reading(Instant start, Instant end, Verdict verdict, double score) {}

  /**
   * Worse windows in a row.
   *
   * @param lasted their time, without the thin windows between them
   * @param worst the highest score among them
   */
  public record Streak(Instant from, Instant to, Duration lasted, double worst) {}

  /**
   * @param longestWorse null where no window was worse
   * @param endsWorse the last streak of worse windows has not ended
   */
  record Result(
      double baseline, @Nullable Streak longestWorse, boolean crossed, boolean endsWorse) {}

  /**
   * As in the alert rule, a thin window neither extends nor ends a streak. {@code before} must have
   * a judged window.
   */
  Result judge(List<Reading> before, List<Reading> after) {
    // A shadow run replays the same history, bursts included, and is not to blame for those.
    Map<Instant, Double> same = new HashMap<>();
    before.stream().filter(w -> w.verdict.judged()).forEach(w -> same.put(w.start, w.score));
    double[] scores = same.values().stream().mapToDouble(Double::doubleValue).sorted().toArray();
    double baseline = scores[(int) Math.ceil(USUAL * scores.length) - 1];
    Streak longest = null;
    Streak streak = null;
    for (Reading window : after) {
      double limit = Math.max(baseline, same.getOrDefault(window.start, 0.0)) * (1 + worseBy);
      if (window.verdict.judged() && window.score > limit + ROUNDING) {
        streak = extend(streak, window);
        longest = longest == null || streak.lasted.compareTo(longest.lasted) > 0 ? streak : longest;
      } else if (window.verdict != Verdict.THIN) {
        streak = null;
      }
    }
    boolean crossed = longest != null && longest.lasted.compareTo(lasting) >= 0;
    return new Result(baseline, longest, crossed, streak != null);
  }

  private static Streak extend(@Nullable Streak streak, Reading window) {
    Duration length = Duration.between(window.start, window.end);
    return streak == null
        ? new Streak(window.start, window.end, length, window.score)
        : new Streak(
            streak.from,
            window.end,
            streak.lasted.plus(length),
            Math.max(streak.worst, window.score));
  }
}
