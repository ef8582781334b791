package io.hexskew.plan;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import io.hexskew.model.Words;
import io.hexskew.routing.KnownPartitioner;
import io.hexskew.skew.SkewScores;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which option to take, and why.
 *
 * @param option its id
 */
record Advice(String option, String sentences) {
  /** A difference in max/mean of less than this share is not worth paying for. */
  private static final double WORTHWHILE = 0.1;

  /**
   * What decides, besides the options.
   *
   * @param firing the run ends in an open incident
   * @param repair what is wrong with the records themselves, if that causes the skew
   * @param otherwise what to try when no option ends the skew, as a clause
   * @param strained a consumer passes half of the capacity that the user gave
   * @param bestTable the option that {@code routing.json} carries out
   */
  record Situation(
      Rule rule,
      boolean firing,
      @Nullable String repair,
      String otherwise,
      boolean strained,
      Producer producer,
      String bestTable) {}

  /** The cheapest option that ends the skew, else the cheapest that does about as well as any. */
  static Advice of(List<Plan.Option> options, Situation situation) {
    Rule rule = situation.rule();
    Plan.Score today = score(options.get(0));
    Verdict verdict = new SkewScores(today.counts()).verdict(rule);
    if (verdict == Verdict.THIN) {
      return noChange(
          "the run has too few events to tell skew from chance. Backfill a longer range");
    }
    if (!situation.firing() && today.alerts() == 0 && verdict != Verdict.BREACH) {
      return noChange(
          "the topic is healthy, with max/mean "
              + ratio(today)
              + " and no alert in the scored part"
              + (situation.strained() ? ". It is short of capacity, though" : ""));
    }
    if (situation.repair() != null) {
      return noChange(situation.repair());
    }
    List<Plan.Option> changes =
        options.stream()
            .skip(1)
            .filter(option -> option.score() != null && score(option).ratio() < today.ratio())
            .toList();
    List<Plan.Option> cures =
        changes.stream().filter(option -> cures(score(option), rule)).toList();
    // A table would leave every cell that it has not met to the faulty partitioner.
    boolean badHash = situation.producer().partitioner() == KnownPartitioner.MODULO;
    // The sort is stable, so the cheapest of equals comes first.
    return cures.stream()
        .filter(option -> cures.stream().noneMatch(other -> outdoes(other, option)))
        .sorted(
            Comparator.comparing(
                    (Plan.Option option) -> !(badHash && option.id().equals(Candidates.HASH)))
                .thenComparing(option -> option.order() != Plan.Order.KEPT)
                .thenComparing(option -> new SkewScores(score(option).counts()).band()))
        .findFirst()
        .map(option -> new Advice(option.id(), predict(option, today, situation) + "."))
        .orElseGet(() -> relief(changes, today, situation));
  }

  /** Another hash is one setting, but not cheap beside a table that moves a fraction as much. */
  private static boolean outdoes(Plan.Option other, Plan.Option option) {
    return other.order() == Plan.Order.KEPT
        && score(other).ratio() <= score(option).ratio() * (1 + WORTHWHILE)
        && score(other).trafficMoved() < score(option).trafficMoved() / 2;
  }

  private static Advice relief(List<Plan.Option> changes, Plan.Score today, Situation situation) {
    double best = changes.stream().mapToDouble(o -> score(o).ratio()).min().orElse(today.ratio());
    double enough = Math.min(best * (1 + WORTHWHILE), today.ratio() * (1 - WORTHWHILE));
    return changes.stream()
        .filter(option -> score(option).ratio() <= enough)
        .findFirst()
        .map(
            option ->
                new Advice(
                    option.id(),
                    predict(option, today, situation)
                        + ". No option ends the skew: "
                        + situation.otherwise()
                        + "."))
        .orElseGet(
            () -> noChange("no option does much for this skew. Instead, " + situation.otherwise()));
  }

  private static boolean cures(Plan.Score score, Rule rule) {
    return score.alerts() == 0 && new SkewScores(score.counts()).verdict(rule) == Verdict.CLEAR;
  }

  private static String predict(Plan.Option option, Plan.Score today, Situation situation) {
    Plan.Score score = score(option);
    String file =
        option.id().equals(situation.bestTable()) ? Proposal.ROUTING : Proposal.RECOMMENDED;
    String order =
        switch (option.order()) {
          case KEPT -> "order within each cell is kept";
          case PER_FINER_CELL -> "order holds only within each finer cell";
          case LOST_IN_HOT_CELLS -> "the spread cells lose their order";
        };
    return "%s%s%s: predicted max/mean %s instead of %s, and %s instead of %s; %s of the traffic moves, and %s"
        .formatted(
            option.change(),
            Candidates.TABLES.contains(option.id()) ? " with " + file : "",
            situation.producer().keys() == Producer.Keys.NOT_CELLS
                ? ", once producers key by cell"
                : "",
            ratio(score),
            ratio(today),
            Words.count(score.breachingWindows(), "breaching window"),
            Words.number(today.breachingWindows()),
            Words.percent(score.trafficMoved()),
            order);
  }

  private static Advice noChange(String reason) {
    return new Advice(Candidates.NO_CHANGE, "No change: " + reason + ".");
  }

  private static Plan.Score score(Plan.Option option) {
    return requireNonNull(option.score());
  }

  private static String ratio(Plan.Score score) {
    return Words.decimal(score.ratio(), 2);
  }
}
