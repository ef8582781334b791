package io.hexskew.diff;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.finding.Finding;
import io.hexskew.finding.Limits;
import io.hexskew.finding.TopicRun;
import io.hexskew.model.Alert;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import io.hexskew.run.RunFolder;
import io.hexskew.skew.PartitionLoads;
import io.hexskew.skew.SkewScores;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One topic of one run as a comparison needs it: a few numbers a window, whatever its partitions.
 */
final class ScoredRun {

  private static final double[] BINS = {0.1, 0.01, 0.001, 0.0001, 0};

  private final TopicRun run;
  private final Finding finding;
  private final List<Guardrail.Reading> records = new ArrayList<>();
  private final List<Guardrail.Reading> bytes = new ArrayList<>();

  /** At the last partition count. */
  private long[] totals = new long[0];

  /**
   * Whether the topic is skewed where the run ends.
   *
   * @param skewed null where the run cannot tell
   */
  record Ending(@Nullable Boolean skewed, String summary) {}

  ScoredRun(RunFolder folder, String topic, Guardrail.Measure score) {
    run = TopicRun.of(folder, topic);
    finding = Finding.of(run);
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
    return run.overview().records().ratio() >= limit();
  }

  boolean isHotInBytes() {
    return run.overview().bytes().ratio() >= limit();
  }

  RunProfile profile() {
    SkewScores spread = new SkewScores(totals);
    return new RunProfile(
        run.topic(),
        totals.length,
        run.overview().all().total(),
        run.overview().judged(),
        run.overview().count(window -> window.verdict() == Verdict.BREACH),
        finding.incidents().size(),
        spread.ratio(),
        spread.cov(),
        SkewScores.gini(totals),
        finding.range().bytesRatio(),
        histogram());
  }

  /** The finding, or where its last incident has resolved, that on the time since. */
  Ending ending(boolean wasSkewed) {
    Finding last = requireNonNullElse(finding.afterwards(), finding);
    return switch (last.state()) {
      case SKEWED ->
          new Ending(true, (wasSkewed ? "The skew is not gone. " : "") + last.sentences());
      case UNJUDGED -> new Ending(null, last.headline());
      case RECOVERING, RESOLVED -> new Ending(false, last.headline());
      case RISING, CALM ->
          new Ending(false, calm(last.figures().ratio(Alert.Basis.RECORDS), wasSkewed));
    };
  }

  boolean wasEverSkewed() {
    return finding.skewed();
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

  private double limit() {
    return Limits.skewed(run.rule(), totals.length);
  }

  /** Keys in bins by their share of the traffic, so that any two runs compare. */
  private List<RunProfile.Bin> histogram() {
    long[] listed =
        run.load(Alert.Basis.RECORDS).placing().records().totals().values().toLongArray();
    double all =
        Math.max(run.overview().sum(w -> w.events() - w.unkeyed()), PartitionLoads.total(listed));
    List<RunProfile.Bin> bins = new ArrayList<>();
    for (int b = 0; b < BINS.length && listed.length > 0; b++) {
      double from = BINS[b];
      double to = b == 0 ? Double.POSITIVE_INFINITY : BINS[b - 1];
      long[] held = Arrays.stream(listed).filter(n -> n / all >= from && n / all < to).toArray();
      double unlisted = from == 0 ? all - PartitionLoads.total(listed) : 0;
      double traffic = (PartitionLoads.total(held) + unlisted) / all;
      bins.add(new RunProfile.Bin(from, held.length, unlisted > 0, traffic));
    }
    return bins;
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
      totals = PartitionLoads.sum(totals, counts);
    }
  }

  private static Guardrail.Reading reading(Window window, double score) {
    return new Guardrail.Reading(window.start(), window.end(), window.verdict(), score);
  }
}
