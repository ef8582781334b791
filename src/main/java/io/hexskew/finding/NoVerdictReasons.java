package io.hexskew.finding;

import io.hexskew.finding.NoVerdict.Kind;
import io.hexskew.model.Rule;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Verdict;
import io.hexskew.model.Words;
import io.hexskew.skew.PartitionLoads;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Finds what keeps a topic that has no incident from being judged. */
final class NoVerdictReasons {
  /** With more late records than this, windows no longer show when things happened. */
  static final double DISORDERED_SHARE = 0.05;

  /** Advice aims at so many times the least, since traffic varies. */
  private static final int MARGIN = 2;

  /** Where a range has no record, nothing tells how far back to look. */
  private static final Duration QUIET_RANGE = Duration.ofDays(7);

  private static final List<Duration> WINDOW_SIZES =
      LongStream.of(1, 5, 15, 30, 60, 180, 360, 720, 1440, 7 * 1440, 30 * 1440, 365 * 1440)
          .mapToObj(Duration::ofMinutes)
          .toList();

  private final TopicRun run;
  private final Overview overview;
  private final Rule rule;
  private final long events;
  private final int partitions;
  private final Duration span;
  private final Rerun rerun;

  NoVerdictReasons(TopicRun run) {
    this.run = run;
    overview = run.overview();
    rule = run.rule();
    events = overview.all().total();
    partitions = overview.all().byPartition().length;
    span = run.span();
    rerun = Rerun.of(run);
  }

  /** The first that applies. */
  Optional<NoVerdict> first() {
    return unread()
        .or(this::clocks)
        .or(this::tooFewPartitions)
        .or(this::tooShort)
        .or(this::lost)
        .or(this::mostlyThin);
  }

  private Optional<NoVerdict> unread() {
    if (run.problem() != null) {
      return Optional.of(
          new NoVerdict(
              Kind.UNREAD,
              "it could not be read. " + run.problem(),
              "Once that is fixed, run:",
              rerun.command()));
    }
    if (events > 0 || overview.count(w -> w.verdict() == Verdict.INCOMPLETE) > 0) {
      return Optional.empty();
    }
    String text = "it is empty, or has no record in a finished window of the range.";
    return Optional.of(
        rerun.canStartEarlier() && span.compareTo(QUIET_RANGE) < 0
            ? new NoVerdict(
                Kind.EMPTY,
                text,
                "To judge earlier records, run:",
                rerun.over(QUIET_RANGE).window(Duration.ofHours(1)).command())
            : NoVerdict.untilMoreRecords(rerun, Kind.EMPTY, text));
  }

  private Optional<NoVerdict> clocks() {
    long streak = 0;
    long longest = 0;
    for (WindowDigest window : run.windows()) {
      streak = window.wrongClocks() ? streak + 1 : window.verdict() == Verdict.THIN ? streak : 0;
      longest = Math.max(longest, streak);
    }
    long blind = overview.count(WindowDigest::wrongClocks);
    long unplaced = overview.sum(w -> w.wrongClocks() ? w.events() : 0);
    if (longest >= rule.consecutive() || blind > overview.judged() || 2 * unplaced > events) {
      return wrongClocks(
          "wrong clocks leave %s incomplete, which could hide an incident."
              .formatted(Words.count(blind, "window")));
    }
    return overview.sum(WindowDigest::late) > DISORDERED_SHARE * events
        ? wrongClocks("its timestamps do not follow the order of its log.")
        : Optional.empty();
  }

  private Optional<NoVerdict> wrongClocks(String text) {
    return Optional.of(
        new NoVerdict(
            Kind.WRONG_CLOCKS,
            text,
            "To measure the disorder, and get the --grace that would cover it, run:",
            rerun.inspect()));
  }

  private Optional<NoVerdict> tooFewPartitions() {
    return partitions > 1
        ? Optional.empty()
        : Optional.of(
            new NoVerdict(
                Kind.FEW_PARTITIONS,
                "it has 1 partition, which cannot be skewed.",
                "There is nothing to judge until it has more.",
                null));
  }

  private Optional<NoVerdict> tooShort() {
    Duration window = run.options().window();
    if (span.compareTo(window.multipliedBy(rule.consecutive())) >= 0) {
      return Optional.empty();
    }
    String text =
        "it is too short. Its records lie within %s of %s, and an alert takes %s in a row."
            .formatted(
                Words.count(span.dividedBy(window), "window"),
                Words.span(window),
                rule.consecutive());
    return inSmallerWindows(span, events)
        .map(again -> NoVerdict.until(again, Kind.TOO_SHORT, text))
        .or(() -> Optional.of(onALongerRange(Kind.TOO_SHORT, text)));
  }

