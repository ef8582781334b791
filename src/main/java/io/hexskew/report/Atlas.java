package io.hexskew.report;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Words;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongToIntFunction;

/**
 * The map of some windows. Too many cells are drawn as their parents; the busiest cells are named
 * exactly all the same.
 *
 * @param counts records by partition, those without a cell included
 * @param hexagons coarse ones first, so that finer ones are drawn over them
 * @param note how the hexagons differ from plain cells of one resolution; may be empty
 */
record Atlas(
    long[] counts,
    List<Hexagon> hexagons,
    List<Named> top,
    Map<Integer, List<Named>> topByPartition,
    String note) {
  private static final int TOP_CELLS = 10;

  /**
   * @param ring see {@link Outline#of}
   * @param on a partition and its records, for each partition in turn that has any
   */
  record Hexagon(String cell, double[] ring, long[] on) {}

  /** A cell as the topic has it, with the partition that holds most of the records meant. */
  record Named(String cell, int partition, long events, double lat, double lng) {}

  static Atlas of(CellLoad load, long[] counts, Budget budget) {
    IntSummaryStatistics resolutions = load.resolutions();
    Long2LongMap totals = load.totals();
    CellLoad drawn = load;
    int resolution = resolutions.getMax();
    while (resolution > 0
        && (drawn.pairs() > budget.shares() || drawn.totals().size() > budget.hexagons())) {
      drawn = drawn.rolledUp(--resolution);
    }
    int each = Math.max(1, Math.min(TOP_CELLS, budget.namedCells() / load.byPartition().size()));
    Map<Integer, List<Named>> topByPartition = new TreeMap<>();
    load.byPartition().forEach((p, cells) -> topByPartition.put(p, top(cells, each, cell -> p)));
    return new Atlas(
        counts,
        hexagons(drawn),
        top(totals, TOP_CELLS, cell -> busiestPartition(load, cell)),
        topByPartition,
        note(totals.size(), resolutions, resolution));
  }

  private static List<Hexagon> hexagons(CellLoad load) {
    // The resolution is in a cell's high bits, so this order puts coarse cells first.
    Map<Long, LongList> shares = new TreeMap<>();
    load.byPartition()
        .forEach(
            (p, cells) ->
                cells.forEach(
                    (cell, n) ->
                        shares
                            .computeIfAbsent(cell, c -> new LongArrayList())
                            .addAll(LongList.of(p, n))));
    return shares.entrySet().stream()
        .map(
            e ->
                new Hexagon(
                    Cells.hex(e.getKey()), Outline.of(e.getKey()), e.getValue().toLongArray()))
        .toList();
  }

  private static List<Named> top(Long2LongMap cells, int limit, LongToIntFunction partition) {
    Comparator<Long> busiestFirst =
        Comparator.<Long>comparingLong(cell -> -cells.get((long) cell)).thenComparing(cell -> cell);
    NavigableSet<Long> top = new TreeSet<>(busiestFirst);
    for (long cell : cells.keySet()) {
      top.add(cell);
      if (top.size() > limit) {
        top.pollLast();
      }
    }
    return top.stream()
        .map(cell -> named(cell, partition.applyAsInt(cell), cells.get((long) cell)))
        .toList();
  }

  private static Named named(long cell, int partition, long events) {
    Geo.Point centre = Geo.centre(cell);
    return new Named(Cells.hex(cell), partition, events, centre.lat(), centre.lng());
  }

  private static int busiestPartition(CellLoad load, long cell) {
    return Collections.max(
            load.byPartition().entrySet(), Comparator.comparingLong(e -> e.getValue().get(cell)))
        .getKey();
  }

  private static String note(int cells, IntSummaryStatistics resolutions, int drawn) {
    StringJoiner note = new StringJoiner(" ");
    if (drawn < resolutions.getMax()) {
      note.add(
          "%s are too many to draw, so the map merges them into their parents at resolution %s."
              .formatted(Words.count(cells, "cell"), drawn));
      note.add("A partition shows as the parents of its cells. The top cells are exact.");
    }
    if (resolutions.getMin() < drawn) {
      note.add(
          "Resolutions %s to %s are mixed: a larger hexagon gathers more records for its size alone."
              .formatted(resolutions.getMin(), drawn));
    }
    return note.toString();
  }
}
