package io.hexskew.finding;

import io.hexskew.model.Alert;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import io.hexskew.model.Words;
import io.hexskew.skew.PartitionLoads;
import io.hexskew.skew.SkewScores;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Finds skew that opened no incident, as in a range that is too short for the lasting test. */
final class UnalertedSkew {
  /** On heavy-tailed bytes the lasting test needs two spans of history. */
  private static final int SPANS_FOR_BYTES = 2;

  /** On fewer records, chance has a longer tail than its standard deviation says. */
  private static final int LEAST_RECORDS = 50;

  private final Rule rule;
  private final double limit;
  private final PartitionTotals all;
  private final PartitionTotals records;
  private final PartitionTotals bytes;
  private final List<WindowDigest> judged;
  private final Duration span;
  private final Rerun rerun;

  UnalertedSkew(TopicRun run) {
    rule = run.rule();
    limit = run.limit();
    all = run.overview().all();
    records = run.overview().records();
    bytes = run.overview().bytes();
    judged = run.windows().stream().filter(window -> window.verdict().judged()).toList();
    span = run.span();
    rerun = Rerun.of(run);
  }

  /** A partition that is hot in the sum, and not calm in most windows. */
  Optional<HotPartition> steady() {
    if (isHotBeyondChance(records) && records.isSteady()) {
      return Optional.of(HotPartition.in(records, Alert.Basis.RECORDS));
    }
    return isHot(bytes) && bytes.isSteady() && !isHot(records) && isHotWithoutItsPeaks()
        ? Optional.of(HotPartition.in(bytes, Alert.Basis.BYTES))
        : Optional.empty();
  }

  /** A partition that is hot in the sum of all windows, whether they can be judged or not. */
  Optional<HotPartition> suspect() {
    return isHotBeyondChance(all) && all.most() >= LEAST_RECORDS
        ? Optional.of(HotPartition.in(all, Alert.Basis.RECORDS))
        : Optional.empty();
  }

  /** Large records that have made one partition hot now and then, in a short range. */
  Optional<NoVerdict> unsettledBytes() {
    boolean untested =
        !rule.testsLasting()
            || span.compareTo(rule.lastingSpan().multipliedBy(SPANS_FOR_BYTES)) < 0;
    if (!untested || !isHot(bytes) || isHot(records) || !isHotWithoutItsPeaks()) {
      return Optional.empty();
    }
    String why =
        rule.testsLasting()
            ? ", and a longer range must tell whether that lasts."
            : ", and the run was made without the lasting test.";
    String text = takes(bytes, "bytes") + why;
    Duration day = Rule.DEFAULT.lastingSpan();
    Rerun tested = rerun.with("lasting-span", day.toHours() + "h");
    if (span.compareTo(day.multipliedBy(SPANS_FOR_BYTES)) >= 0) {
      return Optional.of(NoVerdict.until(tested, NoVerdict.Kind.UNSETTLED_BYTES, text));
    }
    return Optional.of(
        rerun.canStartEarlier()
            ? NoVerdict.until(
                tested.over(day.multipliedBy(SPANS_FOR_BYTES + 1)),
                NoVerdict.Kind.UNSETTLED_BYTES,
                text)
            : NoVerdict.untilMoreRecords(tested, NoVerdict.Kind.UNSETTLED_BYTES, text));
  }

  /** A sentence on a partition that is hot in the last windows: an incident may be starting. */
  Optional<String> atTheEnd() {
    if (judged.isEmpty()) {
      return Optional.empty();
    }
    int hot = judged.get(judged.size() - 1).spread().hottest();
    int first = judged.size();
    while (first > 0 && isHot(judged.get(first - 1), hot)) {
      first--;
    }
    List<WindowDigest> last = judged.subList(first, judged.size());
    double most = last.stream().mapToDouble(w -> (double) w.spread().most()).sum();
    double fair = last.stream().mapToDouble(w -> (double) w.events() / w.partitions()).sum();
    if (last.isEmpty() || !PartitionLoads.beyondChance(most, fair)) {
      return Optional.empty();
    }
    return Optional.of(
        "From %s to the end, partition %s takes %s its fair share. An alert may follow if that goes on."
            .formatted(last.get(0).start(), hot, Words.times(most / fair)));
  }

  private boolean isHot(WindowDigest window, int partition) {
    return window.spread().hottest() == partition
        && (window.verdict() == Verdict.BREACH || window.ratio() >= limit);
  }

  private boolean isHot(PartitionTotals totals) {
    return totals.ratio() >= limit;
  }

  /**
   * A few large records make a partition hot in the sum, so its k heaviest windows are left out.
   */
  private boolean isHotWithoutItsPeaks() {
    List<SkewScores> heaviest =
        judged.stream()
            .map(w -> w.load().bytes())
            .filter(Objects::nonNull)
            .filter(scores -> scores.hottest() == bytes.busiest())
            .sorted(Comparator.comparingLong(SkewScores::most).reversed())
            .limit(Math.min(rule.consecutive(), judged.size() / 2))
            .toList();
    long rest = bytes.most() - heaviest.stream().mapToLong(SkewScores::most).sum();
    double fair =
        bytes.fairShare()
            - heaviest.stream().mapToDouble(s -> (double) s.total() / s.partitions()).sum();
    return rest > 0 && rest >= limit * fair;
  }

  private boolean isHotBeyondChance(PartitionTotals totals) {
    return isHot(totals) && PartitionLoads.beyondChance((double) totals.most(), totals.fairShare());
  }

  private static String takes(PartitionTotals totals, String unit) {
    return "partition %s takes %s its fair share of the %s"
        .formatted(totals.busiest(), Words.times(totals.ratio()), unit);
  }
}
