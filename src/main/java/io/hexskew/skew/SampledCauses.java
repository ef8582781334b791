package io.hexskew.skew;

import io.hexskew.count.Busy;
import io.hexskew.count.WindowSummary;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Cause;
import io.hexskew.model.Rule;
import java.util.List;

/** Tells whether a sample settles a cause: it must hold at both ends of every interval. */
public final class SampledCauses {
  /** With so many keys seen on each partition, one that is given twice its share stands out. */
  private static final int KEYS_TO_COMPARE = 50;

  /** Or else the keys that were missed may have no more than this share of the records. */
  private static final double MOST_UNSEEN = 0.1;

  /** A sample meets few of the keys that go to several partitions, so a few stand for many. */
  private static final double MOST_ON_SEVERAL = 0.02;

  private SampledCauses() {}

  /** Whether more of a sample could change why a partition of this window is hot. */
  public static boolean isInDoubt(WindowSummary window, int partitions, Rule rule) {
    PooledCounts pool = PooledCounts.of(window, partitions);
    int heaviest = PartitionLoads.busiest(pool.bytes());
    SkewScores records = new SkewScores(pool.events());
    return ((records.ratio() >= rule.lastingRatio().doubleValue() || records.breaches(rule))
            && isInDoubt(pool, records.hottest(), Basis.RECORDS, rule))
        || (PartitionLoads.multiple(pool.bytes(), heaviest) >= rule.lastingRatio().doubleValue()
            && isInDoubt(pool, heaviest, Basis.BYTES, rule));
  }

  /** Whether {@code cause}, which fits the estimates, also fits all that they leave open. */
  static boolean isSettled(
      Cause cause, PooledCounts pool, int hot, Basis basis, Cause before, Rule rule) {
    if (pool.errors().isExact() || cause == Cause.UNKNOWN) {
      return true;
    }
    if ((cause == Cause.COLLISION || cause == Cause.PARTITIONER)
        && pool.extraPartitions() > MOST_ON_SEVERAL * pool.keys()) {
      return false;
    }
    if (cause == Cause.COLLISION
        && PartitionLoads.total(pool.distinct()) < (long) KEYS_TO_COMPARE * pool.events().length
        && pool.errors().unseen() > MOST_UNSEEN * pool.total()) {
      return false;
    }
    return Causes.fitting(atBound(pool, hot, false, rule), hot, basis, before, rule) == cause
        && Causes.fitting(atBound(pool, hot, true, rule), hot, basis, before, rule) == cause;
  }

  private static boolean isInDoubt(PooledCounts pool, int hot, Basis basis, Rule rule) {
    Cause cause = Causes.fitting(pool, hot, basis, Cause.UNKNOWN, rule);
    return !isSettled(cause, pool, hot, basis, Cause.UNKNOWN, rule);
  }

  /** The pool with every figure that a cause rests on at one end of its interval. */
  private static PooledCounts atBound(PooledCounts pool, int hot, boolean upper, Rule rule) {
    long[] bytes = pool.bytes().clone();
    if (hot < bytes.length) {
      long error = Math.round(pool.errors().bytesError(hot));
      bytes[hot] = Math.max(0, bytes[hot] + (upper ? error : -error));
    }
    // No key of a calm partition can be too large.
    List<Busy> busy =
        pool.busy().stream()
            .filter(
                key ->
                    key.partition() == hot
                        || PartitionLoads.multiple(pool.events(), key.partition())
                            > rule.calmRatio())
            .map(
                key ->
                    Busy.cell(
                        key.id(),
                        key.partition(),
                        bound(pool, key.partition(), key.events(), upper)))
            .sorted(Busy.BUSIEST_FIRST)
            .toList();
    return new PooledCounts(
        pool.parts(),
        pool.ofCells(),
        pool.events(),
        bytes,
        pool.keyless(),
        bound(pool, hot, pool.unkeyed(), upper),
        bound(pool, hot, pool.nullIsland(), upper),
        pool.distinct(),
        busy,
        pool.heavy(),
        pool.finer(),
        pool.byPlace(),
        pool.extraPartitions(),
        pool.keys(),
        SampleErrors.NONE);
  }

  private static long[] bound(PooledCounts pool, int hot, long[] parts, boolean upper) {
    long[] bounded = parts.clone();
    if (hot < parts.length) {
      bounded[hot] = bound(pool, hot, parts[hot], upper);
    }
    return bounded;
  }

  private static long bound(PooledCounts pool, int partition, long part, boolean upper) {
    long events = PartitionLoads.at(pool.events(), partition);
    return Math.round(pool.errors().bounds(partition, part, events).at(upper));
  }
}
