package io.hexskew.plan.table;

import io.hexskew.key.grid.Cells;
import io.hexskew.plan.traffic.ProducerModel;
import io.hexskew.routing.internal.RoutingTable;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongToIntFunction;

/** Turns the wanted place of each unit into as few entries of a routing table as say the same. */
final class TableEntries {
  /** The level of keys that are not cells. They have no ancestors, and come last. */
  private static final int KEYS = Integer.MAX_VALUE;

  /** By resolution, coarsest first, since an entry also routes all below it. */
  private final SortedMap<Integer, Long2ObjectMap<int[]>> wanted = new TreeMap<>();

  void put(long id, int[] list) {
    level(id).put(id, list);
  }

  /**
   * Lets one ancestor stand for the many cells below it that share a partition. Cells that the run
   * never saw then go with their neighbours.
   *
   * @param coarsest for a cell, the resolution of its coarsest ancestor that may be listed
   */
  void addAncestors(LongToIntFunction coarsest) {
    // From coarse to fine, so that no ancestor that was added here has a vote.
    for (int r = 0; !wanted.subMap(r + 1, KEYS).isEmpty(); r++) {
      LongArrayList ancestors = new LongArrayList();
      LongArrayList partitions = new LongArrayList();
      for (Long2ObjectMap<int[]> level : wanted.subMap(r + 1, KEYS).values()) {
        for (Long2ObjectMap.Entry<int[]> cell : level.long2ObjectEntrySet()) {
          if (coarsest.applyAsInt(cell.getLongKey()) <= r) {
            ancestors.add(Cells.parent(cell.getLongKey(), r));
            partitions.add(cell.getValue()[0]);
          }
        }
      }
      addWinners(ancestors.toLongArray(), partitions.toLongArray());
    }
  }

  /** Gives each ancestor its commonest partition, the lowest of equals, if two cells share it. */
  private void addWinners(long[] ancestors, long[] partitions) {
    LongArrays.radixSort(ancestors, partitions);
    int winner = 0;
    int most = 0;
    int votes = 0;
    for (int i = 0; i < ancestors.length; i++) {
      if (++votes > most) {
        most = votes;
        winner = (int) partitions[i];
      }
      if (i + 1 == ancestors.length || ancestors[i + 1] != ancestors[i]) {
        if (most > 1) {
          level(ancestors[i]).putIfAbsent(ancestors[i], new int[] {winner});
        }
        most = 0;
        votes = 0;
      } else if (partitions[i + 1] != partitions[i]) {
        votes = 0;
      }
    }
  }

  /** {@code base} with the entries that it needs, and without those that it no longer does. */
  RoutingTable applyTo(RoutingTable base, ProducerModel producer) {
    SortedMap<Long, int[]> entries = new TreeMap<>(base.entries());
    for (Long2ObjectMap<int[]> level : wanted.values()) {
      entries.keySet().removeIf(id -> level.containsKey((long) id));
      RoutingTable coarser = base.withEntries(entries);
      for (Long2ObjectMap.Entry<int[]> unit : level.long2ObjectEntrySet()) {
        long id = unit.getLongKey();
        // The fallback hashes each cell below an unlisted ancestor by itself.
        boolean hashedApart =
            base.routesDescendants()
                && resolution(id) < base.resolution()
                && coarser.listedAs(id) == Cells.NONE;
        if (hashedApart || !Arrays.equals(producer.route(coarser, id), unit.getValue())) {
          entries.put(id, unit.getValue());
        }
      }
    }
    return base.withEntries(entries);
  }

  private Long2ObjectMap<int[]> level(long id) {
    return wanted.computeIfAbsent(resolution(id), unused -> new Long2ObjectOpenHashMap<>());
  }

  private static int resolution(long id) {
    return id < 0 ? KEYS : Cells.resolution(id);
  }
}
