package io.hexskew.skew;

import io.hexskew.count.Busy;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Cause;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.numbers.gamma.RegularizedGamma;

/** Finds why a partition is hot: the first cause that fits. */
final class Causes {
  private static final double UNEVEN_BEYOND_CHANCE = 1e-6;

  private Causes() {}

  /**
   * The cause that {@link #fitting fits}, unless the counts are from a sample that leaves it open.
   */
  static Cause of(PooledCounts pool, int hot, Basis basis, Cause before, Rule rule) {
    Cause cause = fitting(pool, hot, basis, before, rule);
    return SampledCauses.isSettled(cause, pool, hot, basis, before, rule) ? cause : Cause.UNKNOWN;
  }

  /**
   * Corrects a cause by what a sample showed. Counts alone cannot tell a stale partition count from
   * a bad partitioner, nor a key that is hot from one that stays long on a random partition.
   *
   * @param inUse how many partitions have records, since a producer may have been restarted since
   * @param topShare the busiest key's share of the records
   */
  static Cause under(Placing placing, Cause cause, int inUse, double topShare) {
    if (cause == Cause.LARGE_RECORDS || cause == Cause.UNKEYED || cause == Cause.NULL_ISLAND) {
      return cause;
    }
    if (placing.kind() == Placing.Kind.NOTHING) {
      return Cause.UNKNOWN;
    }
    Integer earlier = placing.stalePartitions();
    // A key that was too busy for the earlier count is the larger problem.
    return earlier != null
            && inUse <= earlier
            && topShare * earlier < Rule.DEFAULT.lastingRatio().doubleValue()
        ? Cause.STALE_PARTITION_COUNT
        : cause;
  }

  static boolean isTooBusyAKey(Cause cause) {
    return switch (cause) {
      case HOT_CELL, FEW_CELLS, HOT_KEY, FEW_KEYS -> true;
      default -> false;
    };
  }

  static boolean keysPlaceRecords(PooledCounts pool) {
    return pool.keys() > 0 && 2 * pool.extraPartitions() <= pool.keys();
  }

  /**
   * Whole cells, placed largest first on the emptiest partition, leave none with more than the
   * largest cell or two fair shares. So moving cells works exactly where no cell is too large.
   *
   * @param before the cause so far. A cell that was too large stays so until it is calm, so that
   *     one near the limit does not change the advice again and again
   */
  static Cause fitting(PooledCounts pool, int hot, Basis basis, Cause before, Rule rule) {
    if (basis == Basis.BYTES
        && PartitionLoads.sizeFactor(pool.events(), pool.bytes(), hot) >= WindowLoad.LARGE) {
      return Cause.LARGE_RECORDS;
    }
    if (pool.partOf(hot, PartitionLoads.at(pool.unkeyed(), hot)) > 0.5) {
      return Cause.UNKEYED;
    }
    if (pool.partOf(hot, PartitionLoads.at(pool.nullIsland(), hot)) > 0.5) {
      return Cause.NULL_ISLAND;
    }
    if (!keysPlaceRecords(pool)) {
      return Cause.UNKNOWN;
    }
    Cause one = pool.ofCells() ? Cause.HOT_CELL : Cause.HOT_KEY;
    Cause few = pool.ofCells() ? Cause.FEW_CELLS : Cause.FEW_KEYS;
    long top = pool.busiestOn(hot).map(Busy::events).orElse(0L);
    if (before == one && pool.fairShares(top) > rule.calmRatio()) {
      return before;
    }
    double limit =
        before == one || before == few ? rule.calmRatio() : rule.lastingRatio().doubleValue();
    List<Busy> tooLarge =
        pool.busy().stream().filter(key -> pool.fairShares(key.events()) >= limit).toList();
    boolean others =
        tooLarge.stream().anyMatch(key -> key.partition() != hot) || tooLarge.size() > 1;
    boolean alone = breachesAlone(top, pool.total(), pool.events().length, rule);
    if (before == few && !tooLarge.isEmpty() && (others || !alone)) {
      return few;
    }
    if (alone) {
      return one;
    }
    if (!tooLarge.isEmpty()) {
      return others ? few : one;
    }
    return isAssignedUnevenly(pool) ? Cause.PARTITIONER : Cause.COLLISION;
  }

  /** Whether a chi-square test denies that every partition is as likely to get a cell. */
  static boolean isAssignedUnevenly(PooledCounts pool) {
    SkewScores spread = new SkewScores(pool.distinct());
    double chiSquare = spread.total() * spread.cov() * spread.cov();
    return spread.partitions() > 1
        && RegularizedGamma.Q.value((spread.partitions() - 1) / 2.0, chiSquare / 2)
            < UNEVEN_BEYOND_CHANCE;
  }

  /** Whether a cell on a partition of its own breaches, with the rest even on the others. */
  private static boolean breachesAlone(long cell, long total, int partitions, Rule rule) {
    // Scores ignore scale, so multiplying all by n - 1 keeps the counts whole.
    long[] counts = new long[partitions];
    Arrays.fill(counts, Math.max(0, total - cell));
    counts[0] = cell * (partitions - 1);
    return counts[0] > total - cell && new SkewScores(counts).breaches(rule);
  }
}
