package io.hexskew.run;

import io.hexskew.model.Rule;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Verdict;
import io.hexskew.model.Words;
import io.hexskew.skew.PartitionLoads;
import io.hexskew.skew.SkewScores;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;

/** What keeps a topic that has records and no incident from being called balanced. */
final class VerdictCaveats {
  /** With more late records than this, windows no longer show when things happened. */
  static final double DISORDERED_SHARE = 0.05;

  /** On heavy-tailed bytes the lasting test takes two spans to speak. */
  private static final int SPANS_FOR_BYTES = 2;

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
  private final String noVerdict;

  VerdictCaveats(TopicRun run) {
    this.run = run;
    overview = run.overview();
    rule = run.rule();
    events = overview.all().total();
    WindowDigest last = run.windows().get(run.windows().size() - 1);
    partitions = last.partitions();
    span = Duration.between(run.windows().get(0).start(), last.end());
    noVerdict = "No verdict on " + run.topic() + ": ";
  }

  /** The first that applies, as a headline. */
  Optional<String> first() {
    return clocks()
        .or(this::tooFewPartitions)
        .or(this::tooShort)
        .or(this::lost)
        .or(this::mostlyThin)
        .or(this::unsettledRecords)
        .or(this::unsettledBytes);
  }

  private Optional<String> clocks() {
    long row = 0;
    long longest = 0;
    for (WindowDigest window : run.windows()) {
      row = window.wrongClocks() ? row + 1 : window.verdict() == Verdict.THIN ? row : 0;
      longest = Math.max(longest, row);
    }
    long blind = overview.count(WindowDigest::wrongClocks);
    long unplaced = overview.sum(w -> w.wrongClocks() ? w.events() : 0);
    if (longest >= rule.consecutive() || blind > overview.judged() || 2 * unplaced > events) {
      return Optional.of(
          noVerdict
              + "wrong clocks leave %s incomplete, which could hide an incident."
                  .formatted(Words.count(blind, "window")));
    }
    return when(
        overview.sum(WindowDigest::late) > DISORDERED_SHARE * events,
        noVerdict + "its timestamps do not follow the order of its log.");
  }

  private Optional<String> tooFewPartitions() {
    return when(
        !rule.canFireOn(partitions),
        "Nothing could fire: on %s the thresholds cannot be crossed."
            .formatted(Words.count(partitions, "partition")));
  }

  private Optional<String> tooShort() {
    Duration needed = run.options().window().multipliedBy(rule.consecutive());
    return when(
        span.compareTo(needed) < 0,
        noVerdict
            + "it is too short. Its records lie within %s, and an alert takes %s of %s."
                .formatted(
                    Words.span(span),
                    Words.count(rule.consecutive(), "judged window"),
                    Words.span(run.options().window())));
  }

  private Optional<String> lost() {
    long lost = overview.count(w -> w.verdict() == Verdict.INCOMPLETE);
    long counted = overview.sum(w -> w.verdict() == Verdict.INCOMPLETE ? w.events() : 0);
    return when(
        lost > overview.judged() || 2 * counted > events,
        noVerdict + "most of it is incomplete, in " + Words.count(lost, "window") + ".");
  }

  private Optional<String> mostlyThin() {
    long judged = overview.judged();
    if (judged >= rule.consecutive() && 2 * overview.records().total() > events) {
      return Optional.empty();
    }
    long least = rule.minEventsOn(partitions);
    String lead =
        judged == 0
            ? "Nothing was judged: every window was"
            : judged < rule.consecutive()
                ? "Too little was judged: an alert takes %s judged windows, the run has %s, and the others were"
                    .formatted(rule.consecutive(), judged)
                : "Too little was judged: %s of the records lie in windows that were"
                    .formatted(Words.percent(1 - (double) overview.records().total() / events));
    return Optional.of(
        lead
            + " thin, with fewer than "
            + Words.count(least, "event")
            + ". "
            + WINDOW_SIZES.stream()
                .filter(size -> wouldDo(size, least))
                .findFirst()
                .map(size -> "--window " + Words.span(size) + " would do.")
                .orElse("No window size would do: the run is too short for so few records."));
  }

  /** Whether windows of this size would be k or more judged ones, with most of the records. */
  private boolean wouldDo(Duration size, long least) {
    Tumbling larger = Tumbling.of(size);
    if (larger.size() % run.options().window().toMillis() != 0) {
      return false;
    }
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
    return !size.equals(run.options().window())
        && judged.length >= rule.consecutive()
        && 2 * PartitionLoads.total(judged) > events;
  }

  private Optional<String> unsettledRecords() {
    PartitionTotals records = overview.records();
    return when(
        isHot(records)
            && records.isSteady()
            && PartitionLoads.beyondChance((double) records.most(), records.fairShare()),
        unsettled(records, "records"));
  }

  /**
   * A few large records make a partition hot in the sum, so its k heaviest windows are left out.
   */
  private Optional<String> unsettledBytes() {
    PartitionTotals bytes = overview.bytes();
    List<SkewScores> heaviest =
        run.windows().stream()
            .filter(w -> w.verdict().judged())
            .map(w -> w.load().bytes())
            .filter(Objects::nonNull)
            .filter(scores -> scores.hottest() == bytes.busiest())
            .sorted(Comparator.comparingLong(SkewScores::most).reversed())
            .limit(rule.consecutive())
            .toList();
    long rest = bytes.most() - heaviest.stream().mapToLong(SkewScores::most).sum();
    double fair =
        bytes.fairShare()
            - heaviest.stream().mapToDouble(s -> (double) s.total() / s.partitions()).sum();
    boolean untested =
        !rule.testsLasting()
            || span.compareTo(rule.lastingSpan().multipliedBy(SPANS_FOR_BYTES)) < 0;
    boolean hotWithout = rest > 0 && rest >= rule.lastingRatio().doubleValue() * fair;
    return when(
        isHot(bytes)
            && ((bytes.isSteady() && !isHot(overview.records()))
                || (untested && hotWithout && !isHot(overview.records()))),
        unsettled(bytes, "bytes"));
  }

  private boolean isHot(PartitionTotals totals) {
    return totals.ratio() >= rule.lastingRatio().doubleValue();
  }

  private String unsettled(PartitionTotals totals, String unit) {
    return noVerdict
        + "partition %s takes %s its fair share of the %s, %s."
            .formatted(
                totals.busiest(),
                Words.times(totals.ratio()),
                unit,
                rule.testsLasting()
                    ? "and a longer range must tell whether that lasts"
                    : "and the run was made without the lasting test");
  }

  private static Optional<String> when(boolean applies, String headline) {
    return applies ? Optional.of(headline) : Optional.empty();
  }
}
