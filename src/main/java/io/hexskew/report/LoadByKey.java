package io.hexskew.report;

import io.hexskew.key.grid.Cells;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongMaps;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Records or bytes by partition and the id of a cell or key, summed over some windows. */
final class LoadByKey {
  private final SortedMap<Integer, Long2LongOpenHashMap> byPartition = new TreeMap<>();

  /** Adds the columns of a line in {@code cells/}. */
  void add(List<String> ids, int[] partitions, long[] loads) {
    for (int i = 0; i < ids.size(); i++) {
      add(Cells.ofHex(ids.get(i)), partitions[i], loads[i]);
    }
  }

  void add(long id, int partition, long load) {
    byPartition.computeIfAbsent(partition, p -> new Long2LongOpenHashMap()).addTo(id, load);
  }

  boolean isEmpty() {
    return byPartition.isEmpty();
  }

  /** The keys of each partition that has any, in the order of the partitions. */
  Map<Integer, ? extends Long2LongMap> byPartition() {
    return byPartition;
  }

  Long2LongMap on(int partition) {
    Long2LongMap keys = byPartition.get(partition);
    return keys == null ? Long2LongMaps.EMPTY_MAP : keys;
  }

  /** One key's load on all partitions together. */
  long total(long id) {
    return byPartition.values().stream().mapToLong(keys -> keys.get(id)).sum();
  }

  /** The same for each key. */
  Long2LongMap totals() {
    // Sized at once: copying between open hash maps of different sizes is quadratic.
    Long2LongOpenHashMap totals = new Long2LongOpenHashMap(pairs());
    byPartition.values().forEach(keys -> keys.forEach((id, n) -> totals.addTo(id, n)));
    return totals;
  }

  /** How many (key, partition) pairs have a load. */
  int pairs() {
    return byPartition.values().stream().mapToInt(Map::size).sum();
  }

  /** Each id, once for each of its partitions. */
  LongStream ids() {
    return byPartition.values().stream().flatMapToLong(keys -> keys.keySet().longStream());
  }

  /** The same load, with cells finer than {@code resolution} merged into their parents. */
  LoadByKey rolledUp(int resolution) {
    LoadByKey parents = new LoadByKey();
    byPartition.forEach(
        (p, cells) ->
            cells.forEach((cell, n) -> parents.add(Cells.parent(cell, resolution), p, n)));
    return parents;
  }
}
