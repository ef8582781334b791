package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.PLAN;

import java.math.BigDecimal;
import java.nio.file.Path;

/** What a plan tries. */
public final class PlanningOptions {
  static final OptionGroup GROUP = new OptionGroup("Planning");

  public static final Option<Path> OUT =
      GROUP.add(
          Option.of("out", "DIR", Path::of)
              .takenBy(PLAN)
              .describedAs("A new or empty folder for the plan."));
  public static final Option<String> TOPIC =
      GROUP.add(
          Option.of("topic", "NAME", Parsers::text)
              .takenBy(PLAN)
              .describedAs("The topic to plan for, where the run has several."));
  public static final Option<Boolean> ALLOW_SPREAD =
      GROUP.add(
          Option.toggle("allow-spread")
              .takenBy(PLAN)
              .describedAs(
                  "Also try spreading hot cells over several partitions, which loses their order."));
  public static final Option<Double> CAPACITY =
      GROUP.add(
          Option.of(
                  "capacity",
                  "RATE",
                  Parsers.decimal("0.001", "1000000000").andThen(BigDecimal::doubleValue))
              .takenBy(PLAN)
              .describedAs(
                  "Events a second that one consumer handles. Finds the partition count that keeps the peak under half of it."));

  private PlanningOptions() {}
}
