package io.hexskew.cli.options;

import io.hexskew.cli.options.Option.Verb;
import io.hexskew.flink.SkewJob;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.CountMode;
import io.hexskew.model.Rule;
import io.hexskew.model.Words;
import io.hexskew.routing.KnownPartitioner;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Every option of watch, backfill and inspect, declared once. docs/options.md is checked against
 * it.
 */
public final class Options {
  private static final List<Option<?>> DECLARED = new ArrayList<>();
  private static final Set<Verb> ALL = EnumSet.allOf(Verb.class);
  private static final Set<Verb> JOBS = EnumSet.of(Verb.WATCH, Verb.BACKFILL);
  private static final Set<Verb> WATCH = EnumSet.of(Verb.WATCH);
  private static final Set<Verb> BACKFILL = EnumSet.of(Verb.BACKFILL);

  public static final Option<String> BOOTSTRAP_SERVERS =
      add(
          of(
              "bootstrap-servers",
              "HOST:PORT",
              Parsers::text,
              ALL,
              "Kafka brokers, separated by commas. Without it, those in `kafka-config`."));
  public static final Option<String> TOPIC =
      add(
          of(
                  "topic",
                  "NAME",
                  Parsers::text,
                  ALL,
                  "A topic to judge, each on its own. With `file`, the name to give the rows.")
              .repeating());
  public static final Option<Path> KAFKA_CONFIG =
      add(
          of(
              "kafka-config",
              "FILE",
              Path::of,
              ALL,
              "A Kafka client properties file: TLS, SASL, `isolation.level`. Group, commit and transaction settings in it are ignored."));
  public static final Option<String> OUT =
      add(of("out", "RUN", Parsers::text, BACKFILL, "The run folder to write; new or empty."));

  public static final Option<Duration> WINDOW =
      add(
          of(
                  "window",
                  "SPAN",
                  Parsers.spanOfAtLeast(Duration.ofSeconds(1)),
                  JOBS,
                  "The size of the tumbling windows, aligned to the epoch, on the record's timestamp.")
              .orElse("5m"));
  public static final Option<Duration> GRACE =
      add(
          of(
                  "grace",
                  "SPAN",
                  Parsers::span,
                  JOBS,
                  "How long a window waits for records that are out of order.")
              .orElse("30s"));
  public static final Option<BigDecimal> THRESHOLD =
      add(
          of(
                  "threshold",
                  "X",
                  Parsers.decimal("0.001", "1000000"),
                  JOBS,
                  "A window breaches when `cov` is above this.")
              .orElse(Rule.DEFAULT.threshold().toString()));
  public static final Option<BigDecimal> RATIO_THRESHOLD =
      add(
          of(
                  "ratio-threshold",
                  "X",
                  Parsers.decimal("1", "1000000"),
                  JOBS,
                  "A window also breaches when `ratio` is above this, which catches one hot partition among many.")
              .orElse(Rule.DEFAULT.ratioThreshold().toString()));
  public static final Option<Integer> CONSECUTIVE =
      add(
          of(
                  "consecutive",
                  "K",
                  Parsers.whole(1, 10_000),
                  JOBS,
                  "Windows in a row that it takes to fire, escalate or clear.")
              .orElse(String.valueOf(Rule.DEFAULT.consecutive())));
  public static final Option<BigDecimal> CLEAR_FACTOR =
      add(
          of(
                  "clear-factor",
                  "X",
                  Parsers.decimal("0.001", "1"),
                  JOBS,
                  "To clear, both scores must fall to this share of their thresholds.")
              .orElse(Rule.DEFAULT.clearFactor().toString()));
  public static final Option<Long> MIN_EVENTS =
      add(
          of(
              "min-events",
              "N",
              Parsers.count(1, 1_000_000_000_000L),
              JOBS,
              "A window with fewer events is `thin` and not judged. Without it, ceil(5 n / min(threshold, 1)^2) on n partitions."));
  public static final Option<Duration> QUIET_TIMEOUT =
      add(
          of(
                  "quiet-timeout",
                  "SPAN",
                  Parsers.spanOfAtLeast(Duration.ofSeconds(1)),
                  JOBS,
                  "This long a run of thin windows resolves an alert.")
              .orElse(Words.span(Rule.DEFAULT.quietTimeout())));
  public static final Option<Duration> LASTING_SPAN =
      add(
          of(
                  "lasting-span",
                  "SPAN",
                  Parsers.zeroOrSpan(Duration.ofHours(1), Duration.ofDays(30)),
                  JOBS,
                  "Skew in most of the judged hours of this span is `lasting`. 0 leaves only the k-in-a-row test, on records.")
              .orElse(Words.span(Rule.DEFAULT.lastingSpan())));
  public static final Option<BigDecimal> LASTING_RATIO =
      add(
          of(
                  "lasting-ratio",
                  "X",
                  Parsers.decimal("1.1", "1000000"),
                  JOBS,
                  "The fair shares of records or bytes from which one partition's load is `lasting` skew.")
              .orElse(Rule.DEFAULT.lastingRatio().toString()));
  public static final Option<Integer> TOP_CELLS =
      add(
          of("top-cells", "N", Parsers.whole(1, 1000), JOBS, "Cells named in each window.")
              .orElse("10"));

