package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.BACKFILL;
import static io.hexskew.cli.options.Verb.INSPECT;
import static io.hexskew.cli.options.Verb.SCAN;
import static io.hexskew.cli.options.Verb.WATCH;
import static io.hexskew.cli.options.Verb.WHY;

import java.nio.file.Path;
import java.util.regex.Pattern;

/** Which cluster to ask, and which of its topics to judge. */
public final class KafkaOptions {
  static final OptionGroup GROUP = new OptionGroup("Kafka and its topics");

  public static final Option<String> BOOTSTRAP_SERVERS =
      GROUP.add(
          Option.of("bootstrap-servers", "HOST:PORT", Parsers::text)
              .takenBy(WHY, WATCH, BACKFILL, INSPECT, SCAN)
              .describedAs(
                  "Kafka brokers, separated by commas. Without it, those in `kafka-config`."));
  public static final Option<Path> KAFKA_CONFIG =
      GROUP.add(
          Option.of("kafka-config", "FILE", Path::of)
              .takenBy(WHY, WATCH, BACKFILL, INSPECT, SCAN)
              .describedAs(
                  "A Kafka client properties file: TLS, SASL, `isolation.level`. Group, commit and transaction settings in it are ignored."));
  public static final Option<String> TOPIC =
      GROUP.add(
          Option.of("topic", "NAME", Parsers::text)
              .repeating()
              .takenBy(WATCH, BACKFILL, INSPECT, SCAN)
              .describedAs(
                  "A topic to judge, each on its own. With `file`, the name to give the rows."));
  public static final Option<Pattern> TOPIC_PATTERN =
      GROUP.add(
          Option.of("topic-pattern", "REGEX", Parsers::pattern)
              .repeating()
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs(
                  "Also each topic that matches, except internal ones. With no topic named, `scan` takes all."));
  public static final Option<Pattern> EXCLUDE_TOPIC =
      GROUP.add(
          Option.of("exclude-topic", "REGEX", Parsers::pattern)
              .repeating()
              .takenBy(WATCH, BACKFILL, SCAN)
              .describedAs("Topics that patterns must leave out."));

  private KafkaOptions() {}
}
