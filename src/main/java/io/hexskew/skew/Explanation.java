package io.hexskew.skew;

import io.hexskew.count.WindowSummary.Busy;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Cause;
import io.hexskew.model.Diagnosis;
import io.hexskew.model.TopCell;
import io.hexskew.model.Window;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where an incident is and why, with the figures from its pooled counts.
 *
 * @param share the hot partition's, of the records or bytes
 * @param cell the one that the cause is about, where it is about cells
 * @param sizeFactor how many times larger the partition's records are than the others'
 * @param keysRead some record was read, and had a cell
 * @param dealtUnevenly the partitioner gives some partitions far more cells than others
 * @param finer the first finer resolution that is fine enough, or else the finest that is known
 */
public record Explanation(
    int partition,
    int partitions,
    Basis basis,
    Cause cause,
    double share,
    @Nullable TopCell cell,
    double sizeFactor,
    boolean keysRead,
    boolean dealtUnevenly,
    @Nullable Finer finer) {

  /** At {@code resolution} the busiest cell takes so many fair shares. */
  public record Finer(int resolution, double fairShares) {
    /** A hash adds about a fair share of other cells to the busiest, and at times a busy one. */
    private static final double SMALL_ENOUGH = 0.5;

    boolean isEnough() {
      return fairShares <= SMALL_ENOUGH;
    }
  }

  static Explanation of(PooledCounts pool, int partition, Basis basis, Cause cause) {
    Busy cell =
        switch (cause) {
          case FEW_CELLS -> pool.busy().stream().findFirst().orElse(null);
          case HOT_CELL, PARTITIONER, COLLISION -> pool.busiestOn(partition).orElse(null);
          default -> null;
        };
    return new Explanation(
        partition,
        pool.events().length,
        basis,
        cause,
        PartitionLoads.share(pool.loads(basis), partition),
        cell == null ? null : Scorer.located(cell, pool.total()),
        PartitionLoads.sizeFactor(pool.events(), pool.bytes(), partition),
        !pool.busy().isEmpty(),
        Causes.isDealtUnevenly(pool),
        finer(pool));
  }

  /** From a published window alone, where no pooled counts are at hand. */
  public static Explanation ofWindow(Window window, int partition, Cause cause) {
    Diagnosis diagnosis = window.diagnosis();
    return new Explanation(
        partition,
        window.counts().length,
        Basis.RECORDS,
        cause,
        PartitionLoads.share(window.counts(), partition),
        diagnosis == null ? null : diagnosis.cell(),
        1,
        cause != Cause.UNKNOWN,
        false,
        null);
  }

  /** How many fair shares the hot partition takes. */
  public double ratio() {
    return share * partitions;
  }

  private static @Nullable Finer finer(PooledCounts pool) {
    List<Finer> known =
        pool.finer().stream()
            .collect(
                Collectors.toMap(cell -> Cells.resolution(cell.cell()), Busy::events, Math::max))
            .entrySet()
            .stream()
            .map(top -> new Finer(top.getKey(), pool.fairShares(top.getValue())))
            .sorted(Comparator.comparingInt(Finer::resolution))
            .toList();
    return known.stream()
        .filter(Finer::isEnough)
        .findFirst()
        .orElse(known.isEmpty() ? null : known.get(known.size() - 1));
  }
}
