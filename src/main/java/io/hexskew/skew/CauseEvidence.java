package io.hexskew.skew;

import static io.hexskew.skew.PooledCounts.EMPTY;

import io.hexskew.count.Busy;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Rule;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The pooled counts on which the cause of an incident is judged, kept from before it opens.
 *
 * @param row the breaching windows of the present row, or of the acute test that holds
 * @param rival the latest breaching windows in a row that show another problem than {@code row}
 * @param block the windows of the block that is open
 * @param day the recent blocks that were not calm
 * @param elsewhere those of them since the partition of the lasting test was last not calm
 * @param renewed the rival has stood for k windows, and has just become the row
 */
public record CauseEvidence(
    PooledCounts row,
    PooledCounts rival,
    PooledCounts block,
    PooledCounts day,
    PooledCounts elsewhere,
    boolean renewed) {
  public static final CauseEvidence NONE =
      new CauseEvidence(EMPTY, EMPTY, EMPTY, EMPTY, EMPTY, false);

  /** Another partition takes over as the hot one where it has this many times the load. */
  static final double DISPLACES = 1.5;

  /** A cause has changed where its part of the hot partition's records has by this much. */
  private static final double SHIFT = 0.4;

  private static final int ROW_WINDOWS = 288;

  /** {@code before} and {@code after} are the tests on either side of the window. */
  CauseEvidence afterRow(
      PooledCounts counts,
      Observation window,
      AlertConditions before,
      AlertConditions after,
      Rule rule) {
    boolean onRecords = after.rows().breach() > 0 || after.onRecords() != null;
    boolean onBytes = after.byteRow().length() > 0 || after.onBytes() != null;
    if (!onRecords && !onBytes) {
      return withRow(EMPTY, EMPTY);
    }
    if (!(onRecords ? window.records() : window.bytes()).counts()) {
      return withRow(row, window.verdict().judged() ? EMPTY : rival);
    }
    boolean holding = (onRecords ? before.onRecords() : before.onBytes()) != null;
    if (!holding) {
      boolean begins = (onRecords ? after.rows().breach() : after.byteRow().length()) == 1;
      return withRow((begins ? EMPTY : row).plus(counts), EMPTY);
    }
    Basis basis = onRecords ? Basis.RECORDS : Basis.BYTES;
    int hot = PartitionLoads.busiest(row.loads(basis));
    boolean moved = displaces(counts.loads(basis), hot);
    if (row.parts() == 0 || !(moved || shifted(counts, hot))) {
      return withRow(row.fadedAt(ROW_WINDOWS).plus(rival).plus(counts), EMPTY);
    }
    PooledCounts other = rival.plus(counts);
    return other.parts() < rule.consecutive()
        ? withRow(row, other)
        : new CauseEvidence(other, EMPTY, EMPTY, moved ? day : EMPTY, elsewhere, true);
  }

  /**
   * Adds a whole window to the block, which {@code history} may have closed with it.
   *
   * @param held what the lasting test held before the window
   */
  CauseEvidence afterBlock(
      PooledCounts counts, @Nullable Detection held, LoadHistory history, Rule rule) {
    if (history.blocks().isEmpty() && history.open() == null) {
      return withDay(EMPTY, EMPTY);
    }
    PooledCounts sum = counts.total() == 0 ? block : block.plus(counts);
    if (history.open() != null) {
      return new CauseEvidence(row, rival, sum, day, elsewhere, renewed);
    }
    Detection holds = history.held();
    if (isCalm(sum.events(), rule) && isCalm(sum.bytes(), rule)) {
      // Fading keeps a problem that is over from colouring the next one.
      PooledCounts fading = holds != null ? day : day.scaled(0.8, day.parts() * 4 / 5);
      return withDay(fading.parts() == 0 ? EMPTY : fading, holds != null ? elsewhere : EMPTY);
    }
    PooledCounts part = sum.scaled(weight(sum, history), 1);
    boolean left =
        held != null
            && PartitionLoads.multiple(sum.loads(held.basis()), held.partition())
                <= rule.calmRatio();
    if (held != null && left && (holds == null || holds.movedFrom(held))) {
      return withDay(elsewhere.plus(part), EMPTY);
    }
    return withDay(day.fadedAt(LoadHistory.BLOCKS).plus(part), left ? elsewhere.plus(part) : EMPTY);
  }

  /** A burst weighs no more than a busy block. */
  private static double weight(PooledCounts block, LoadHistory history) {
    long[] totals =
        history.blocks().stream()
            .mapToLong(b -> PartitionLoads.total(b.records()))
            .sorted()
            .toArray();
    return Math.min(1, 2.0 * totals[totals.length / 2] / Math.max(1, block.total()));
  }

  private CauseEvidence withDay(PooledCounts newDay, PooledCounts newElsewhere) {
    return new CauseEvidence(row, rival, EMPTY, newDay, newElsewhere, renewed);
  }

  /** The counts behind a finding of the lasting test. */
  PooledCounts lasting() {
    return day.parts() > 0 ? day : block;
  }

  /** Whether some other partition has far more of the load than this one. */
  static boolean displaces(long[] loads, int partition) {
    return PartitionLoads.at(loads, PartitionLoads.busiest(loads))
        > DISPLACES * PartitionLoads.at(loads, partition);
  }

  private boolean shifted(PooledCounts counts, int hot) {
    return shifted(counts, hot, pool -> PartitionLoads.at(pool.unkeyed(), hot))
        || shifted(counts, hot, pool -> PartitionLoads.at(pool.nullIsland(), hot))
        || shifted(counts, hot, pool -> pool.busiestOn(hot).map(Busy::events).orElse(0L));
  }

  private boolean shifted(PooledCounts counts, int hot, ToLongFunction<PooledCounts> part) {
    return Math.abs(
            counts.partOf(hot, part.applyAsLong(counts)) - row.partOf(hot, part.applyAsLong(row)))
        > SHIFT;
  }

  private static boolean isCalm(long[] loads, Rule rule) {
    return PartitionLoads.multiple(loads, PartitionLoads.busiest(loads)) <= rule.calmRatio();
  }

  private CauseEvidence withRow(PooledCounts newRow, PooledCounts newRival) {
    return new CauseEvidence(newRow, newRival, block, day, elsewhere, false);
  }
}
