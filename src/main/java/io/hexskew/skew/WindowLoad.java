package io.hexskew.skew;

import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * A window's load beside what came before it, in a size that does not grow with the partitions. It
 * can be judged again under other thresholds.
 *
 * @param bytes null where sizes are not known
 * @param largeRecords the partition with the most bytes has much larger records than the others
 * @param ordinaryPeak nothing where there is no history, so that every breach counts
 * @param lasting what the lasting test holds after this window
 * @param emerging it needs only more history to hold, and this window agrees with it
 * @param paused too few records have come since the last block to make another
 * @param evenSince when a clear step down ended the lasting skew; null unless one has
 */
public record WindowLoad(
    long start,
    long end,
    boolean incomplete,
    SkewScores records,
    @Nullable SkewScores bytes,
    boolean largeRecords,
    LoadBlock.Peak ordinaryPeak,
    @Nullable Detection lasting,
    boolean emerging,
    boolean paused,
    @Nullable Long evenSince) {

  /** Records at least this many times as large as the others' are large. */
  static final double LARGE = 1.5;

  /** A window's load, and the history that now includes it. */
  record Measured(WindowLoad load, LoadHistory history, Recovery recovery) {}

  static Measured measure(
      LoadHistory before,
      Recovery recovering,
      long start,
      long end,
      long[] counts,
      long @Nullable [] sizes,
      boolean incomplete,
      Rule rule) {
    long[] bytes = sizes == null ? new long[0] : sizes;
    LoadBlock window = LoadBlock.of(start, end, counts, bytes);
    LoadHistory history =
        !rule.testsLasting()
            ? LoadHistory.NONE
            : incomplete ? before.afterIncomplete(end - start) : before.after(window, rule);
    Recovery recovery = incomplete ? recovering : recovering.after(window, before, history, rule);
    return new Measured(
        new WindowLoad(
            start,
            end,
            incomplete,
            new SkewScores(counts),
            PartitionLoads.total(bytes) == 0 ? null : new SkewScores(bytes),
            PartitionLoads.sizeFactor(counts, bytes, PartitionLoads.busiest(bytes)) >= LARGE,
            history.ordinaryPeak(),
            recovery.complete() ? null : history.held(),
            history.isEmerging(counts, rule),
            history.open() != null || history.blocks().isEmpty(),
            recovery.evenSince(rule)),
        history,
        recovery);
  }

  public Verdict verdict(Rule rule) {
    return incomplete ? Verdict.INCOMPLETE : records.verdict(rule);
  }
}
