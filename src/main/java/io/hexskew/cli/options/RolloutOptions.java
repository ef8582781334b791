package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.DIFF;
import static io.hexskew.cli.options.Verb.ROLLOUT;

import io.hexskew.diff.Guardrail;
import java.time.Duration;

/** How a table goes live, and when a change has made skew worse. */
public final class RolloutOptions {
  static final OptionGroup GROUP = new OptionGroup("Guardrails and rollouts");

  public static final Option<Double> WORSE_BY =
      GROUP.add(
          Option.of("worse-by", "SHARE", Parsers::share)
              .orElse("20%")
              .takenBy(DIFF, ROLLOUT)
              .describedAs("How far above its baseline the score may rise."));
  public static final Option<Duration> FOR =
      GROUP.add(
          Option.of("for", "SPAN", Parsers.spanOfAtLeast(Duration.ofMillis(1)))
              .takenBy(DIFF, ROLLOUT)
              .describedAs(
                  "How long it must stay higher to cross the guardrail. Without it, as many windows as fire an alert."));
  public static final Option<Guardrail.Measure> SCORE =
      GROUP.add(
          Option.of("score", "NAME", Parsers.oneOf(Guardrail.Measure.class))
              .orElse("ratio")
              .takenBy(DIFF, ROLLOUT)
              .describedAs("The score to watch: `ratio`, `cov` or `gini`."));
  public static final Option<String> TOPIC =
      GROUP.add(
          Option.of("topic", "NAME", Parsers::text)
              .takenBy(DIFF)
              .describedAs("Compare only this topic. Without it, every topic of BEFORE."));
  public static final Option<Boolean> FAIL_IF_SKEWED =
      GROUP.add(
          Option.toggle("fail-if-skewed")
              .orElse("false")
              .takenBy(DIFF)
              .describedAs("Exit 4 where AFTER is no worse, but still skewed."));
  public static final Option<String> ROUTING_TOPIC =
      GROUP.add(
          Option.of("routing-topic", "NAME", Parsers::text)
              .orElse("hexskew-routing")
              .takenBy(ROLLOUT)
              .describedAs("The compacted topic that producers follow. Created if it is missing."));
  public static final Option<Integer> STAGES =
      GROUP.add(
          Option.of("stages", "N", Parsers.whole(1, 100))
              .orElse("3")
              .takenBy(ROLLOUT)
              .describedAs("In how many stages, at most, the keys move. Each is judged."));
  public static final Option<Boolean> DRY_RUN =
      GROUP.add(
          Option.toggle("dry-run")
              .orElse("false")
              .takenBy(ROLLOUT)
              .describedAs("Run the shadow check, print the stages, and publish nothing."));
  public static final Option<Boolean> REVERT =
      GROUP.add(
          Option.toggle("revert")
              .orElse("false")
              .takenBy(ROLLOUT)
              .describedAs("Return to the table before, or undo an unfinished rollout."));
  public static final Option<Boolean> ALLOW_REORDER =
      GROUP.add(
          Option.toggle("allow-reorder")
              .orElse("false")
              .takenBy(ROLLOUT)
              .describedAs("Move keys even while a group without `OrderedConsumer` lags on them."));
  public static final Option<Duration> PATIENCE =
      GROUP.add(
          Option.of("patience", "SPAN", Parsers.spanOfAtLeast(Duration.ofSeconds(1)))
              .orElse("2m")
              .takenBy(ROLLOUT)
              .describedAs("How long a stage waits for consumers that make no progress."));
  public static final Option<Duration> SETTLE =
      GROUP.add(
          Option.of("settle", "SPAN", Parsers.spanOfAtLeast(Duration.ofMillis(100)))
              .orElse("3s")
              .takenBy(ROLLOUT)
              .describedAs(
                  "How long a switch waits for records that were sent the old way; up to ten times as long while they keep coming. Keep it over twice the producers' `linger.ms`."));

  private RolloutOptions() {}
}
