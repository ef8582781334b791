package io.hexskew.skew;

import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Rule;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ends lasting skew soon after a fix. The lasting test itself waits for six calm blocks, because a
 * lull looks like a fix. A clear step down does not look like a lull: the partition was steadily
 * hot until its share at least halved, by more than chance, the other partitions keep their load,
 * and it was not calm at this time of the day before.
 *
 * <p>The lasting test keeps its history meanwhile. If the step was the topic's first lull after
 * all, the incident opens again with the next hot block, and the next lull is known.
 *
 * @param calmSince the start of the calm windows in a row that end with the latest
 * @param windows how many those are
 * @param load the hot partition's in them, beside its {@code fairShare}
 * @param before null where these calm windows are no step down
 * @param lastLull the end of the last k or more calm windows in a row before them
 * @param complete the step has lasted long enough to end the incident
 */
public record Recovery(
    long calmSince,
    int windows,
    long load,
    double fairShare,
    @Nullable Before before,
    long lastLull,
    boolean complete) {
  static final Recovery NONE = new Recovery(0, 0, 0, 0, null, Long.MIN_VALUE, false);

  /** With the window that the fix falls in and the grace, this is within an hour. */
  private static final Duration WAIT = Duration.ofMinutes(45);

  /** For so many blocks before the step, the partition must have had no lull. */
  private static final int STEADY_BLOCKS = 2;

  /** A lull may come so many blocks sooner than it did the day before. */
  private static final int EARLIER_BLOCKS = 2;

  private static final double OTHERS_KEEP = 2.0 / 3;

  /** The hot partition's fair shares, and the others' records a millisecond, before a step. */
  public record Before(double multiple, double othersRate) {}

  /** {@code past} and {@code after} are the history on either side of the window. */
  Recovery after(LoadBlock window, LoadHistory past, LoadHistory after, Rule rule) {
    if (past.blocks().isEmpty()) {
      return NONE;
    }
    Detection held = past.held();
    boolean holds = held != null && held.equals(after.held());
    Basis basis = held == null ? Basis.RECORDS : held.basis();
    int hot = held == null ? PartitionLoads.busiest(latest(past).records()) : held.partition();
    if (complete && holds) {
      boolean hotAgain =
          latest(after).start() >= calmSince && isHot(latest(after), basis, hot, rule);
      return hotAgain ? ended(window, rule) : this;
    }
    if (complete || window.multiple(basis, hot) > rule.calmRatio()) {
      return ended(window, rule);
    }
    long since = windows == 0 ? window.start() : calmSince;
    Before from = windows > 0 ? before : beforeStep(past, basis, hot, since, rule);
    boolean step =
        holds
            && from != null
            && othersRate(window, hot) >= OTHERS_KEEP * from.othersRate()
            && !hasHotPartition(window.records(), rule);
    long[] loads = window.loads(basis);
    long sum = load + PartitionLoads.at(loads, hot);
    double fair = fairShare + PartitionLoads.fairShare(loads);
    Recovery next =
        new Recovery(since, windows + 1, sum, fair, step ? from : null, lastLull, false);
    return next.evenSince(rule) != null && window.end() - since >= WAIT.toMillis()
        ? new Recovery(since, windows + 1, sum, fair, from, lastLull, true)
        : next;
  }

  /** Null unless a clear step down has lasted for k windows. */
  @Nullable Long evenSince(Rule rule) {
    double ifHot = rule.lastingRatio().doubleValue() * fairShare;
    boolean clear =
        before != null
            && 2 * load <= before.multiple() * fairShare
            && PartitionLoads.beyondChance(ifHot, (double) load);
    return clear && windows >= rule.consecutive() ? calmSince : null;
  }

  private Recovery ended(LoadBlock window, Rule rule) {
    return new Recovery(
        0, 0, 0, 0, null, windows >= rule.consecutive() ? window.start() : lastLull, false);
  }

  /** Null where the history does not make calm windows from {@code since} on a clear step down. */
  private @Nullable Before beforeStep(
      LoadHistory history, Basis basis, int hot, long since, Rule rule) {
    Detection held = history.held();
    long block = LoadHistory.blockLength(rule);
    // Where large records are rare, most hours are calm on bytes.
    if (held == null || history.heldOnLongBlocks() || lastLull > since - STEADY_BLOCKS * block) {
      return null;
    }
    long dayBefore = since - rule.lastingSpan().toMillis();
    List<LoadBlock> blocks = history.blocks();
    boolean calmTheDayBefore =
        blocks.stream()
            .filter(b -> b.start() >= held.since())
            .filter(b -> b.end() > dayBefore && b.start() <= dayBefore + EARLIER_BLOCKS * block)
            .anyMatch(b -> b.multiple(basis, hot) <= rule.calmRatio());
    LoadBlock last = latest(history);
    return !calmTheDayBefore && isHot(last, basis, hot, rule)
        ? new Before(last.multiple(basis, hot), othersRate(last, hot))
        : null;
  }

  private static boolean isHot(LoadBlock block, Basis basis, int partition, Rule rule) {
    return block.multiple(basis, partition) >= rule.lastingRatio().doubleValue();
  }

  /** Load that has moved to another partition is no recovery. */
  private static boolean hasHotPartition(long[] records, Rule rule) {
    long most = PartitionLoads.most(records);
    return PartitionLoads.ratio(records) > rule.calmRatio()
        && PartitionLoads.beyondChance((double) most, PartitionLoads.fairShare(records));
  }

  private static double othersRate(LoadBlock block, int hot) {
    long others = PartitionLoads.total(block.records()) - PartitionLoads.at(block.records(), hot);
    return (double) others / (block.end() - block.start());
  }

  private static LoadBlock latest(LoadHistory history) {
    return history.blocks().get(history.blocks().size() - 1);
  }
}
