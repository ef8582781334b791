package io.hexskew.plan;

import io.hexskew.finding.Finding;
import io.hexskew.finding.Limits;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Plan;
import io.hexskew.model.Rule;
import io.hexskew.model.Words;
import io.hexskew.plan.fix.Candidate;
import io.hexskew.plan.fix.PlanInput;
import io.hexskew.plan.traffic.ProducerModel;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What to do about a finding.
 *
 * @param option null where the topic is skewed and only the user can choose
 * @param choices what else could end the skew, where the option does not
 */
record Advice(@Nullable Candidate option, String sentences, List<Candidate> choices) {
  /** {@code strained}: a consumer passes half of its capacity. */
  static Advice of(PlanInput input, OptionRanking ranking, Instructions words, boolean strained) {
    Finding finding = input.finding();
    Candidate none = ranking.none();
    Candidate best = ranking.best();
    String capacity = strained ? " It is short of capacity, though." : "";
    boolean stale = input.producer().isStale();
    if (finding.hot() == null && !stale) {
      String verdict =
          switch (finding.state()) {
            case UNJUDGED -> "No advice, since the run gives no verdict.";
            case RISING -> "No change yet: plan again if the skew of the last windows lasts.";
            default -> "No change: the topic is healthy.";
          };
      return new Advice(none, verdict + capacity, List.of());
    }
    if (finding.ended() && ranking.cures(none) && !stale) {
      return new Advice(none, "No change: the skew is over." + capacity, List.of());
    }
    if (best == null) {
      String text =
          "Choose one of the changes below. Each gives up some order, since no layout that keeps it helps.";
      return new Advice(null, text, ranking.choices(null));
    }
    Plan.Score score = ranking.find(best);
    if (score == null) {
      return new Advice(best, best.change() + ".", List.of());
    }
    String gain = gain(best, input, ranking, words);
    return ranking.cures(best)
        ? new Advice(best, gain + staysOpen(score, input), List.of())
        : new Advice(best, gain + remains(best, score, input), ranking.choices(best));
  }

  private static String gain(
      Candidate option, PlanInput input, OptionRanking ranking, Instructions words) {
    Plan.Consumers consumers = option.consumers();
    if (consumers != null) {
      return "%s: the busiest member goes from %s to %s its fair share, and no producer changes."
          .formatted(
              option.change(),
              Words.times(consumers.presentRatio()),
              Words.times(consumers.ratio()));
    }
    Plan.Score score = ranking.score(option);
    Basis basis = input.traffic().basis();
    ProducerModel producer = input.producer();
    String gain =
        "%s%s%s: the busiest partition goes from %s to %s its fair share%s%s."
            .formatted(
                option.change(),
                option.table() == null ? "" : " with " + Plan.ROUTING,
                producer.keys() == ProducerModel.Keys.ROLLED_UP && !option.rekeys()
                    ? ", once producers key by the run's cells"
                    : "",
                Words.times(ranking.score(ranking.none()).ratioOf(basis)),
                Words.times(score.ratioOf(basis)),
                basis == Basis.BYTES ? " of bytes" : "",
                ranking.cures(option) ? ", which ends the skew" : "");
    if (!Instructions.movesKeys(option)) {
      return gain;
    }
    String keys = producer.placedBy() == null ? "finer cells" : producer.noun();
    return "%s %s of the traffic moves, %sand %s."
        .formatted(
            gain,
            StringUtils.capitalize(Words.finePercent(score.trafficMoved())),
            option.rekeys() && option.table() != null ? "producers must key by " + keys + ", " : "",
            words.order(option));
  }

  private static String staysOpen(Plan.Score score, PlanInput input) {
    Rule rule = input.traffic().rule();
    return input.finding().firing() && rule.testsLasting() && score.worseRatio() > rule.calmRatio()
        ? " A lasting incident that is open resolves only once its partition is at %s or under."
            .formatted(Words.times(rule.calmRatio()))
        : "";
  }

  private static String remains(Candidate option, Plan.Score score, PlanInput input) {
    if (option.consumers() != null) {
      return " The partitions stay skewed.";
    }
    Basis basis = input.traffic().basis();
    Basis other = basis == Basis.BYTES ? Basis.RECORDS : Basis.BYTES;
    double limit = Limits.skewed(input.traffic().rule(), option.partitions());
    if (score.ratioOf(basis) >= limit) {
      return " Skew remains.";
    }
    return score.ratioOf(other) >= limit
        ? " Skew remains in %s, at %s."
            .formatted(Words.name(other), Words.times(score.ratioOf(other)))
        : " Skew remains at times, with " + Words.count(score.alerts(), "alert") + ".";
  }
}
