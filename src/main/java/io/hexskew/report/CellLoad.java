package io.hexskew.report;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.CellCounts;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.IntSummaryStatistics;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Records by partition and cell, summed over some windows. */
final class CellLoad {
  private final SortedMap<Integer, Long2LongOpenHashMap> byPartition = new TreeMap<>();

  void add(CellCounts line) {
    for (int i = 0; i < line.cells().size(); i++) {
      add(Cells.ofHex(line.cells().get(i)), line.partitions()[i], line.events()[i]);
    }
  }

  void add(long cell, int partition, long events) {
    byPartition.computeIfAbsent(partition, p -> new Long2LongOpenHashMap()).addTo(cell, events);
  }

  /** The cells of each partition that has any, in the order of the partitions. */
  Map<Integer, ? extends Long2LongMap> byPartition() {
    return byPartition;
  }

  /** Each cell's records on all partitions together. */
  Long2LongMap totals() {
    // Sized at once: copying between open hash maps of different sizes is quadratic.
    Long2LongOpenHashMap totals = new Long2LongOpenHashMap(pairs());
    byPartition.values().forEach(cells -> cells.forEach((cell, n) -> totals.addTo(cell, n)));
    return totals;
  }

  /** How many (cell, partition) pairs have records. */
  int pairs() {
    return byPartition.values().stream().mapToInt(Map::size).sum();
  }

  IntSummaryStatistics resolutions() {
    return byPartition.values().stream()
        .flatMapToLong(cells -> cells.keySet().longStream())
        .mapToInt(Cells::resolution)
        .summaryStatistics();
  }

  /** The same records, with cells finer than {@code resolution} merged into their parents. */
  CellLoad rolledUp(int resolution) {
    CellLoad parents = new CellLoad();
    byPartition.forEach(
        (p, cells) ->
            cells.forEach((cell, n) -> parents.add(Cells.parent(cell, resolution), p, n)));
    return parents;
  }
}
