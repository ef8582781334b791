package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.DIFF;

import io.hexskew.rollout.Guardrail;
import java.time.Duration;

/** When a change has made skew worse. */
public final class RolloutOptions {
  static final OptionGroup GROUP = new OptionGroup("Guardrails and rollouts");

  public static final Option<Double> WORSE_BY =
      GROUP.add(
          Option.of("worse-by", "SHARE", Parsers::share)
              .orElse("20%")
              .takenBy(DIFF)
              .describedAs("How far above its baseline the score may rise."));
  public static final Option<Duration> FOR =
      GROUP.add(
          Option.of("for", "SPAN", Parsers.spanOfAtLeast(Duration.ofMillis(1)))
              .takenBy(DIFF)
              .describedAs(
                  "How long it must stay higher to cross the guardrail. Without it, as many windows as fire an alert."));
  public static final Option<Guardrail.Measure> SCORE =
      GROUP.add(
          Option.of("score", "NAME", Parsers.oneOf(Guardrail.Measure.class))
              .orElse("ratio")
              .takenBy(DIFF)
              .describedAs("The score to watch: `ratio`, `cov` or `gini`."));
  public static final Option<String> TOPIC =
      GROUP.add(
          Option.of("topic", "NAME", Parsers::text)
              .takenBy(DIFF)
              .describedAs("Compare only this topic. Without it, every topic of BEFORE."));

  private RolloutOptions() {}
}
