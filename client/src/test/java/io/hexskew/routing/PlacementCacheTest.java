package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlacementCacheTest {
  private static final int PARTITIONS = 1_000;

  /**
   * There are more keys than it has room for, of many lengths, and many differ in one byte only.
   */
  @Test
  void threadsThatShareItPlaceEveryRecordAsTheTableDoes() {
    List<Long> cells =
        IntStream.range(0, 500).mapToObj(i -> Geo.cellAt(30 + i * 0.01, -97, 9)).toList();
    RoutingTable table =
        new RoutingTable(
            new RoutingTable.Header(6, PARTITIONS, KnownPartitioner.MURMUR2, "hex").nested(9),
            Map.of(cells.get(0), new int[] {1, 2, 3}, cells.get(1), new int[] {999}));
    PlacementCache cache = new PlacementCache("rides", TopicRoutes.of(table), PARTITIONS);

    long misplaced =
        IntStream.range(0, 4)
            .parallel()
            .mapToLong(
                seed -> {
                  SplittableRandom random = new SplittableRandom(seed);
                  return IntStream.range(0, 100_000)
                      .filter(
                          i -> {
                            byte[] key = key(cells, random).getBytes(UTF_8);
                            byte[] value = {(byte) i};
                            return cache.partition(key, value) != table.partition(key, value);
                          })
                      .count();
                })
            .sum();

    assertThat(misplaced).isZero();
  }

  private static String key(List<Long> cells, SplittableRandom random) {
    if (random.nextBoolean()) {
      return Cells.hex(cells.get((int) Math.pow(cells.size(), random.nextDouble()) - 1));
    }
    StringBuilder text = new StringBuilder("k".repeat(random.nextInt(1, 65)));
    text.setCharAt(random.nextInt(text.length()), (char) random.nextInt('a', 'k'));
    return text.toString();
  }
}
