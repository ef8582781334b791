package io.hexskew.finding;

import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Verdict;
import io.hexskew.model.Words;
import io.hexskew.skew.PlacingWords;
import io.hexskew.skew.SkewScores;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the finding on one topic. Incidents decide; where there is none, the sums do. */
final class TopicJudge {
  /** With a smaller fair share than so many records, chance leaves partitions empty. */
  private static final int RECORDS_FOR_EACH = 10;

  /**
   * The verdict, before it is put into words.
   *
   * @param skewed the range that the figures cover; null for the whole run
   */
  private record Ruling(
      Finding.State state,
      @Nullable NoVerdict noVerdict,
      @Nullable HotPartition hot,
      @Nullable SkewedRange skewed) {}

  private final TopicRun run;
  private final List<Finding.Incident> incidents;
  private final UnalertedSkew sums;
  private final List<String> caveats;

  TopicJudge(TopicRun run) {
    this.run = run;
    incidents = incidents(run);
    sums = new UnalertedSkew(run);
    caveats = new ArrayList<>(Caveats.of(run));
  }

  Finding finding() {
    Finding.Incident latest = incidents.isEmpty() ? null : incidents.get(incidents.size() - 1);
    if (latest != null && run.problem() != null) {
      caveats.add(0, "It was not read to the end. " + run.problem());
    }
    Finding afterwards =
        latest == null || latest.open()
            ? null
            : Finding.of(run.between(lastWindowsFrom(latest.until()), run.end()));
    Ruling ruling = latest == null ? onSums() : on(latest);
    if (afterwards != null && afterwards.skewedNow()) {
      // The incident is over, and a milder skew is left.
      return finding(
          new Ruling(Finding.State.SKEWED, null, null, null),
          afterwards.figures(),
          afterwards.hot(),
          afterwards.headline()
              + " That is what is left after "
              + Words.count(incidents.size(), "incident")
              + ".",
          afterwards.summary(),
          afterwards);
    }
    SkewedRange skewed = ruling.skewed();
    Instant from = skewed == null ? run.start() : skewed.from();
    Instant to = skewed == null ? run.end() : skewed.to();
    HotPartition where = ruling.hot();
    RangeLoad load = run.load(from, to, where == null ? Alert.Basis.RECORDS : where.basis());
    Finding.Hot hot = where == null ? null : where.explained(run, from, to, load);
    Figures figures = load.figures(from, to, hot);
    FindingText text = new FindingText(run, ruling.state(), incidents, figures, hot);
    String headline = text.headline(ruling.noVerdict(), evenSince(ruling));
    String rising = ruling.state() == Finding.State.RISING ? sums.atTheEnd().orElseThrow() : null;
    if (rising != null) {
      caveats.add(0, rising);
    }
    String summary =
        rising != null ? headline + " " + rising : text.summary(headline, evenSince(ruling));
    return finding(ruling, figures, hot, headline, summary, afterwards);
  }

  private Finding finding(
      Ruling ruling,
      Figures figures,
      Finding.@Nullable Hot hot,
      String headline,
      String summary,
      @Nullable Finding afterwards) {
    PartitionTotals records = run.overview().all();
    PartitionTotals bytes = run.overview().allBytes();
    List<Integer> empty =
        records.fairShare() < RECORDS_FOR_EACH
            ? List.of()
            : IntStream.range(0, records.byPartition().length)
                .filter(partition -> records.at(partition) == 0)
                .boxed()
                .toList();
    String unused =
        FindingText.placement(run, hot) + FindingText.empty(empty, records.byPartition().length);
    return new Finding(
        run.scope(),
        ruling.state(),
        ruling.noVerdict(),
        incidents,
        figures,
        hot,
        evenSince(ruling),
        new Figures(
            run.start(),
            run.end(),
            records.byPartition(),
            bytes.byPartition(),
            records.total() == 0 ? null : records.ratio(),
            bytes.total() == 0 ? null : bytes.ratio(),
            null),
        empty,
        Consumers.of(run),
        headline,
        summary.endsWith(unused) ? summary : summary + unused,
        List.copyOf(caveats),
        run.problem(),
        afterwards);
  }

  private Ruling on(Finding.Incident incident) {
    Alert alert = incident.latest();
    Instant from = concernsItSince(incident);
    HotPartition hot = HotPartition.of(alert);
    StickyBatches batches = new StickyBatches(run, incident.since(), incident.until());
    if (alert.cause() == Cause.UNKEYED && batches.moves()) {
      return new Ruling(
          incident.open() ? Finding.State.SKEWED : Finding.State.RESOLVED,
          null,
          new HotPartition(batches.latest(), hot.basis(), alert),
          batches.latestRange());
    }
    if (!incident.open()) {
      return new Ruling(
          Finding.State.RESOLVED,
          null,
          hot,
          SkewedRange.of(run, from, incident.until(), hot.partition(), hot.basis()));
    }
    // While an incident is open the rule tells a fix from a lull, as it does for the gauges.
    Long even = run.windows().get(run.windows().size() - 1).load().evenSince();
    return even != null && even > from.toEpochMilli()
        ? new Ruling(
            Finding.State.RECOVERING,
            null,
            hot,
            new SkewedRange(from, Instant.ofEpochMilli(even), true))
        : new Ruling(
            Finding.State.SKEWED, null, hot, new SkewedRange(from, incident.until(), false));
  }

