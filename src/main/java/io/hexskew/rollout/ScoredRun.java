package io.hexskew.rollout;

import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import io.hexskew.run.Findings;
import io.hexskew.run.Overview;
import io.hexskew.run.RunFolder;
import io.hexskew.run.TopicRun;
import io.hexskew.run.WindowDigest;
import io.hexskew.skew.PartitionLoads;
import io.hexskew.skew.SkewScores;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One topic of one run as a comparison needs it: a few numbers a window, whatever its partitions.
 */
final class ScoredRun {
  private final RunFolder folder;
  private final TopicRun run;
  private final Findings findings;
  private final List<Guardrail.Reading> records = new ArrayList<>();
  private final List<Guardrail.Reading> bytes = new ArrayList<>();

  /** At the last partition count. */
  private long[] totals = new long[0];

  /** The keys are no cells, so any cells are only positions. */
  private boolean opaqueKeys;

  /**
   * Whether the topic is skewed where the run ends.
   *
   * @param skewed null where the run cannot tell
   */
  record Ending(@Nullable Boolean skewed, String summary) {}

  ScoredRun(RunFolder folder, String topic, Guardrail.Measure score) {
    this.folder = folder;
    run = folder.read(topic);
    findings = Findings.of(run);
    folder.forEachWindow(topic, window -> add(window, score));
  }

  Duration window() {
    return run.options().window();
  }

  Duration judged() {
    return window().multipliedBy(run.overview().judged());
  }

  List<Guardrail.Reading> records() {
    return records;
  }

  List<Guardrail.Reading> bytes() {
    return bytes;
  }

  boolean hasBytes() {
    return run.overview().bytes().total() > 0;
  }

  boolean isHotInRecords() {
    return isHot(run.overview().records().ratio());
  }

  boolean isHotInBytes() {
    return isHot(run.overview().bytes().ratio());
  }

  RunProfile profile() {
    SkewScores spread = new SkewScores(totals);
    return new RunProfile(
        run.topic(),
        totals.length,
        run.overview().all().total(),
        run.overview().judged(),
        run.overview().count(window -> window.verdict() == Verdict.BREACH),
        findings.incidents().size(),
        spread.ratio(),
        spread.cov(),
        SkewScores.gini(totals),
        hasBytes() ? run.overview().bytes().ratio() : null,
        KeyHistogram.of(
            folder, run.topic(), opaqueKeys, run.overview().sum(w -> w.events() - w.unkeyed())));
  }

  /** The verdict that a backfill would give of the time since the last incident. */
  Ending ending(boolean wasSkewed) {
    TopicRun last = sinceLastIncident();
    Findings found = Findings.of(last);
    return switch (found.outcome()) {
      case SKEWED ->
          new Ending(true, (wasSkewed ? "The skew is not gone. " : "") + found.headline());
      case UNJUDGED -> new Ending(null, found.headline());
      case BALANCED -> new Ending(false, calm(last.overview().records().ratio(), wasSkewed));
    };
  }

  boolean wasEverSkewed() {
    return findings.outcome() == Findings.Outcome.SKEWED;
  }

  /** From the windows that resolved it on. The whole run where there was none, or it is open. */
  private TopicRun sinceLastIncident() {
    List<Findings.Incident> incidents = findings.incidents();
    if (incidents.isEmpty() || incidents.get(incidents.size() - 1).open()) {
      return run;
    }
    Instant resolved = incidents.get(incidents.size() - 1).until();
    List<WindowDigest> until =
        run.windows().stream()
            .filter(window -> window.verdict().judged() && !window.end().isAfter(resolved))
            .toList();
    Instant from = until.get(Math.max(0, until.size() - run.rule().consecutive())).start();
    Overview overview =
        Overview.of(
            action ->
                folder.forEachWindow(
                    run.topic(),
                    window -> {
                      if (!window.start().isBefore(from)) {
                        action.accept(window);
                      }
                    }),
            run.rule());
    return new TopicRun(run.scope(), run.options(), overview, List.of(), null);
  }

  private String calm(double ratio, boolean wasSkewed) {
    double resolving = run.rule().calmRatio();
    return "%s: the busiest partition takes %s its fair share of the records.%s"
        .formatted(
            wasSkewed ? "The skew is gone" : run.topic() + " is not skewed",
            Words.times(ratio),
            wasSkewed && run.rule().testsLasting() && ratio > resolving
                ? " An open lasting incident resolves only at " + Words.times(resolving) + "."
                : "");
  }

  private boolean isHot(double ratio) {
    return ratio >= run.rule().lastingRatio().doubleValue();
  }

  private void add(Window window, Guardrail.Measure score) {
    long[] counts = window.counts();
    long[] sizes = window.bytes() == null ? new long[0] : window.bytes();
    records.add(reading(window, score.of(counts)));
    bytes.add(reading(window, score.of(sizes)));
    if (counts.length != totals.length) {
      totals = new long[counts.length];
    }
    if (window.verdict() != Verdict.INCOMPLETE) {
      totals = PartitionLoads.of(totals, counts);
    }
    opaqueKeys |= window.topKeys() != null;
  }

  private static Guardrail.Reading reading(Window window, double score) {
    return new Guardrail.Reading(window.start(), window.end(), window.verdict(), score);
  }
}
