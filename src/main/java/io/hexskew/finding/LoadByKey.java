package io.hexskew.finding;

import io.hexskew.key.grid.Cells;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongMaps;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;

/** Records or bytes by partition and the id of a cell or key, summed over some windows. */
public final class LoadByKey {
  /** With more keys than this, the rarest are forgotten. Cells are all kept, for the map. */
  private static final int MOST_KEYS = 1_000_000;

  private final Int2ObjectMap<Long2LongOpenHashMap> byPartition = new Int2ObjectOpenHashMap<>();
  private long sum;
  private int opaqueKeys;

  public void add(long id, int partition, long load) {
    Long2LongOpenHashMap keys =
        byPartition.computeIfAbsent(partition, p -> new Long2LongOpenHashMap());
    sum += load;
    if (keys.addTo(id, load) == 0 && id < Cells.NONE && ++opaqueKeys > MOST_KEYS) {
      long least = 2 * sum / MOST_KEYS;
      byPartition
          .values()
          .forEach(
              each ->
                  each.long2LongEntrySet()
                      .removeIf(
                          key -> key.getLongKey() < Cells.NONE && key.getLongValue() <= least));
      opaqueKeys = pairs();
    }
  }

  public boolean isEmpty() {
    return byPartition.isEmpty();
  }

  /** The keys of each partition that has any, in the order of the partitions. */
  public Map<Integer, ? extends Long2LongMap> byPartition() {
    return new TreeMap<>(byPartition);
  }

  public Long2LongMap on(int partition) {
    Long2LongMap keys = byPartition.get(partition);
    return keys == null ? Long2LongMaps.EMPTY_MAP : keys;
  }

  /** One key's load on all partitions together. */
  public long total(long id) {
    return byPartition.values().stream().mapToLong(keys -> keys.get(id)).sum();
  }

  /** The same for each key. */
  public Long2LongMap totals() {
    // Sized at once: copying between open hash maps of different sizes is quadratic.
    Long2LongOpenHashMap totals = new Long2LongOpenHashMap(pairs());
    byPartition.values().forEach(keys -> keys.forEach((id, n) -> totals.addTo(id, n)));
    return totals;
  }

  /** How many (key, partition) pairs have a load. */
  public int pairs() {
    return byPartition.values().stream().mapToInt(Map::size).sum();
  }

  /** Each id, once for each of its partitions. */
  public LongStream ids() {
    return byPartition().values().stream().flatMapToLong(keys -> keys.keySet().longStream());
  }

  /** The same load, with cells finer than {@code resolution} merged into their parents. */
  public LoadByKey rolledUp(int resolution) {
    LoadByKey parents = new LoadByKey();
    byPartition.forEach(
        (p, cells) ->
            cells.forEach((cell, n) -> parents.add(Cells.parent(cell, resolution), p, n)));
    return parents;
  }

  /** The partition that has most of a key's load. */
  public int partitionOf(long id) {
    return Collections.max(
        byPartition.keySet(),
        Comparator.<Integer>comparingLong(p -> on(p).get(id)).thenComparingInt(p -> -p));
  }

  /** The ids with the most load, busiest first. */
  public static NavigableSet<Long> busiest(Long2LongMap loads, int limit) {
    NavigableSet<Long> top =
        new TreeSet<>(
            Comparator.<Long>comparingLong(id -> -loads.get((long) id)).thenComparing(id -> id));
    for (long id : loads.keySet()) {
      top.add(id);
      if (top.size() > limit) {
        top.pollLast();
      }
    }
    return top;
  }

  /** Gives each key at least the total that it has in {@code other}. */
  void raiseTo(LoadByKey other) {
    other
        .totals()
        .forEach(
            (id, load) -> {
              long missing = load - total(id);
              if (missing > 0) {
                add(id, other.partitionOf(id), missing);
              }
            });
  }
}
