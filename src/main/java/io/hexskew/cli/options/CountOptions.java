package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.BACKFILL;
import static io.hexskew.cli.options.Verb.SCAN;
import static io.hexskew.cli.options.Verb.WATCH;

import io.hexskew.model.CountMode;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** Which records are counted, how, and into which windows. */
public final class CountOptions {
  static final OptionGroup GROUP = new OptionGroup("Range and counting");

  public static final Option<Duration> WINDOW =
      GROUP.add(
          Option.of("window", "SPAN", Parsers.spanOfAtLeast(Duration.ofSeconds(1)))
              .perTopic()
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs(
                  "The size of the tumbling windows, on record timestamps. `scan` takes smaller ones for a range under an hour.")
              .orElse("5m"));
  public static final Option<Duration> GRACE =
      GROUP.add(
          Option.of("grace", "SPAN", Parsers::span)
              .perTopic()
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs("How long a window waits for records that are out of order.")
              .orElse("30s"));
  public static final Option<CountMode> COUNT =
      GROUP.add(
          Option.of("count", "MODE", Parsers.oneOf(CountMode.class))
              .perTopic()
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs(
                  "`records` reads everything. `sample` reads a few batches, and is the default for topics that a pattern finds. `offsets` knows no keys or bytes.")
              .orElse("records")
              .orElseIn(SCAN, "sample"));

  public static final Option<Long> SAMPLE_BYTES_PER_SECOND =
      GROUP.add(
          Option.of("sample-bytes-per-second", "SIZE", Parsers::size)
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs(
                  "The most that the whole job fetches of topics that it does not count by `records`.")
              .orElse("50MB"));

  public static final Option<Instant> FROM =
      GROUP.add(
          Option.of("from", "TIME", Parsers::time)
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs(
                  "An ISO time or date, or an age such as `7d`. Without it, `watch` starts `consecutive` windows back, `scan` an hour back, and `backfill` where every partition is whole."));
  public static final Option<Instant> TO =
      GROUP.add(
          Option.of("to", "TIME", Parsers::time)
              .takenBy(BACKFILL, SCAN)
              .describedAs(
                  "Where the range ends. Without it, at the last finished window with a record."));
  public static final Option<Map.Entry<Instant, Integer>> PARTITIONS_AT =
      GROUP.add(
          Option.of("partitions-at", "TIME=N", Parsers::partitionsAt)
              .repeating()
              .perTopic()
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs(
                  "The topic had N partitions at TIME, and so until a record reached a higher one."));

  private CountOptions() {}
}
