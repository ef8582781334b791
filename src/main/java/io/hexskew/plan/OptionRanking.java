package io.hexskew.plan;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import io.hexskew.skew.SkewScores;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Chooses among scored options. A dearer kind of change must clearly beat the cheaper kinds. */
final class OptionRanking {
  /** From so many fair shares on, a partition is skewed whatever the alert rule says. */
  static final double SKEWED = 2;

  /** A difference in ratio of less than this share is not worth paying for. */
  private static final double WORTHWHILE = 0.1;

  /** New keys or lost order that do not even end the skew must gain this share. */
  private static final double WORTH_ORDER = 0.25;

  /** Their ratios fall without any partition carrying less. */
  private static final Set<String> NO_CURES = Set.of(Candidates.CONSUMERS, TableCandidates.FEWER);

  /** What an option costs, besides the traffic that it moves. */
  private enum Cost {
    MOVES,
    NEW_KEYS,
    ORDER;

    static Cost of(Plan.Option option) {
      if (option.order() == Plan.Order.LOST_IN_HOT_CELLS) {
        return ORDER;
      }
      return option.rekeys() || option.order() != Plan.Order.KEPT ? NEW_KEYS : MOVES;
    }
  }

  private final List<Plan.Option> options;
  private final Rule rule;
  private final boolean badHash;

  /**
   * Ranks options that come cheapest first, starting with no change.
   *
   * @param badHash today's partitioner is faulty, so that replacing it comes first
   */
  OptionRanking(List<Plan.Option> options, Rule rule, boolean badHash) {
    this.options = options;
    this.rule = rule;
    this.badHash = badHash;
  }

  static boolean isWorthwhile(double ratio, double against) {
    return ratio <= against * (1 - WORTHWHILE);
  }

  Rule rule() {
    return rule;
  }

  Plan.Score today() {
    return score(options.get(0));
  }

  boolean isThin() {
    return verdict(today()) == Verdict.THIN;
  }

  boolean isSkewedToday() {
    return !isCalm(today()) || verdict(today()) == Verdict.BREACH;
  }

  /** Whether an option ends the skew. */
  boolean cures(Plan.Score score) {
    return isCalm(score) && verdict(score) == Verdict.CLEAR;
  }

  /** Null where no eligible option gains on today by more than noise. */
  Plan.@Nullable Option best(Predicate<Plan.Option> eligible) {
    Plan.Option best = null;
    for (Cost cost : Cost.values()) {
      Plan.Score held = best == null ? today() : score(best);
      Plan.Option pick =
          pick(
              options.stream()
                  .skip(1)
                  .filter(option -> option.score() != null && !NO_CURES.contains(option.id()))
                  .filter(option -> Cost.of(option) == cost && eligible.test(option))
                  .filter(option -> beats(score(option), held))
                  .filter(option -> cost == Cost.MOVES || isWorthOrder(score(option), held))
                  .toList());
      best = pick == null ? best : pick;
      if (best != null && cures(score(best))) {
        break;
      }
    }
    return best;
  }

  /** The cheapest that ends the skew, else the cheapest that does about as well as any. */
  private Plan.@Nullable Option pick(List<Plan.Option> gains) {
    List<Plan.Option> cures = gains.stream().filter(option -> cures(score(option))).toList();
    double lowest = gains.stream().mapToDouble(o -> score(o).worseRatio()).min().orElse(0);
    List<Plan.Option> good =
        cures.isEmpty()
            ? gains.stream().filter(o -> !isWorthwhile(lowest, score(o).worseRatio())).toList()
            : cures;
    // Of equals, min returns the first, which is the cheapest.
    return good.stream()
        .filter(option -> good.stream().noneMatch(other -> outdoes(other, option)))
        .min(
            Comparator.comparing(
                    (Plan.Option option) -> !(badHash && option.id().equals(Candidates.HASH)))
                .thenComparing(option -> score(option).worseRatio() > rule.calmRatio()))
        .orElse(null);
  }

  /**
   * Whether one score is better than another beyond noise: by a tenth in total, by as much in the
   * stretches of the scored part, and by more than chance. Or it silences most breaching windows.
   */
  private boolean beats(Plan.Score score, Plan.Score other) {
    double fair = (double) Arrays.stream(other.counts()).sum() / other.counts().length;
    double chance = 2 * Math.sqrt(other.worseRatio() / fair);
    boolean steadily = isWorthwhile(score.steadyRatio(), other.steadyRatio());
    boolean lower =
        isWorthwhile(score.worseRatio(), other.worseRatio())
            && steadily
            && other.worseRatio() - score.worseRatio() > chance;
    boolean quieter =
        cures(score)
            && other.alerts() > 0
            && (steadily || 4 * score.breachingWindows() < other.breachingWindows());
    return lower || quieter;
  }

  private boolean isWorthOrder(Plan.Score score, Plan.Score other) {
    return cures(score) || score.worseRatio() <= other.worseRatio() * (1 - WORTH_ORDER);
  }

  /** Another hash is one setting, but not cheap beside a table that moves a fraction as much. */
  private static boolean outdoes(Plan.Option other, Plan.Option option) {
    return score(other).worseRatio() <= score(option).worseRatio() * (1 + WORTHWHILE)
        && score(other).trafficMoved() < score(option).trafficMoved() / 2;
  }

  private static boolean isCalm(Plan.Score score) {
    return score.alerts() == 0 && score.worseRatio() < SKEWED;
  }

  private Verdict verdict(Plan.Score score) {
    return new SkewScores(score.counts()).verdict(rule);
  }

  private static Plan.Score score(Plan.Option option) {
    return requireNonNull(option.score());
  }
}
