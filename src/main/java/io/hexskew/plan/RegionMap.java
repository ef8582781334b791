package io.hexskew.plan;

import io.hexskew.key.grid.Cells;
import io.hexskew.page.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;

/** Chooses the cells that the plan's map shows. */
final class RegionMap {
  /** Beyond so many cells, their ancestors are drawn. */
  private static final int MOST_SHAPES = 4000;

  private RegionMap() {}

  /** The run's cells or their ancestors, each on the partition of its busiest cell. */
  static List<Shape> of(KeyCensus census, LongToIntFunction partition) {
    int resolution =
        IntStream.range(0, census.size()).map(c -> Cells.resolution(census.id(c))).max().orElse(0);
    while (resolution > 1 && ancestors(census, resolution) > MOST_SHAPES) {
      resolution--;
    }
    Map<Long, Integer> busiest = new TreeMap<>();
    Map<Long, Long> records = new HashMap<>();
    for (int c = 0; c < census.size(); c++) {
      long drawn = Cells.parent(census.id(c), resolution);
      busiest.merge(drawn, c, (a, b) -> census.records(b) > census.records(a) ? b : a);
      records.merge(drawn, census.records(c), Long::sum);
    }
    return busiest.entrySet().stream()
        .map(
            drawn ->
                Shape.of(
                    drawn.getKey(),
                    partition.applyAsInt(census.id(drawn.getValue())),
                    records.getOrDefault(drawn.getKey(), 0L)))
        .toList();
  }

  /** Their number, counted no further than needed. */
  private static long ancestors(KeyCensus census, int resolution) {
    return IntStream.range(0, census.size())
        .mapToLong(c -> Cells.parent(census.id(c), resolution))
        .distinct()
        .limit(MOST_SHAPES + 1)
        .count();
  }
}
