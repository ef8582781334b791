package io.hexskew.plan;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Rule;
import io.hexskew.model.Words;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Which option to take, with its gain and its cost in words.
 *
 * @param option its id
 */
record Advice(String option, String sentences) {
  /**
   * What decides, besides the options.
   *
   * @param firing the run ends in an open incident
   * @param judged most of the traffic was in windows that were judged
   * @param repair what is wrong with the records themselves, if that causes the skew
   * @param otherwise what to try when no option ends the skew, as a clause
   * @param strained a consumer passes half of the capacity that the user gave
   */
  record Situation(
      Basis basis,
      boolean firing,
      boolean judged,
      @Nullable String repair,
      String otherwise,
      boolean strained,
      ProducerModel producer,
      Plan.@Nullable Consumers consumers) {}

  static Advice of(OptionRanking ranking, Situation situation) {
    Plan.Score today = ranking.today();
    if (ranking.isThin()) {
      return noChange(
          "the run has too few events to tell skew from chance. Backfill a longer range");
    }
    if (!situation.firing() && !ranking.isSkewedToday()) {
      String share =
          "the busiest partition takes " + Words.times(today.ratio()) + " its fair share";
      return noChange(
          (situation.judged()
                  ? "the topic is healthy. In the scored part " + share + ", and no alert fires"
                  : "in total "
                      + share
                      + ", but most of the traffic is in windows that were not"
                      + " judged, so this is no verdict. Backfill with a longer --window")
              + (situation.strained() ? ". It is short of capacity, though" : ""));
    }
    // Routing around broken records would hide them, but a new key replaces the broken one.
    Plan.Option best =
        ranking.best(
            option -> situation.repair() == null || option.order() == Plan.Order.PER_FIELD);
    if (best != null) {
      Plan.Score score = requireNonNull(best.score());
      String remains =
          ranking.cures(score)
              ? staysOpen(score, ranking, situation)
              : " " + remains(score, situation);
      return new Advice(best.id(), predict(best, ranking, situation) + remains);
    }
    if (situation.repair() != null) {
      return noChange(situation.repair());
    }
    Plan.Consumers consumers = situation.consumers();
    if (consumers != null
        && OptionRanking.isWorthwhile(consumers.ratio(), consumers.rangeRatio())) {
      return new Advice(
          Candidates.CONSUMERS,
          "Deal partitions to consumers by load: the busiest member goes from %s to %s its fair share, and no producer changes. The partitions stay skewed: %s."
              .formatted(
                  Words.times(consumers.rangeRatio()),
                  Words.times(consumers.ratio()),
                  situation.otherwise()));
    }
    return noChange(
        "no option gains more than noise on this skew. Instead, " + situation.otherwise());
  }

  private static String predict(Plan.Option option, OptionRanking ranking, Situation situation) {
    Plan.Score score = requireNonNull(option.score());
    Plan.Score today = ranking.today();
    Basis basis = situation.basis();
    return "%s%s%s: the busiest partition goes from %s to %s its fair share%s%s. %s of the traffic moves, %sand %s."
        .formatted(
            option.change(),
            option.table() == null ? "" : " with " + Proposal.ROUTING,
            situation.producer().keys() == ProducerModel.Keys.ROLLED_UP && !option.rekeys()
                ? ", once producers key by the run's cells"
                : "",
            Words.times(today.ratioOf(basis)),
            Words.times(score.ratioOf(basis)),
            basis == Basis.BYTES ? " of bytes" : "",
            ranking.cures(score) ? ", which ends the skew" : "",
            StringUtils.capitalize(Words.finePercent(score.trafficMoved())),
            option.rekeys() && option.table() != null ? "producers must key by finer cells, " : "",
            order(option.order(), situation.producer().noun()));
  }

  private static String order(Plan.Order order, String noun) {
    return switch (order) {
      case KEPT -> "order within each " + noun + " is kept";
      case PER_FINER_CELL -> "order holds only within each finer cell";
      case PER_FINER_CELL_IN_HOT_CELLS ->
          "in the split cells order holds only within each finer cell";
      case PER_KEY_AND_FIELD -> "one key's records stay in order only where that field is the same";
      case PER_FIELD -> "order by today's key is lost: it holds only where that field is the same";
      case LOST_IN_HOT_CELLS -> "the spread " + noun + "s lose their order";
    };
  }

  private static String staysOpen(Plan.Score score, OptionRanking ranking, Situation situation) {
    Rule rule = ranking.rule();
    return situation.firing() && rule.testsLasting() && score.worseRatio() > rule.calmRatio()
        ? " A lasting incident that is open resolves only once its partition is at %s or under."
            .formatted(Words.times(rule.calmRatio()))
        : "";
  }

  private static String remains(Plan.Score score, Situation situation) {
    Basis other = situation.basis() == Basis.BYTES ? Basis.RECORDS : Basis.BYTES;
    String where = "";
    if (score.ratioOf(situation.basis()) < OptionRanking.SKEWED) {
      where =
          score.ratioOf(other) >= OptionRanking.SKEWED
              ? " in %s, at %s".formatted(Words.name(other), Words.times(score.ratioOf(other)))
              : " at times, with " + Words.count(score.alerts(), "alert");
    }
    return "Skew remains" + where + ": " + situation.otherwise() + ".";
  }

  private static Advice noChange(String reason) {
    return new Advice(Candidates.NO_CHANGE, "No change: " + reason + ".");
  }
}
