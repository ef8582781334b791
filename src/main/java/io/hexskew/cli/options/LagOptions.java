package io.hexskew.cli.options;

import static io.hexskew.cli.options.Verb.SCAN;
import static io.hexskew.cli.options.Verb.WATCH;
import static io.hexskew.cli.options.Verb.WHY;

import java.time.Duration;
import java.util.regex.Pattern;

/** Whose lag is judged, and how. */
public final class LagOptions {
  static final OptionGroup GROUP = new OptionGroup("Consumer lag");

  public static final Option<String> CONSUMER_GROUP =
      GROUP.add(
          Option.of("consumer-group", "GROUP", Parsers::text)
              .repeating()
              .perTopic()
              .takenBy(WHY, WATCH, SCAN)
              .describedAs(
                  "A group whose lag is judged. It is never joined or written to. With none named, `why` and `scan` look at all."));
  public static final Option<Pattern> CONSUMER_GROUP_PATTERN =
      GROUP.add(
          Option.of("consumer-group-pattern", "REGEX", Parsers::pattern)
              .repeating()
              .perTopic()
              .takenBy(WHY, WATCH, SCAN)
              .describedAs(
                  "Also judge each group whose whole name matches, on the topics that it has committed to."));
  public static final Option<Pattern> EXCLUDE_GROUP =
      GROUP.add(
          Option.of("exclude-group", "REGEX", Parsers::pattern)
              .repeating()
              .perTopic()
              .takenBy(WHY, WATCH, SCAN)
              .describedAs(
                  "Leave out the groups whose whole name matches this, unless they are named."));
  public static final Option<Duration> FOR =
      GROUP.add(
          Option.of("for", "SPAN", Parsers.spanOfAtLeast(Duration.ofSeconds(1)))
              .takenBy(WHY)
              .describedAs("How long to watch the groups. Rates need two commits within it.")
              .orElse("30s"));
  public static final Option<Duration> LAG_THRESHOLD =
      GROUP.add(
          Option.of("lag-threshold", "SPAN", Parsers.spanOfAtLeast(Duration.ofSeconds(1)))
              .perTopic()
              .takenBy(WHY, WATCH, SCAN)
              .describedAs(
                  "A group is behind on a partition whose oldest unread record is older than this just after a commit.")
              .orElse("60s"));
  public static final Option<Boolean> REQUIRE_LAG =
      GROUP.add(
          Option.toggle("require-lag")
              .perTopic()
              .takenBy(WATCH)
              .describedAs(
                  "Open no incident whose impact is `absorbed`, and resolve one that becomes so.")
              .orElse("false"));

  private LagOptions() {}
}
