package io.hexskew.plan;

import io.hexskew.key.grid.Cells;
import io.hexskew.routing.RoutingTable;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntRBTreeMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongToIntFunction;

/** Turns the wanted place of each unit into as few entries of a routing table as say the same. */
final class TableEntries {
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
    Long2ObjectMap<Int2IntRBTreeMap> votes = new Long2ObjectOpenHashMap<>();
    for (Long2ObjectMap<int[]> level : wanted.values()) {
      for (Long2ObjectMap.Entry<int[]> cell : level.long2ObjectEntrySet()) {
        long id = cell.getLongKey();
        for (int r = coarsest.applyAsInt(id); r < Cells.resolution(id); r++) {
          votes
              .computeIfAbsent(Cells.parent(id, r), unused -> new Int2IntRBTreeMap())
              .addTo(cell.getValue()[0], 1);
        }
      }
    }
    for (Long2ObjectMap.Entry<Int2IntRBTreeMap> ancestor : votes.long2ObjectEntrySet()) {
      Int2IntMap.Entry most =
          ancestor.getValue().int2IntEntrySet().stream()
              .max(Map.Entry.comparingByValue())
              .orElseThrow();
      if (most.getIntValue() > 1) {
        level(ancestor.getLongKey())
            .putIfAbsent(ancestor.getLongKey(), new int[] {most.getIntKey()});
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

  /** Keys that are not cells have no ancestors, and come last. */
  private static int resolution(long id) {
    return id < 0 ? Integer.MAX_VALUE : Cells.resolution(id);
  }
}
