package io.hexskew.plan;

import io.hexskew.model.Words;
import java.util.List;

/** The options as rows of text, the same in the terminal and on the page. */
public final class OptionTable {
  public static final List<String> HEADINGS =
      List.of(
          "option",
          "max/mean",
          "at peak",
          "cov",
          "busiest",
          "alerts",
          "breaches",
          "cells moved",
          "traffic moved",
          "order");

  private OptionTable() {}

  /** An option's row; only its first column where it has no score. */
  public static List<String> row(Plan.Option option) {
    Plan.Score score = option.score();
    if (score == null) {
      return List.of(option.change());
    }
    return List.of(
        option.change(),
        Words.decimal(score.ratio(), 2),
        Words.decimal(score.peakRatio(), 2),
        Words.decimal(score.cov(), 2),
        percent(score.busiestShare()),
        Words.number(score.alerts()),
        Words.number(score.breachingWindows()),
        percent(score.cellsMoved()),
        percent(score.trafficMoved()),
        switch (option.order()) {
          case KEPT -> "kept";
          case PER_FINER_CELL -> "per finer cell";
          case LOST_IN_HOT_CELLS -> "lost in hot cells";
        });
  }

  /** Says what the options were fitted and scored on. */
  public static String method(Plan plan) {
    return plan.heldOut()
        ? "Fitted on %s and scored on %s, which the fit never saw."
            .formatted(period(plan.fitted()), period(plan.scored()))
        : "Fitted and scored on " + period(plan.scored()) + ".";
  }

  /** With a decimal, since one of a thousand partitions carries a tenth of a percent. */
  public static String percent(double share) {
    return share > 0 && share < 0.0005 ? "<0.1%" : Words.decimal(100 * share, 1) + "%";
  }

  private static String period(Plan.Period period) {
    return "%s to %s (%s)"
        .formatted(period.from(), period.to(), Words.count(period.events(), "event"));
  }
}