  private Ruling onSums() {
    NoVerdict reason = new NoVerdictReasons(run).first().orElse(null);
    PartitionTotals records = run.overview().all();
    if (run.problem() == null
        && records.total() > 0
        && PlacingWords.isStale(run.scope().placing(), records.byPartition())) {
      // Partitions that nobody writes to are a fault however mild the ratio.
      return new Ruling(
          Finding.State.SKEWED, null, HotPartition.in(records, Alert.Basis.RECORDS), null);
    }
    boolean thin = reason != null && reason.kind() == NoVerdict.Kind.THIN;
    if (thin && run.cluster() != null) {
      // A scan chose its windows before it knew the topic, so it takes longer ones where needed.
      LongWindows longer = new LongWindows(run);
      if (longer.isSkewed() || longer.isCalm()) {
        caveats.add(0, longer.note());
        HotPartition hot = HotPartition.in(records, Alert.Basis.RECORDS);
        return longer.isSkewed() ? going(hot) : new Ruling(Finding.State.CALM, null, null, null);
      }
    }
    if (reason == null) {
      Optional<HotPartition> steady = sums.steady().or(this::steadyUntilAFix);
      if (steady.isPresent()) {
        return going(steady.get());
      }
      reason = sums.unsettledBytes().or(() -> SampledBytes.unsettled(run)).orElse(null);
    }
    if (reason != null) {
      boolean tooLittle = thin || reason.kind() == NoVerdict.Kind.TOO_SHORT;
      HotPartition looksHot = tooLittle ? sums.suspect().orElse(null) : null;
      return new Ruling(Finding.State.UNJUDGED, reason, looksHot, null);
    }
    boolean rising = sums.atTheEnd().isPresent();
    return new Ruling(rising ? Finding.State.RISING : Finding.State.CALM, null, null, null);
  }

  /** A partition that is hot in the sum, though the even windows after a fix are the majority. */
  private Optional<HotPartition> steadyUntilAFix() {
    return sums.suspect()
        .map(hot -> SkewedRange.of(run, run.start(), run.end(), hot.partition(), hot.basis()))
        .filter(SkewedRange::even)
        .map(skewed -> run.between(skewed.from(), skewed.to()))
        .filter(
            before ->
                before.overview().count(w -> w.ratio() >= run.limit()) >= run.rule().consecutive())
        .flatMap(before -> new UnalertedSkew(before).steady());
  }

  /** Skew that opened no incident. It is recovering only if no other partition took over. */
  private Ruling going(HotPartition hot) {
    SkewedRange skewed = SkewedRange.of(run, run.start(), run.end(), hot.partition(), hot.basis());
    if (skewed.even()) {
      Overview since = run.between(skewed.to(), run.end()).overview();
      PartitionTotals loads = hot.basis() == Alert.Basis.BYTES ? since.allBytes() : since.all();
      if (loads.ratio() < run.limit() && since.count(w -> w.verdict() == Verdict.BREACH) == 0) {
        return new Ruling(Finding.State.RECOVERING, null, hot, skewed);
      }
    }
    return new Ruling(Finding.State.SKEWED, null, hot, null);
  }

  private static @Nullable Instant evenSince(Ruling ruling) {
    SkewedRange skewed = ruling.skewed();
    return skewed != null && skewed.even() ? skewed.to() : null;
  }

  /** An incident may move to another partition, which an alert tells only some windows later. */
  private Instant concernsItSince(Finding.Incident incident) {
    Instant since = incident.since();
    Alert before = null;
    for (Alert alert : run.alerts()) {
      if (alert.id().equals(incident.latest().id()) && alert.status() != Alert.Status.RESOLVED) {
        if (before != null && before.hotPartition() != alert.hotPartition()) {
          since = movedAt(before, alert);
        }
        before = alert;
      }
    }
    return since;
  }

  /** The first window in which the new partition was hot, since the old one last was. */
  private Instant movedAt(Alert before, Alert after) {
    Instant first = null;
    for (WindowDigest window : run.windows()) {
      if (window.end().isAfter(after.at())) {
        break;
      }
      if (isHot(window, before) || window.start().isBefore(after.since())) {
        first = null;
      } else if (first == null && isHot(window, after)) {
        first = window.start();
      }
    }
    return first == null ? lastWindowsFrom(after.at()) : first;
  }

  private boolean isHot(WindowDigest window, Alert alert) {
    SkewScores scores = window.scores(alert.basis());
    return scores.hottest() == alert.hotPartition() && scores.ratio() > run.rule().calmRatio();
  }

  /** The start of the last k judged windows that had ended by then. */
  private Instant lastWindowsFrom(Instant end) {
    List<WindowDigest> until =
        run.windows().stream().filter(w -> w.verdict().judged() && !w.end().isAfter(end)).toList();
    return until.isEmpty()
        ? run.start()
        : until.get(Math.max(0, until.size() - run.rule().consecutive())).start();
  }

  private static List<Finding.Incident> incidents(TopicRun run) {
    Map<String, Finding.Incident> byId = new LinkedHashMap<>();
    for (Alert alert : run.alerts()) {
      byId.merge(
          alert.id(),
          new Finding.Incident(alert, alert, alert.at(), run.end(), true),
          (before, next) -> before.then(alert));
    }
    return List.copyOf(byId.values());
  }
}
