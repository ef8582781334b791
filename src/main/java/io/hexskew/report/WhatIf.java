package io.hexskew.report;

import io.hexskew.finding.WindowDigest;
import io.hexskew.model.Rule;
import io.hexskew.model.Words;
import io.hexskew.skew.AlertRule;
import io.hexskew.skew.Observation;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The incidents that the same windows would have opened under other values of one option, and k.
 *
 * @param note why the option changes little or nothing; may be empty
 */
record WhatIf(String option, List<Integer> ks, List<Row> rows, String note) {
  /** Higher than any score. */
  private static final BigDecimal NEVER = BigDecimal.valueOf(1_000_000);

  /** The default {@code min-events} follows the threshold, so {@code judged} can differ by row. */
  record Row(String limit, String judged, List<Outcome> outcomes) {}

  /**
   * @param alerts how many incidents fired; a dash where that limit leaves every window thin
   * @param lasting how long they lasted in all, since one endless incident also counts as one
   * @param current these are the run's own settings
   */
  record Outcome(String alerts, String lasting, boolean fired, boolean current) {}

  static List<WhatIf> of(List<WindowDigest> windows, Rule rule) {
    return List.of(
        table(
            windows,
            "threshold",
            around(rule.threshold(), "0.5", "0.75", "1.25", "1.5", "2"),
            limit -> rule.withAcute(limit, rule.ratioThreshold(), rule.consecutive()),
            rule),
        table(
            windows,
            "ratio-threshold",
            around(rule.ratioThreshold(), "2", "3", "4", "8", "12"),
            limit -> rule.withAcute(rule.threshold(), limit, rule.consecutive()),
            rule));
  }

  /** A table of one figure says less than a sentence. */
  boolean varies() {
    return !firesAnywhere()
        || rows.stream()
                .flatMap(row -> row.outcomes().stream())
                .map(Outcome::alerts)
                .distinct()
                .count()
            > 1;
  }

  boolean firesAnywhere() {
    return rows.stream().flatMap(row -> row.outcomes().stream()).anyMatch(Outcome::fired);
  }

  private static NavigableSet<BigDecimal> around(BigDecimal own, String... others) {
    NavigableSet<BigDecimal> limits = new TreeSet<>(List.of(own));
    Stream.of(others).map(BigDecimal::new).forEach(limits::add);
    return limits;
  }

  private static WhatIf table(
      List<WindowDigest> windows,
      String option,
      NavigableSet<BigDecimal> limits,
      Function<BigDecimal, Rule> vary,
      Rule own) {
    List<Integer> ks = Stream.of(1, 2, 3, 6, 12, own.consecutive()).distinct().sorted().toList();
    List<Row> rows = new ArrayList<>();
    for (BigDecimal limit : limits) {
      Rule rule = vary.apply(limit);
      List<Observation> seen =
          windows.stream().map(window -> Observation.of(window.load(), rule)).toList();
      List<Outcome> outcomes =
          ks.stream()
              .map(k -> rule.withAcute(rule.threshold(), rule.ratioThreshold(), k))
              .map(tried -> outcome(seen, tried, tried.equals(own)))
              .toList();
      long judged = seen.stream().filter(w -> w.verdict().judged()).count();
      rows.add(new Row(limit.stripTrailingZeros().toPlainString(), Words.number(judged), outcomes));
    }
    WhatIf table = new WhatIf(option, ks, rows, "");
    String other = otherTest(windows, option, vary.apply(NEVER));
    if (table.varies()) {
      return other.isEmpty()
          ? table
          : new WhatIf(
              option, ks, rows, "Whatever --%s is, %s keeps firing.".formatted(option, other));
    }
    return new WhatIf(
        option,
        ks,
        rows,
        "--%s makes no difference. From %s to %s, and with k from %s to %s, the run has %s, because %s. With this run's settings that is %s in all."
            .formatted(
                option,
                rows.get(0).limit(),
                rows.get(rows.size() - 1).limit(),
                ks.get(0),
                ks.get(ks.size() - 1),
                Words.count(
                    Long.parseLong(rows.get(0).outcomes().get(0).alerts().replace(",", "")),
                    "incident"),
                other.isEmpty() ? "the skew is beyond all of these" : other + " keeps firing",
                rows.stream()
                    .flatMap(row -> row.outcomes().stream())
                    .filter(Outcome::current)
                    .findAny()
                    .orElseThrow()
                    .lasting()));
  }

  /** The test that opens incidents under a rule in which this option's own cannot; or empty. */
  private static String otherTest(List<WindowDigest> windows, String option, Rule without) {
    if (windows.stream().anyMatch(window -> window.load().lasting() != null)) {
      return "the lasting test (--lasting-ratio %s)"
          .formatted(without.lastingRatio().toPlainString());
    }
    List<Observation> seen =
        windows.stream().map(window -> Observation.of(window.load(), without)).toList();
    if (!outcome(seen, without, false).fired()) {
      return "";
    }
    return option.equals("threshold")
        ? "the test on the ratio (--ratio-threshold %s)"
            .formatted(without.ratioThreshold().toPlainString())
        : "the test on cov (--threshold %s)".formatted(without.threshold().toPlainString());
  }

  private static Outcome outcome(List<Observation> windows, Rule rule, boolean current) {
    if (windows.stream().noneMatch(w -> w.verdict().judged() || w.lasting() != null)) {
      return new Outcome("–", "", false, current);
    }
    long alerts = 0;
    long millis = 0;
    AlertRule.State state = AlertRule.State.CALM;
    long before = 0;
    for (Observation window : windows) {
      AlertRule.Step step = AlertRule.step(state, window, rule);
      millis += state.firing() ? window.end() - before : 0;
      if (!state.firing() && step.state().firing()) {
        alerts++;
        millis += window.end() - step.changes().get(0).since();
      }
      state = step.state();
      before = window.end();
    }
    String lasting = alerts == 0 ? "" : Words.span(Duration.ofMillis(millis));
    return new Outcome(Words.number(alerts), lasting, alerts > 0, current);
  }
}
