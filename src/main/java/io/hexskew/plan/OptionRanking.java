package io.hexskew.plan;

import static io.hexskew.model.Plan.Score.isWorthwhile;
import static java.util.Objects.requireNonNull;

import io.hexskew.finding.Limits;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Plan;
import io.hexskew.model.Rule;
import io.hexskew.plan.fix.Candidate;
import io.hexskew.plan.fix.Candidate.Role;
import io.hexskew.skew.SkewScores;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among scored options. A more disruptive one must clearly beat the less disruptive ones.
 */
final class OptionRanking {
  /** New keys or lost order that do not even end the skew must gain this share. */
  private static final double WORTH_ORDER = 0.25;

  /** The {@link #price} of giving up a hot key's order altogether. */
  private static final int HIGHEST_PRICE = 3;

  private final List<Candidate> options;
  private final Map<Candidate, Plan.Score> scores;
  private final Rule rule;
  private final Basis basis;

  /** Ranks options that come cheapest first, starting with no change. */
  OptionRanking(
      List<Candidate> options, Map<Candidate, Plan.Score> scores, Rule rule, Basis basis) {
    this.options = options;
    this.scores = scores;
    this.rule = rule;
    this.basis = basis;
  }

  Candidate none() {
    return options.get(0);
  }

  Plan.@Nullable Score find(Candidate option) {
    return scores.get(option);
  }

  Plan.Score score(Candidate option) {
    return requireNonNull(scores.get(option));
  }

  /** Whether the scored windows would show no skew under an option. */
  boolean cures(Candidate option) {
    Plan.Score score = scores.get(option);
    return score != null
        && option.consumers() == null
        && score.alerts() == 0
        && score.worseRatio() < Limits.skewed(rule, option.partitions())
        && !new SkewScores(score.counts()).breaches(rule);
  }

  /** A repair, else the best layout, else relief for the consumers. Null where nothing helps. */
  @Nullable Candidate best() {
    return in(Role.REPAIR)
        .findFirst()
        .or(this::bestLayout)
        .or(() -> in(Role.RELIEF).findFirst())
        .orElse(null);
  }

  /** What the user may still choose that could do better than {@code taken}. */
  List<Candidate> choices(@Nullable Candidate taken) {
    Candidate held = toBeat(taken);
    return in(Role.CHOICE)
        .filter(option -> find(option) == null || beats(option, held))
        .sorted(Comparator.comparing(option -> find(option) == null))
        .toList();
  }

  /** Why an option with a lower ratio than the recommended one was not; null for any other. */
  @Nullable String passedOver(Candidate option, @Nullable Candidate recommended) {
    Candidate taken = toBeat(recommended);
    if (find(option) == null
        || option == recommended
        || Math.round(10 * score(option).ratioOf(basis))
            >= Math.round(10 * score(taken).ratioOf(basis))) {
      return null;
    }
    if (option.objection() != null) {
      return option.objection();
    }
    if (recommended != null && recommended.role() == Role.REPAIR) {
      return "it would hide the fault in the producers";
    }
    if (growsInVain(option)) {
      return "skew would remain, and partitions cannot be removed again";
    }
    if (price(option) > price(taken)) {
      return (option.order() == Plan.Order.KEPT ? "it needs new keys" : "it gives up more order")
          + (cures(taken) ? ", and the skew ends without that" : ", and gains too little for that");
    }
    if (!beats(option, taken)) {
      return "its gain is small, or not steady over the scored windows";
    }
    return score(option).trafficMoved() > score(taken).trafficMoved()
        ? "it moves more of the traffic, and the smaller change is enough"
        : "the simpler change is enough";
  }

  /** The option whose partitions' loads are left once {@code taken} is carried out. */
  private Candidate toBeat(@Nullable Candidate taken) {
    return taken == null || taken.consumers() != null || find(taken) == null ? none() : taken;
  }

  private Stream<Candidate> in(Role... roles) {
    return options.stream().skip(1).filter(option -> List.of(roles).contains(option.role()));
  }

  /** What an option gives up besides the traffic that it moves: today's keys, and order. */
  private static int price(Candidate option) {
    return option.order() == Plan.Order.LOST_IN_HOT_CELLS
        ? HIGHEST_PRICE
        : (option.rekeys() ? 1 : 0) + (option.order() == Plan.Order.KEPT ? 0 : 1);
  }

  private Optional<Candidate> bestLayout() {
    Optional<Candidate> best = Optional.empty();
    for (int p = 0; p <= HIGHEST_PRICE && best.filter(this::cures).isEmpty(); p++) {
      int price = p;
      Candidate held = best.orElse(none());
      Optional<Candidate> pick =
          pick(
              in(Role.PREFERRED, Role.USUAL)
                  .filter(option -> find(option) != null && price(option) == price)
                  .filter(option -> beats(option, held) && !growsInVain(option))
                  .filter(option -> price == 0 || isWorthOrder(option, held))
                  .toList());
      best = pick.isPresent() ? pick : best;
    }
    return best;
  }

  /** The cheapest that ends the skew, else the cheapest that does about as well as any. */
  private Optional<Candidate> pick(List<Candidate> gains) {
    List<Candidate> cures = gains.stream().filter(this::cures).toList();
    double lowest = gains.stream().mapToDouble(o -> score(o).worseRatio()).min().orElse(0);
    List<Candidate> good =
        cures.isEmpty()
            ? gains.stream().filter(o -> !isWorthwhile(lowest, score(o).worseRatio())).toList()
            : cures;
    // An open incident resolves only at the calm ratio, so get there, or as near as any option
    // does.
    double enough = Math.max(rule.calmRatio(), lowest * (1 + Plan.Score.WORTHWHILE));
    // Of equals, min returns the first, which is the cheapest.
    return good.stream()
        .filter(option -> good.stream().noneMatch(other -> outdoes(score(other), score(option))))
        .min(
            Comparator.comparing(Candidate::role)
                .thenComparing(option -> score(option).worseRatio() > enough));
  }

  /**
   * Whether one option is better than another beyond noise: by a tenth in total, by as much in the
   * quarters of the scored part, and by more than chance. Or it silences most breaching windows.
   */
  private boolean beats(Candidate option, Candidate held) {
    Plan.Score score = score(option);
    Plan.Score other = score(held);
    double fair = (double) Arrays.stream(other.counts()).sum() / other.counts().length;
    double chance = 2 * Math.sqrt(other.worseRatio() / fair);
    boolean steadily = isWorthwhile(score.steadyRatio(), other.steadyRatio());
    boolean lower =
        isWorthwhile(score.worseRatio(), other.worseRatio())
            && steadily
            && other.worseRatio() - score.worseRatio() > chance;
    boolean quieter =
        cures(option)
            && other.alerts() > 0
            && (steadily || 4 * score.breachingWindows() < other.breachingWindows());
    return lower || quieter;
  }

  private boolean growsInVain(Candidate option) {
    return option.partitions() > none().partitions() && !cures(option);
  }

  private boolean isWorthOrder(Candidate option, Candidate held) {
    return cures(option)
        || score(option).worseRatio() <= score(held).worseRatio() * (1 - WORTH_ORDER);
  }

  /** Another hash is one setting, but not cheap beside a table that moves a fraction as much. */
  private static boolean outdoes(Plan.Score other, Plan.Score option) {
    return other.worseRatio() <= option.worseRatio() * (1 + Plan.Score.WORTHWHILE)
        && other.trafficMoved() < option.trafficMoved() / 2;
  }
}
