package io.hexskew.skew;

import io.hexskew.count.WindowSummary;
import io.hexskew.count.WindowSummary.Busy;
import io.hexskew.count.WindowSummary.Load;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The counts of some windows together, as far as causes need them. Arrays are by partition.
 *
 * @param parts how many windows or blocks went in
 * @param distinct the most cells that a partition had in one window
 * @param busy the busiest cells, busiest first, each by its records on one partition
 * @param finer the busiest cells of each finer resolution that is known
 * @param strays how many more (cell, partition) pairs than cells there were; 0 where each cell went
 *     to one partition
 * @param cells the cells of each window, summed
 */
public record PooledCounts(
    int parts,
    long[] events,
    long[] bytes,
    long[] unkeyed,
    long[] nullIsland,
    long[] distinct,
    List<Busy> busy,
    List<Busy> finer,
    long strays,
    long cells) {
  private static final long[] NO_LOADS = new long[0];
  private static final int BUSY = 48;

  public static final PooledCounts EMPTY =
      new PooledCounts(
          0, NO_LOADS, NO_LOADS, NO_LOADS, NO_LOADS, NO_LOADS, List.of(), List.of(), 0, 0);

  static PooledCounts of(WindowSummary window, int partitions) {
    List<Busy> busy = new ArrayList<>();
    for (int p = 0; p < window.loads().length; p++) {
      if (window.load(p).topCell() != Cells.NONE) {
        busy.add(new Busy(window.load(p).topCell(), p, window.load(p).topEvents()));
      }
    }
    for (Busy cell : window.top()) {
      Load load = window.load(cell.partition());
      if (load.topCell() != cell.cell()) {
        busy.add(
            new Busy(cell.cell(), cell.partition(), Math.min(cell.events(), load.topEvents())));
      }
    }
    long cells = PartitionLoads.total(window.cellsOfSize());
    return new PooledCounts(
        1,
        window.each(partitions, Load::events),
        window.each(partitions, Load::bytes),
        window.each(partitions, Load::unkeyed),
        window.each(partitions, Load::nullIsland),
        window.each(partitions, Load::cells),
        busy.stream().sorted(Busy.BUSIEST_FIRST).toList(),
        List.of(window.finer()),
        window.total(Load::cells) - cells,
        cells);
  }

  /**
   * Counts from before the number of partitions changed are of another layout, and are left out.
   */
  PooledCounts plus(PooledCounts next) {
    if (next.parts == 0) {
      return this;
    }
    PooledCounts kept = events.length == next.events.length ? this : EMPTY;
    long[] most = next.distinct.clone();
    Arrays.setAll(most, p -> Math.max(most[p], PartitionLoads.at(kept.distinct, p)));
    return new PooledCounts(
        kept.parts + next.parts,
        PartitionLoads.of(kept.events, next.events),
        PartitionLoads.of(kept.bytes, next.bytes),
        PartitionLoads.of(kept.unkeyed, next.unkeyed),
        PartitionLoads.of(kept.nullIsland, next.nullIsland),
        most,
        merged(kept.busy, next.busy).sorted(Busy.BUSIEST_FIRST).limit(BUSY).toList(),
        List.of(WindowSummary.busiestOfEachResolution(merged(kept.finer, next.finer))),
        kept.strays + next.strays,
        kept.cells + next.cells);
  }

  /** The same shares at another weight. */
  PooledCounts scaled(double weight, int newParts) {
    return new PooledCounts(
        newParts,
        scaled(events, weight),
        scaled(bytes, weight),
        scaled(unkeyed, weight),
        scaled(nullIsland, weight),
        distinct,
        scaled(busy, weight),
        scaled(finer, weight),
        Math.round(strays * weight),
        Math.round(cells * weight));
  }

  /** Halved once it has so many parts, so that the past fades. */
  PooledCounts fadedAt(int most) {
    return parts < most ? this : scaled(0.5, parts / 2);
  }

  long[] loads(Alert.Basis basis) {
    return basis == Alert.Basis.BYTES ? bytes : events;
  }

  long total() {
    return PartitionLoads.total(events);
  }

  Optional<Busy> busiestOn(int partition) {
    return busy.stream().filter(cell -> cell.partition() == partition).findFirst();
  }

  /** So many records as a multiple of one partition's fair share. */
  double fairShares(long records) {
    return (double) records * events.length / Math.max(1, total());
  }

  /** So many records as a share of those on a partition. */
  double partOf(int partition, long records) {
    return (double) records / Math.max(1, PartitionLoads.at(events, partition));
  }

  private static Stream<Busy> merged(List<Busy> some, List<Busy> more) {
    Map<Busy, Long> sums = new LinkedHashMap<>();
    Stream.concat(some.stream(), more.stream())
        .forEach(b -> sums.merge(new Busy(b.cell(), b.partition(), 0), b.events(), Long::sum));
    return sums.entrySet().stream()
        .map(sum -> new Busy(sum.getKey().cell(), sum.getKey().partition(), sum.getValue()));
  }

  private static long[] scaled(long[] loads, double weight) {
    return Arrays.stream(loads).map(load -> Math.round(load * weight)).toArray();
  }

  private static List<Busy> scaled(List<Busy> cells, double weight) {
    return cells.stream()
        .map(b -> new Busy(b.cell(), b.partition(), Math.round(b.events() * weight)))
        .toList();
  }
}
