package io.hexskew.report;

import io.hexskew.finding.LoadByKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Words;
import io.hexskew.page.CellLayer;
import io.hexskew.page.Shape;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * The map of some windows. Too many cells are drawn as their parents.
 *
 * @param note how the shapes differ from plain cells of one resolution; may be empty
 */
record Atlas(CellLayer layer, String note) {
  /** Needs at least one cell. */
  static Atlas of(LoadByKey cells, Budget budget) {
    IntSummaryStatistics resolutions = cells.ids().mapToInt(Cells::resolution).summaryStatistics();
    int coarsest = Grid.of(cells.ids().findAny().orElseThrow()).minResolution();
    LoadByKey drawn = cells;
    int resolution = resolutions.getMax();
    while (resolution > coarsest
        && (drawn.pairs() > budget.shares() || drawn.totals().size() > budget.shapes())) {
      drawn = drawn.rolledUp(--resolution);
    }
    return new Atlas(CellLayer.of(shapes(drawn)), note(cells, resolutions, resolution));
  }

  private static List<Shape> shapes(LoadByKey load) {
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
        .map(cell -> Shape.of(cell.getKey(), cell.getValue().toLongArray()))
        .toList();
  }

  private static String note(LoadByKey cells, IntSummaryStatistics resolutions, int drawn) {
    StringJoiner note = new StringJoiner(" ");
    if (drawn < resolutions.getMax()) {
      note.add(
          "%s are too many to draw, so the map merges them into their parents at resolution %s."
              .formatted(Words.count(cells.totals().size(), "cell"), drawn));
      note.add("A partition shows as the parents of its cells. The top cells are not merged.");
    }
    if (resolutions.getMin() < drawn) {
      note.add(
          "Resolutions %s to %s are mixed: a larger cell gathers more records for its size alone."
              .formatted(resolutions.getMin(), drawn));
    }
    return note.toString();
  }
}
