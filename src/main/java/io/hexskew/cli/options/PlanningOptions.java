package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.PLAN;

import io.hexskew.model.Alert.Basis;
import io.hexskew.plan.PlanOptions;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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
                  "Lets the plan recommend spreading hot cells or keys over several partitions, which loses their order."));
  public static final Option<PlanOptions.Rate> CAPACITY =
      GROUP.add(
          Option.of("capacity", "RATE", PlanningOptions::rate)
              .takenBy(PLAN)
              .describedAs(
                  "What one consumer handles a second, in events or as bytes such as 5MB. Finds the partition count that keeps the peak under half of it. Without it, what a scan measured."));
  public static final Option<Integer> CONSUMERS =
      GROUP.add(
          Option.of("consumers", "N", Parsers.whole(1, 100_000))
              .takenBy(PLAN)
              .describedAs(
                  "The members of the consumer group, to assign partitions to by load. Without it, those that a scan saw."));
  public static final Option<Path> ROUTING =
      GROUP.add(
          Option.of("routing", "FILE", Path::of)
              .takenBy(PLAN)
              .describedAs(
                  "The routing table in force. New tables start from it. Without it, the published one."));

  private static final Pattern RATE =
      Pattern.compile(
          "(?<number>\\d{1,12}(\\.\\d{0,6})?|\\.\\d{1,6}) ?(?<bytes>((?<prefix>[kKMG])(?<binary>i)?)?B)?(/s)?");

  private PlanningOptions() {}

  /** The B must be a capital, since 5Mb would be bits. */
  private static PlanOptions.Rate rate(String text) {
    Matcher rate = RATE.matcher(text.strip());
    double number = rate.matches() ? Double.parseDouble(rate.group("number")) : 0;
    if (number < 0.001) {
      throw new IllegalArgumentException(
          "a number from 0.001 for events a second, or bytes such as 800kB, 5MB or 2MiB");
    }
    return new PlanOptions.Rate(
        number * Parsers.bytesIn(rate.group("prefix"), rate.group("binary") != null),
        rate.group("bytes") == null ? Basis.RECORDS : Basis.BYTES,
        null);
  }
}