  /**
   * Present where so many records in so long a time would fill enough windows of a smaller size.
   */
  private Optional<Rerun> inSmallerWindows(Duration time, long records) {
    int enough = MARGIN * rule.consecutive();
    Duration smaller = time.dividedBy(enough).truncatedTo(ChronoUnit.SECONDS);
    return smaller.isZero() || records < (long) MARGIN * enough * rule.minEventsOn(partitions)
        ? Optional.empty()
        : Optional.of(rerun.window(smaller));
  }

  private Optional<NoVerdict> lost() {
    long lost = overview.count(w -> w.verdict() == Verdict.INCOMPLETE);
    long counted = overview.sum(w -> w.verdict() == Verdict.INCOMPLETE ? w.events() : 0);
    if (lost <= overview.judged() && 2 * counted <= events) {
      return Optional.empty();
    }
    Instant whole =
        run.windows().stream()
            .filter(w -> w.verdict() == Verdict.INCOMPLETE)
            .map(WindowDigest::end)
            .max(Instant::compareTo)
            .orElseThrow();
    return Optional.of(
        NoVerdict.until(
            rerun.with("from", whole.toString()),
            Kind.INCOMPLETE,
            "most of it is incomplete, in " + Words.count(lost, "window") + "."));
  }

  private Optional<NoVerdict> mostlyThin() {
    long judged = overview.judged();
    if (judged >= rule.consecutive() && 2 * overview.records().total() > events) {
      return Optional.empty();
    }
    long least = rule.minEventsOn(partitions);
    String lead =
        judged == 0
            ? "every window is"
            : judged < rule.consecutive()
                ? "an alert takes %s judged windows, the run has %s, and the others are"
                    .formatted(rule.consecutive(), judged)
                : "%s of the records lie in windows that are"
                    .formatted(Words.percent(1 - (double) overview.records().total() / events));
    String text =
        "%s too thin to judge, with fewer than %s. ".formatted(lead, Words.count(least, "record"));
    Optional<Rerun> brief =
        judged < rule.consecutive()
            ? inSmallerWindows(
                run.options().window().multipliedBy(judged), overview.records().total())
            : Optional.empty();
    if (brief.isPresent()) {
      return brief.map(
          again -> NoVerdict.until(again, Kind.THIN, text + "A smaller window would do."));
    }
    return largerWindows()
        .filter(size -> wouldDo(size, least))
        .findFirst()
        .map(
            size ->
                NoVerdict.until(
                    rerun.window(size),
                    Kind.THIN,
                    text + "--window " + Words.span(size) + " would do."))
        .or(
            () ->
                Optional.of(
                    onALongerRange(
                        Kind.THIN,
                        text
                            + "No window size would do: the run is too short for so few records.")));
  }

  /** A window and a range that would hold enough records at the run's rate. */
  private NoVerdict onALongerRange(Kind kind, String text) {
    double needed = (double) MARGIN * rule.minEventsOn(partitions) / events * span.toMillis();
    return Stream.concat(Stream.of(run.options().window()), largerWindows())
        .filter(size -> size.toMillis() >= needed && rerun.canStartEarlier())
        .findFirst()
        .map(
            size ->
                NoVerdict.until(
                    rerun.window(size).over(size.multipliedBy((long) MARGIN * rule.consecutive())),
                    kind,
                    text))
        .orElseGet(() -> NoVerdict.untilMoreRecords(rerun, kind, text));
  }

  /** Round sizes that hold whole windows of the run's, smallest first. */
  private Stream<Duration> largerWindows() {
    Duration window = run.options().window();
    Stream<Duration> longer =
        IntStream.of(2, 3, 6, 12).mapToObj(window::multipliedBy).filter(size -> size.toDays() > 0);
    return Stream.concat(WINDOW_SIZES.stream(), longer)
        .filter(size -> size.compareTo(window) > 0 && size.toMillis() % window.toMillis() == 0)
        .filter(size -> size.toDays() == 0 || size.equals(Duration.ofDays(size.toDays())))
        .sorted();
  }

  /** Whether windows of this size would be k or more judged ones, with most of the records. */
  private boolean wouldDo(Duration size, long least) {
    Tumbling larger = Tumbling.of(size);
    long from = run.scope().openStart() ? Long.MIN_VALUE : run.scope().from().toEpochMilli();
    long to =
        run.scope().openEnd() || run.scope().to() == null
            ? Long.MAX_VALUE
            : run.scope().to().toEpochMilli();
    Map<Long, Long> merged = new HashMap<>();
    run.windows().stream()
        .filter(w -> larger.start(w.load().start()) >= from && larger.end(w.load().start()) <= to)
        .forEach(w -> merged.merge(larger.start(w.load().start()), w.events(), Long::sum));
    long[] judged = merged.values().stream().mapToLong(n -> n).filter(n -> n >= least).toArray();
    return judged.length >= rule.consecutive() && 2 * PartitionLoads.total(judged) > events;
  }
}