  public static final Option<String> ALERT_TOPIC =
      add(
          of(
                  "alert-topic",
                  "NAME",
                  Parsers::text,
                  JOBS,
                  "Where alerts go. A backfill sends none, and `watch` none that ended before launch, unless this is named.")
              .orElse("hexskew-alerts"));
  public static final Option<String> WINDOW_TOPIC =
      add(
          of(
              "window-topic",
              "NAME",
              Parsers::text,
              JOBS,
              "Also publish every window to this topic."));
  public static final Option<Boolean> EXACTLY_ONCE =
      add(
          of(
                  "exactly-once",
                  "",
                  Parsers::truth,
                  JOBS,
                  "Publish in Kafka transactions, committed at each checkpoint, instead of at least once.")
              .orElse("false"));

  public static final Option<Instant> FROM =
      add(
          of(
              "from",
              "TIME",
              Parsers::time,
              JOBS,
              "An ISO time or date, or an age such as `7d`. Without it, `watch` starts `consecutive` windows back and `backfill` where every partition is whole."));
  public static final Option<Instant> TO =
      add(
          of(
              "to",
              "TIME",
              Parsers::time,
              BACKFILL,
              "Where the range ends. Without it, at the last finished window with a record."));
  public static final Option<Map.Entry<Instant, Integer>> PARTITIONS_AT =
      add(
          of(
                  "partitions-at",
                  "TIME=N",
                  Parsers::partitionsAt,
                  JOBS,
                  "The topic had N partitions at TIME, and so until a record reached a higher one.")
              .repeating());

  public static final Option<Integer> PARALLELISM =
      add(
          of(
              "parallelism",
              "N",
              Parsers.whole(1, SkewJob.MAX_PARALLELISM),
              JOBS,
              "Readers for each topic. Without it, the number of cores, or a cluster's own default."));
  public static final Option<Integer> METRICS_PORT =
      add(
          of(
                  "metrics-port",
                  "PORT",
                  Parsers.whole(1, 65_535),
                  WATCH,
                  "Where an embedded run serves Prometheus.")
              .orElse("9249"));
  public static final Option<Path> STATE_DIR =
      add(
          of(
              "state-dir",
              "DIR",
              Path::of,
              WATCH,
              "Where an embedded run keeps its checkpoints. Without it, `hexskew` in `$XDG_STATE_HOME` or `~/.local/state`."));

