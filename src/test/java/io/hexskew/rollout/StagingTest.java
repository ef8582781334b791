package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StagingTest {
  private final List<TrafficSample.Entry> sample = new ArrayList<>();
  private final Map<Long, int[]> from = new HashMap<>();
  private final Map<Long, int[]> to = new HashMap<>();

  @Test
  void movesASmallShareFirst() {
    IntStream.range(0, 7).forEach(target -> key(0, target, 10));

    assertThat(staging(7, 3).stages())
        .extracting(stage -> Math.round(stage.share() * 7), stage -> Math.round(stage.ratio()))
        .hasToString("[(1L, 6L), (2L, 4L), (3L, 1L)]");
  }

  @Test
  void endsNoStageInTheMiddleOfASwap() {
    key(0, 1, 10);
    key(1, 0, 10);
    key(2, 3, 10);
    key(3, 2, 10);

    assertThat(staging(4, 3).stages())
        .hasSize(2)
        .allSatisfy(stage -> assertThat(stage.ratio()).isCloseTo(1, within(1e-9)));
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "2, 2", "12, 6", "48, 8", "500, 12"})
  void coversEveryPairOfPartitionsThatTheSampleMissed(int partitions, int switches) {
    key(0, 0, 1);
    to.clear();

    Staging staging = staging(partitions, 3);

    assertThat(staging.moves()).hasSize(switches);
    for (int source = 0; source < partitions; source++) {
      int own = source;
      assertThat(IntStream.range(0, partitions))
          .allMatch(p -> p == own || staging.moves().stream().anyMatch(m -> m.covers(own, p)));
    }
  }

  @Test
  void oneAddedEntryTakesOneSwitch() {
    key(0, 5, 1);
    RoutingTable table = table(12, to);

    assertThat(new Staging(RoutingTable.stock(12), table, new TrafficSample(12, sample), 3).moves())
        .singleElement()
        .satisfies(move -> assertThat(move.sources()).hasSize(11).doesNotContain(5));
  }

  private void key(int source, int target, double weight) {
    long cell = Geo.cellAt(30 + sample.size(), -97, 7);
    from.put(cell, new int[] {source});
    to.put(cell, new int[] {target});
    sample.add(new TrafficSample.Entry(source, Cells.hex(cell).getBytes(UTF_8), null, weight));
  }

  private Staging staging(int partitions, int stages) {
    return new Staging(
        table(partitions, from),
        table(partitions, to),
        new TrafficSample(partitions, sample),
        stages);
  }

  private static RoutingTable table(int partitions, Map<Long, int[]> entries) {
    return new RoutingTable(
        new RoutingTable.Header(15, partitions, KnownPartitioner.MURMUR2, "hex"), entries);
  }
}
