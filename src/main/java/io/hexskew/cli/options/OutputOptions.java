package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.BACKFILL;
import static io.hexskew.cli.options.Verb.DIFF;
import static io.hexskew.cli.options.Verb.INSPECT;
import static io.hexskew.cli.options.Verb.SCAN;
import static io.hexskew.cli.options.Verb.WATCH;
import static io.hexskew.cli.options.Verb.WHY;

/** Where results go, and what they hold. */
public final class OutputOptions {
  static final OptionGroup GROUP = new OptionGroup("Results");

  public static final Option<String> OUT =
      GROUP.add(
          Option.of("out", "RUN", Parsers::text)
              .takenBy(BACKFILL, SCAN)
              .describedAs(
                  "The run folder to write; new or empty. Without it, `scan` leaves none."));
  public static final Option<String> ALERT_TOPIC =
      GROUP.add(
          Option.of("alert-topic", "NAME", Parsers::text)
              .takenBy(WATCH, BACKFILL)
              .describedAs(
                  "Where alerts go. A backfill sends none, and `watch` none that ended before launch, unless this is named.")
              .orElse("hexskew-alerts"));
  public static final Option<String> WINDOW_TOPIC =
      GROUP.add(
          Option.of("window-topic", "NAME", Parsers::text)
              .takenBy(WATCH, BACKFILL)
              .describedAs("Also publish every window to this topic."));
  public static final Option<Boolean> EXACTLY_ONCE =
      GROUP.add(
          Option.toggle("exactly-once")
              .takenBy(WATCH, BACKFILL)
              .describedAs(
                  "Publish in Kafka transactions, committed at each checkpoint, instead of at least once.")
              .orElse("false"));
  public static final Option<Integer> TOP_CELLS =
      GROUP.add(
          Option.of("top-cells", "N", Parsers.whole(1, 1000))
              .perTopic()
              .takenBy(WATCH, BACKFILL)
              .describedAs("Cells named in each window.")
              .orElse("10"));
  public static final Option<Boolean> JSON =
      GROUP.add(
          Option.toggle("json")
              .takenBy(WHY, INSPECT, DIFF, SCAN)
              .describedAs("Print JSON in place of text."));

  private OutputOptions() {}
}
