package io.hexskew.skew;

import io.hexskew.count.Busy;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Cause;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Placing;
import io.hexskew.model.Scope;
import io.hexskew.model.SplitBy;
import io.hexskew.model.TopCell;
import io.hexskew.model.TopKey;
import io.hexskew.place.Places;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where an incident is and why, with the figures from its pooled counts.
 *
 * @param share the hot partition's, of the records or bytes
 * @param cell the one that the cause is about, where it is about cells
 * @param key the same for other keys
 * @param leadShare that cell's or key's share of all the records or bytes
 * @param largest the fair shares of the busiest key of all, below which no move of whole keys gets
 * @param sizeFactor how many times larger the partition's records are than the others'
 * @param assignedUnevenly the partitioner assigns some partitions far more keys than others
 * @param finer the first finer resolution that is fine enough, or else the finest that is known
 * @param inUse how many partitions have records; null where that was not kept
 * @param placedBy what takes the key's role, here and in the counts
 */
public record Explanation(
    int partition,
    int partitions,
    Basis basis,
    Cause cause,
    double share,
    @Nullable TopCell cell,
    @Nullable TopKey key,
    Keys keys,
    double leadShare,
    double largest,
    double sizeFactor,
    boolean assignedUnevenly,
    @Nullable Finer finer,
    @Nullable Integer inUse,
    @Nullable PlacedBy placedBy,
    @Nullable SplitBy splitBy) {

  /** At {@code resolution} the busiest cell takes so many fair shares. */
  public record Finer(int resolution, double fairShares) {
    /** A hash adds about a fair share of other cells to the busiest, and at times a busy one. */
    private static final double SMALL_ENOUGH = 0.5;

    /** Advice changes only beyond this factor of the limit, or it would follow the time of day. */
    private static final double MARGIN = 1.5;

    boolean isEnough() {
      return fairShares <= SMALL_ENOUGH;
    }
  }

  /** What the hot partition's records have for keys. */
  public enum Keys {
    UNREAD,
    /** A sample of them leaves the cause open. */
    UNSETTLED,
    CELLS,
    OPAQUE,
    /** The same keys are on many partitions. */
    SCATTERED,
    /** Consumer groups, in {@code __consumer_offsets}. */
    GROUPS,
    /** On a topic of cells, keys that hold none. */
    BROKEN,
    /** None, and all such records are on this partition. */
    NONE_PINNED,
    /** None, and the producer names a partition for each place. */
    NONE_BY_PLACE,
    /** None, and other partitions get such records too, as from the sticky partitioner. */
    NONE_SPREAD;

    static Keys on(PooledCounts pool, int partition, Cause cause) {
      if (cause == Cause.UNKNOWN && !pool.errors().isExact() && Causes.keysPlaceRecords(pool)) {
        return UNSETTLED;
      }
      if (cause != Cause.UNKEYED) {
        return pool.keys() == 0 ? UNREAD : pool.ofCells() ? CELLS : OPAQUE;
      }
      if (2 * PartitionLoads.at(pool.keyless(), partition)
          < PartitionLoads.at(pool.unkeyed(), partition)) {
        return BROKEN;
      }
      if (PartitionLoads.share(pool.keyless(), partition) >= Scope.Keying.CONVINCING) {
        return NONE_PINNED;
      }
      return 2 * pool.byPlace() > pool.total() ? NONE_BY_PLACE : NONE_SPREAD;
    }
  }

  static Explanation of(PooledCounts pool, int partition, Basis basis, Cause cause) {
    return of(pool, partition, basis, cause, null);
  }

  /** {@code advised} is the finer resolution that the incident has named so far. */
  static Explanation of(
      PooledCounts pool, int partition, Basis basis, Cause cause, @Nullable Finer advised) {
    Optional<Busy> about =
        switch (cause) {
          case FEW_CELLS, FEW_KEYS -> pool.busy().stream().findFirst();
          case HOT_CELL, HOT_KEY, PARTITIONER, COLLISION -> pool.busiestOn(partition);
          case LARGE_RECORDS ->
              pool.heavy().stream().filter(key -> key.partition() == partition).findFirst();
          default -> Optional.empty();
        };
    return new Explanation(
        partition,
        pool.events().length,
        basis,
        cause,
        PartitionLoads.share(pool.loads(basis), partition),
        about
            .filter(key -> key.id() > 0)
            .map(cell -> Scorer.located(cell, pool.total(), pool.interval(cell)))
            .orElse(null),
        about
            .filter(key -> key.id() < 0)
            .map(key -> Scorer.named(key, pool.total(), pool.interval(key)))
            .orElse(null),
        Keys.on(pool, partition, cause),
        (double) about.map(basis == Basis.BYTES ? Busy::bytes : Busy::events).orElse(0L)
            / Math.max(1, PartitionLoads.total(pool.loads(basis))),
        pool.busy().isEmpty() ? 0 : pool.fairShares(pool.busy().get(0).events()),
        PartitionLoads.sizeFactor(pool.events(), pool.bytes(), partition),
        Causes.isAssignedUnevenly(pool),
        finer(pool, advised),
        inUse(pool.events()),
        null,
        null);
  }

  /**
   * From a run's sums, for skew that no alert explains.
   *
   * @param topShare the busiest key's share of all records
   */
  public static Explanation ofSums(
      long[] records, int partition, Cause cause, Keys keys, double topShare) {
    return new Explanation(
        partition,
        records.length,
        Basis.RECORDS,
        cause,
        PartitionLoads.share(records, partition),
        null,
        null,
        keys,
        0,
        topShare * records.length,
        1,
        false,
        null,
        inUse(records),
        null,
        null);
  }

  /** The same, with what a sample of whole records adds to counts of keys. */
  public Explanation under(Placing placing) {
    Cause placed =
        Causes.under(placing, cause, inUse == null ? partitions : inUse, largest / partitions);
    boolean blamesNoKey = placed != cause;
    boolean scattered = placing.kind() == Placing.Kind.NOTHING && placed == Cause.UNKNOWN;
    boolean groups = placing.kind() == Placing.Kind.GROUP && keys == Keys.OPAQUE;
    return new Explanation(
        partition,
        partitions,
        basis,
        placed,
        share,
        blamesNoKey ? null : cell,
        blamesNoKey ? null : key,
        scattered ? Keys.SCATTERED : groups ? Keys.GROUPS : keys,
        leadShare,
        largest,
        sizeFactor,
        assignedUnevenly,
        finer,
        inUse,
        placing.placedBy(),
        Causes.isTooBusyAKey(placed) ? placing.splitFor(partition) : null);
  }

  static int inUse(long[] records) {
    return (int) Arrays.stream(records).filter(count -> count > 0).count();
  }

  public long cellId() {
    return cell == null ? Cells.NONE : Cells.ofHex(cell.hex());
  }

  /** Where the cell is, in words. This searches the gazetteer. */
  public @Nullable String place() {
    return cellId() == Cells.NONE ? null : Places.of(cellId());
  }

  /** How many fair shares the hot partition takes. */
  public double ratio() {
    return share * partitions;
  }

  /**
   * The fair shares that a hash is likely to add to the busiest partition by putting several busy
   * cells on it. Many cells that are each small enough can still be too few. A partition's load has
   * the variance Σf²/n, and the largest of n lies some √(2 ln n) deviations above the mean.
   */
  private static double crowding(PooledCounts pool, int resolution) {
    int n = pool.events().length;
    double squares =
        pool.finer().stream()
            .filter(cell -> Cells.resolution(cell.id()) == resolution)
            .mapToDouble(cell -> Math.pow(pool.fairShares(cell.events()), 2))
            .sum();
    return Math.sqrt(2 * Math.log(n) * squares / n);
  }

  private static @Nullable Finer finer(PooledCounts pool, @Nullable Finer advised) {
    List<Finer> known =
        pool.finer().stream()
            .collect(Collectors.toMap(cell -> Cells.resolution(cell.id()), Busy::events, Math::max))
            .entrySet()
            .stream()
            .map(top -> new Finer(top.getKey(), pool.fairShares(top.getValue())))
            .sorted(Comparator.comparingInt(Finer::resolution))
            .collect(Collectors.toCollection(ArrayList::new));
    int finestKnown = known.isEmpty() ? 0 : known.get(known.size() - 1).resolution();
    known.removeIf(
        finer -> {
          boolean kept = advised != null && advised.resolution() == finer.resolution();
          return finer.resolution() < finestKnown
              && crowding(pool, finer.resolution())
                  > Finer.SMALL_ENOUGH * (kept ? Finer.MARGIN : 1);
        });
    if (advised != null && !known.isEmpty()) {
      int finest = firstWithin(known, Finer.SMALL_ENOUGH / Finer.MARGIN);
      int coarsest = firstWithin(known, Finer.SMALL_ENOUGH * Finer.MARGIN);
      int named = advised.isEnough() ? advised.resolution() : Integer.MAX_VALUE;
      if (coarsest <= named
          && named <= finest
          && (advised.isEnough() || firstWithin(known, Finer.SMALL_ENOUGH) < named)) {
        return advised;
      }
    }
    return known.stream()
        .filter(Finer::isEnough)
        .findFirst()
        .orElse(known.isEmpty() ? null : known.get(known.size() - 1));
  }

  private static int firstWithin(List<Finer> known, double fairShares) {
    return known.stream()
        .filter(finer -> finer.fairShares() <= fairShares)
        .mapToInt(Finer::resolution)
        .findFirst()
        .orElse(Integer.MAX_VALUE);
  }
}
