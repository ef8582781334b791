package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.BACKFILL;
import static io.hexskew.cli.options.Verb.SCAN;
import static io.hexskew.cli.options.Verb.WATCH;

import io.hexskew.model.PageOn;
import io.hexskew.model.Rule;
import io.hexskew.model.Words;
import java.math.BigDecimal;
import java.time.Duration;

/** When skew is an incident. */
public final class RuleOptions {
  static final OptionGroup GROUP = new OptionGroup("The alert rule");

  public static final Option<BigDecimal> THRESHOLD =
      GROUP.add(
          Option.of("threshold", "X", Parsers.decimal("0.001", "1000000"))
              .orElse(Rule.DEFAULT.threshold().toString())
              .perTopic()
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs("A window breaches when `cov` is above this."));
  public static final Option<BigDecimal> RATIO_THRESHOLD =
      GROUP.add(
          Option.of("ratio-threshold", "X", Parsers.decimal("1", "1000000"))
              .orElse(Rule.DEFAULT.ratioThreshold().toString())
              .perTopic()
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs(
                  "A window also breaches when `ratio` is above this, which catches one hot partition among many."));
  public static final Option<Integer> CONSECUTIVE =
      GROUP.add(
          Option.of("consecutive", "K", Parsers.whole(1, 10_000))
              .orElse(String.valueOf(Rule.DEFAULT.consecutive()))
              .perTopic()
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs("Windows in a row that it takes to fire, escalate or clear."));
  public static final Option<BigDecimal> CLEAR_FACTOR =
      GROUP.add(
          Option.of("clear-factor", "X", Parsers.decimal("0.001", "1"))
              .orElse(Rule.DEFAULT.clearFactor().toString())
              .perTopic()
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs("To clear, both scores must fall to this share of their thresholds."));
  public static final Option<Long> MIN_EVENTS =
      GROUP.add(
          Option.of("min-events", "N", Parsers.count(1, 1_000_000_000_000L))
              .perTopic()
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs(
                  "A window with fewer events is `thin` and not judged. Without it, ceil(5 n / min(threshold, 1)^2) on n partitions."));
  public static final Option<Duration> QUIET_TIMEOUT =
      GROUP.add(
          Option.of("quiet-timeout", "SPAN", Parsers.spanOfAtLeast(Duration.ofSeconds(1)))
              .orElse(Words.span(Rule.DEFAULT.quietTimeout()))
              .perTopic()
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs("This long a run of thin windows resolves an alert."));
  public static final Option<Duration> LASTING_SPAN =
      GROUP.add(
          Option.of(
                  "lasting-span",
                  "SPAN",
                  Parsers.zeroOrSpan(Duration.ofHours(1), Duration.ofDays(30)))
              .orElse(Words.span(Rule.DEFAULT.lastingSpan()))
              .perTopic()
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs(
                  "Skew in most of the judged hours of this span is `lasting`. 0 turns off the lasting test, the test on bytes and the allowance for quiet hours. `scan` takes its range, where that is shorter."));
  public static final Option<BigDecimal> LASTING_RATIO =
      GROUP.add(
          Option.of("lasting-ratio", "X", Parsers.decimal("1.1", "1000000"))
              .orElse(Rule.DEFAULT.lastingRatio().toString())
              .perTopic()
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs(
                  "The fair shares of records or bytes from which one partition's load is `lasting` skew."));

  public static final Option<PageOn> PAGE_ON =
      GROUP.add(
          Option.of(
                  "page-on",
                  "WHAT",
                  Parsers.oneOf("lag", "ratio")
                      .andThen(word -> word.equals("lag") ? PageOn.LAG : PageOn.RATIO))
              .perTopic()
              .takenBy(WATCH)
              .describedAs(
                  "`lag`: only lag on the hot partition is critical. `ratio`: also `ratio-threshold`, whatever the impact. Without it, `lag` where groups are watched, and `ratio` where none is or a named one cannot be read."));

  private RuleOptions() {}
}
