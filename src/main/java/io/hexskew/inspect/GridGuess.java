package io.hexskew.inspect;

import io.hexskew.key.KeySpace;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether keys that hold no H3 cell are cells of another grid. Many an id is a valid one, so
 * nearly all keys must be cells of one resolution, and end as the cells of a real area would.
 */
final class GridGuess {
  private static final int LEAST_CELLS = 8;
  private static final int MOST_KEYS = 1000;
  private static final int MOST_FIELDS = 10;
  private static final double NEARLY_ALL = 0.95;

  /** The strictest first: a quadkey is also a geohash, and so are most S2 tokens. */
  private static final List<Map.Entry<Grid, Integer>> COARSEST =
      List.of(Map.entry(Grid.QUADKEY, 6), Map.entry(Grid.S2, 5), Map.entry(Grid.GEOHASH, 3));

  private GridGuess() {}

  /** Null where the distinct keys look like no grid's. */
  static @Nullable KeySpace of(List<byte[]> distinct) {
    if (distinct.size() < LEAST_CELLS) {
      return null;
    }
    List<byte[]> keys = distinct.subList(0, Math.min(distinct.size(), MOST_KEYS));
    List<@Nullable String> fields = new ArrayList<>();
    fields.add(null);
    KeySpace.fields(keys.get(0)).stream().limit(MOST_FIELDS).forEach(fields::add);
    for (Map.Entry<Grid, Integer> grid : COARSEST) {
      for (String field : fields) {
        KeySpace space = new KeySpace(grid.getKey(), field);
        if (fits(space, grid.getValue(), keys)) {
          return space;
        }
      }
    }
    return null;
  }

  private static boolean fits(KeySpace space, int coarsest, List<byte[]> keys) {
    return keys.stream()
        .map(key -> space.cellOf(ByteBuffer.wrap(key)))
        .filter(cell -> cell != Cells.NONE)
        .collect(Collectors.groupingBy(Cells::resolution))
        .entrySet()
        .stream()
        .anyMatch(
            level ->
                level.getKey() >= coarsest
                    && level.getValue().size() >= NEARLY_ALL * keys.size()
                    && endAsCellsDo(space.grid(), level.getValue().stream().distinct().toList()));
  }

  /** Two in three geohashes end in a letter, where {@code user1234} never does. */
  private static boolean endAsCellsDo(Grid grid, List<Long> cells) {
    List<Character> ends =
        cells.stream()
            .map(Cells::text)
            .map(text -> text.charAt(text.length() - 1))
            .distinct()
            .toList();
    return cells.size() >= LEAST_CELLS
        && (grid != Grid.GEOHASH || ends.stream().filter(end -> end > 'f').count() >= 2);
  }
}
