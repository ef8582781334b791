package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.DIFF;
import static io.hexskew.cli.options.Verb.ROLLOUT;

import io.hexskew.diff.Guardrail;
import io.hexskew.kafka.PublishedTables;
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
              .orElse(PublishedTables.DEFAULT_TOPIC)
              .takenBy(ROLLOUT)
              .describedAs(
                  "The compacted topic that clients follow. They answer on the topic of that name with `-acks` appended. Both are created if they are missing."));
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
              .describedAs(
                  "Run the shadow check and the roll call, print the stages, and move no key."));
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
              .describedAs("Move keys even where some producer or group cannot keep their order."));
  public static final Option<Duration> ROLL_CALL =
      GROUP.add(
          Option.of("roll-call", "SPAN", Parsers.spanOfAtLeast(Duration.ofMillis(100)))
              .takenBy(ROLLOUT)
              .describedAs(
                  "How long to read the topic for producers that do not answer. Without it, one `--window` and at least 10 s."));
  public static final Option<Duration> MAX_HOLD =
      GROUP.add(
          Option.of("max-hold", "SPAN", Parsers.spanOfAtLeast(Duration.ofSeconds(1)))
              .orElse("1m")
              .takenBy(ROLLOUT)
              .describedAs(
                  "How long a group may hold a partition that takes keys. A longer estimate refuses the rollout, and a longer hold rolls it back."));
  public static final Option<Boolean> RELEASE =
      GROUP.add(
          Option.toggle("release")
              .orElse("false")
              .takenBy(ROLLOUT)
              .describedAs(
                  "End the open holds of the named groups, or of all, and give up the order of the held keys."));
  public static final Option<Duration> PATIENCE =
      GROUP.add(
          Option.of("patience", "SPAN", Parsers.spanOfAtLeast(Duration.ofSeconds(1)))
              .orElse("2m")
              .takenBy(ROLLOUT)
              .describedAs("How long to wait for clients that make no progress."));
  public static final Option<Duration> SETTLE =
      GROUP.add(
          Option.of("settle", "SPAN", Parsers.spanOfAtLeast(Duration.ofMillis(100)))
              .orElse("3s")
              .takenBy(ROLLOUT)
              .describedAs(
                  "With `--allow-reorder`, how long a switch waits for the records of producers that cannot acknowledge it."));

  private RolloutOptions() {}
}
