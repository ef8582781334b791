package io.hexskew.plan.page;

import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Plan;
import io.hexskew.model.Words;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** A plan's options as rows of text, the same in the terminal and on the page. */
public final class OptionTable {
  private record Column(String heading, BiFunction<Plan.Option, Plan.Score, String> text) {}

  private final Plan plan;
  private final List<Column> columns = new ArrayList<>();

  public OptionTable(Plan plan) {
    this.plan = plan;
    String noun = plan.today().grid() == null ? "key" : "cell";
    add("ratio", (option, score) -> Words.times(score.ratio()));
    if (showsBytes()) {
      add("in bytes", (option, score) -> Words.times(score.ratioOf(Basis.BYTES)));
    }
    add("at peak", (option, score) -> Words.times(score.peakRatio()));
    add("cov", (option, score) -> Words.decimal(score.cov(), 2));
    add("busiest", (option, score) -> Words.finePercent(score.busiestShare()));
    add("alerts", (option, score) -> Words.number(score.alerts()));
    add("breaches", (option, score) -> Words.number(score.breachingWindows()));
    add("traffic moved", (option, score) -> Words.finePercent(score.trafficMoved()));
    if (showsNeighbours()) {
      add(
          "neighbours",
          (option, score) ->
              option.neighboursKept() == null ? "–" : Words.finePercent(option.neighboursKept()));
    }
    add(
        "order",
        (option, score) ->
            switch (option.order()) {
              case KEPT -> "kept";
              case PER_FINER_CELL -> "per finer cell";
              case PER_FINER_CELL_IN_HOT_CELLS -> "finer in hot cells";
              case PER_KEY_AND_FIELD -> "per key and field";
              case PER_KEY -> "per key";
              case PER_FIELD -> "per field";
              case LOST_IN_HOT_CELLS -> "lost in hot " + noun + "s";
            });
  }

  public List<String> headings() {
    List<String> headings = new ArrayList<>(List.of("option"));
    columns.forEach(column -> headings.add(column.heading()));
    return headings;
  }

  /** An option's row; only its first column where it has no score. */
  public List<String> row(Plan.Option option) {
    List<String> row = new ArrayList<>(List.of(option.change()));
    Plan.Score score = option.score();
    if (score != null) {
      columns.forEach(column -> row.add(column.text().apply(option, score)));
    }
    return row;
  }

  /** An option and its ratio, where it has one. */
  public String outcome(Plan.Option option) {
    Plan.Score score = option.score();
    return option.change()
        + (score == null
            ? " (not scored)"
            : ", which gives " + Words.times(score.ratioOf(plan.basis())));
  }

  /** A sentence for each option that scores better than the recommended one. */
  public List<String> passedOver() {
    return plan.options().stream()
        .filter(option -> option.passedOver() != null)
        .map(
            option ->
                "%s gives %s, but %s."
                    .formatted(
                        option.change(),
                        Words.times(plan.score(option.id()).ratioOf(plan.basis())),
                        option.passedOver()))
        .toList();
  }

  /** Says what the options were fitted and scored on. */
  public String method() {
    return plan.heldOut()
        ? "Fitted on %s and scored on %s, which the fit never saw."
            .formatted(period(plan.fitted()), period(plan.scored()))
        : "Fitted and scored on " + period(plan.scored()) + ".";
  }

  /** Empty unless the options even out bytes. */
  public String basisNote() {
    return plan.basis() == Basis.BYTES
        ? "Bytes are the problem here, so the options even those out, and \"at peak\", cov and"
            + " \"busiest\" are of bytes."
        : "";
  }

  boolean showsNeighbours() {
    return plan.options().stream().anyMatch(option -> option.neighboursKept() != null);
  }

  /** In UTC, with seconds only where it has any. */
  static String time(Instant instant) {
    return instant.atOffset(ZoneOffset.UTC).toLocalDateTime().toString().replace('T', ' ');
  }

  /** Where they tell another story than records do. */
  private boolean showsBytes() {
    return plan.basis() == Basis.BYTES
        || plan.options().stream()
            .map(Plan.Option::score)
            .anyMatch(
                score ->
                    score != null && Plan.Score.isWorthwhile(score.ratio(), score.worseRatio()));
  }

  private void add(String heading, BiFunction<Plan.Option, Plan.Score, String> text) {
    columns.add(new Column(heading, text));
  }

  private static String period(Plan.Period period) {
    return "%s to %s UTC (%s)"
        .formatted(time(period.from()), time(period.to()), Words.count(period.events(), "record"));
  }
}
