package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.BACKFILL;

import io.hexskew.routing.internal.KnownPartitioner;
import java.nio.file.Path;
import java.time.ZoneId;

/** How rows are read from files, and how records would have been placed. */
public final class FileOptions {
  static final OptionGroup GROUP = new OptionGroup("Files and shadow runs");

  public static final Option<Path> FILE =
      GROUP.add(
          Option.of("file", "FILE", Path::of)
              .repeating()
              .takenBy(BACKFILL)
              .describedAs(
                  "Read CSV or JSON Lines, gzipped or not, as if it had been produced to a topic."));
  public static final Option<String> TIME_FIELD =
      GROUP.add(
          Option.of("time-field", "PATH", Parsers::text)
              .takenBy(BACKFILL)
              .describedAs("The field or column of a file that holds the time."));
  public static final Option<ZoneId> TIME_ZONE =
      GROUP.add(
          Option.of("time-zone", "ZONE", Parsers::zone)
              .takenBy(BACKFILL)
              .describedAs("The zone of a file's times that name none.")
              .orElse("UTC"));
  public static final Option<String> DATE_ORDER =
      GROUP.add(
          Option.of("date-order", "ORDER", Parsers.oneOf("dmy", "mdy"))
              .takenBy(BACKFILL)
              .describedAs(
                  "`dmy` or `mdy`: how to read 01/02/2024 where the file does not settle it."));
  public static final Option<Integer> PARTITIONS =
      GROUP.add(
          Option.of("partitions", "N", Parsers.whole(1, 100_000))
              .takenBy(BACKFILL)
              .describedAs("How many partitions a file would have been produced to.")
              .orElse("12"));
  public static final Option<KnownPartitioner> PARTITIONER =
      GROUP.add(
          Option.of("partitioner", "NAME", KnownPartitioner::named)
              .takenBy(BACKFILL)
              .describedAs("The partitioner that would have placed a file's rows.")
              .orElse("murmur2"));
  public static final Option<Path> ROUTING =
      GROUP.add(
          Option.of("routing", "FILE", Path::of)
              .takenBy(BACKFILL)
              .describedAs(
                  "A shadow run: score records as if this routing table had placed them."));

  private FileOptions() {}
}