  public static final Option<CountMode> COUNT =
      add(
          of(
                  "count",
                  "MODE",
                  Parsers.oneOf("records", "offsets")
                      .andThen(mode -> CountMode.valueOf(mode.toUpperCase(Locale.ROOT))),
                  JOBS,
                  "`offsets` fetches no record, so it knows no cells, bytes or cause, and transaction markers inflate its counts.")
              .orElse("records"));
  public static final Option<String> CONSUMER_GROUP =
      add(
          of(
                  "consumer-group",
                  "GROUP",
                  Parsers::text,
                  WATCH,
                  "A group whose lag is judged. It is never joined or written to.")
              .repeating());
  public static final Option<Duration> LAG_THRESHOLD =
      add(
          of(
                  "lag-threshold",
                  "SPAN",
                  Parsers.spanOfAtLeast(Duration.ofSeconds(1)),
                  WATCH,
                  "A partition straggles when it is further behind than this just after a commit.")
              .orElse("60s"));
  public static final Option<Boolean> REQUIRE_LAG =
      add(
          of(
                  "require-lag",
                  "",
                  Parsers::truth,
                  WATCH,
                  "Hold back an alert while its impact is `absorbed`.")
              .orElse("false"));

  public static final Option<String> CELL_FIELD =
      add(
          of(
              "cell-field",
              "PATH",
              Parsers::text,
              ALL,
              "Take the cell from this field of the JSON value, or this column, instead of the key."));
  public static final Option<String> LAT_FIELD =
      add(
          of(
              "lat-field",
              "PATH",
              Parsers::text,
              ALL,
              "The field or column that holds the latitude."));
  public static final Option<String> LNG_FIELD =
      add(
          of(
              "lng-field",
              "PATH",
              Parsers::text,
              ALL,
              "The field or column that holds the longitude."));
  public static final Option<Integer> RESOLUTION =
      add(
          of(
              "resolution",
              "R",
              Parsers.whole(0, Cells.MAX_RESOLUTION),
              ALL,
              "The H3 resolution at which positions are counted."));

  public static final Option<Path> FILE =
      add(
          of(
                  "file",
                  "FILE",
                  Path::of,
                  BACKFILL,
                  "Read CSV or JSON Lines, gzipped or not, as if it had been produced to a topic.")
              .repeating());
  public static final Option<String> TIME_FIELD =
      add(
          of(
              "time-field",
              "PATH",
              Parsers::text,
              BACKFILL,
              "The field or column of a file that holds the time."));
  public static final Option<ZoneId> TIME_ZONE =
      add(
          of(
                  "time-zone",
                  "ZONE",
                  Parsers::zone,
                  BACKFILL,
                  "The zone of a file's times that name none.")
              .orElse("UTC"));
  public static final Option<String> DATE_ORDER =
      add(
          of(
              "date-order",
              "ORDER",
              Parsers.oneOf("dmy", "mdy"),
              BACKFILL,
              "`dmy` or `mdy`: how to read 01/02/2024 where the file does not settle it."));
  public static final Option<Integer> PARTITIONS =
      add(
          of(
                  "partitions",
                  "N",
                  Parsers.whole(1, 100_000),
                  BACKFILL,
                  "How many partitions a file would have been produced to.")
              .orElse("12"));
  public static final Option<KnownPartitioner> PARTITIONER =
      add(
          of(
                  "partitioner",
                  "NAME",
                  KnownPartitioner::named,
                  BACKFILL,
                  "The partitioner that would have placed a file's rows.")
              .orElse("murmur2"));
  public static final Option<Path> ROUTING =
      add(
          of(
              "routing",
              "FILE",
              Path::of,
              BACKFILL,
              "A shadow run: score records as if this routing table had placed them."));

  private Options() {}

  static List<Option<?>> all() {
    return List.copyOf(DECLARED);
  }

  private static <T> Option<T> of(
      String name, String label, Function<String, T> parser, Set<Verb> verbs, String description) {
    return new Option<>(name, label, parser, null, false, verbs, description);
  }

  private static <T> Option<T> add(Option<T> option) {
    DECLARED.add(option);
    return option;
  }
}
