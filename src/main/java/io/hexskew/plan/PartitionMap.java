package io.hexskew.plan;

import io.hexskew.key.grid.Cells;
import io.hexskew.page.Shape;
import io.hexskew.plan.fix.Route;
import io.hexskew.plan.traffic.KeyCensus;
import io.hexskew.plan.traffic.TopicTraffic;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The cells that the plan's map shows, each with its partitions. */
final class PartitionMap {
  /** Beyond so many cells, their ancestors are drawn. */
  private static final int MOST_SHAPES = 4000;

  private PartitionMap() {}

  /**
   * The cells or their ancestors, each on the partitions of its busiest cell.
   *
   * @param route null for today's placement
   */
  static List<Shape> of(TopicTraffic traffic, KeyCensus census, @Nullable Route route) {
    Route shown =
        route != null
            ? route
            : new Route(false, id -> id, id -> new int[] {census.homes()[census.number(id)]});
    Long2LongMap counted =
        (shown.finer() ? traffic.finerRecords(census) : census.records()).totals();
    Long2LongOpenHashMap records = new Long2LongOpenHashMap(counted.size());
    counted.forEach((cell, load) -> records.addTo(shown.unit().applyAsLong(cell), load));
    int resolution = records.keySet().longStream().mapToInt(Cells::resolution).max().orElse(0);
    while (resolution > 1 && ancestors(records.keySet(), resolution) > MOST_SHAPES) {
      resolution--;
    }
    Map<Long, Long> busiest = new TreeMap<>();
    Long2LongOpenHashMap totals = new Long2LongOpenHashMap();
    for (long cell : records.keySet()) {
      long drawn = Cells.parent(cell, resolution);
      busiest.merge(drawn, cell, (a, b) -> records.get((long) b) > records.get((long) a) ? b : a);
      totals.addTo(drawn, records.get(cell));
    }
    List<Shape> shapes = new ArrayList<>();
    busiest.forEach(
        (drawn, cell) -> {
          int[] on =
              IntStream.of(shown.partitions().apply(cell)).filter(p -> p >= 0).distinct().toArray();
          long each = Math.max(1, totals.get((long) drawn) / Math.max(1, on.length));
          if (on.length > 0) {
            shapes.add(
                Shape.of(
                    drawn,
                    IntStream.of(on)
                        .asLongStream()
                        .flatMap(p -> LongStream.of(p, each))
                        .toArray()));
          }
        });
    return shapes;
  }

  /** Their number, counted no further than needed. */
  private static long ancestors(LongSet cells, int resolution) {
    return cells
        .longStream()
        .map(cell -> Cells.parent(cell, resolution))
        .distinct()
        .limit(MOST_SHAPES + 1)
        .count();
  }
}
