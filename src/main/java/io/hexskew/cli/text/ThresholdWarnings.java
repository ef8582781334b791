package io.hexskew.cli.text;

import io.hexskew.model.Rule;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import java.io.PrintWriter;

/** Tells users at start where a topic has too few partitions for the thresholds to mean much. */
public final class ThresholdWarnings {
  private ThresholdWarnings() {}

  public static void tell(Scope scope, Rule rule, PrintWriter err) {
    int n = scope.partitions();
    String has = scope.topic() + " has " + Words.count(n, "partition") + ", so ";
    if (!rule.canFireOn(n)) {
      err.println(
          has
              + "the thresholds cannot be crossed: cov is at most "
              + Words.decimal(Math.sqrt(n - 1), 0)
              + " and ratio at most "
              + n
              + "."
              + (n > 1 ? " Lower --threshold to get alerts." : ""));
    } else if (!rule.canBeSevereOn(n)) {
      err.println(
          has
              + "ratio is at most "
              + n
              + " and cannot make an alert critical. Lower --ratio-threshold for that.");
    }
  }
}
