package io.hexskew.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Plan;
import io.hexskew.routing.internal.RoutingTable;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options that rest on geography, on each grid. */
class GridPlanTest {
  private static final int WINDOWS = 6;
  private static final int PARTITIONS = 12;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"H3, 7", "S2, 12", "GEOHASH, 5", "QUADKEY, 14"})
  void splitsAHotCellAndLeavesTheOthersWhole(Grid grid, int resolution) {
    long[] places = city(grid, resolution + grid.finerSteps(), 1500);
    Proposal proposal = Planner.plan(run(places, resolution, "run").build(), null, Plans.DEFAULT);
    Plan plan = proposal.plan();
    RoutingTable table = RoutingTable.parse(proposal.recommendedTable().toBytes(), "the plan");

    assertThat(plan.today().grid()).isEqualTo(grid.label());
    assertThat(plan.today().reproduced()).containsEntry("murmur2", 1.0);
    assertThat(plan.recommended()).isEqualTo("split");
    assertThat(plan.recommendation()).contains("ends the skew", "must key by finer cells");
    assertThat(plan.routing().keyResolution()).isEqualTo(resolution + grid.finerSteps());
    assertThat(plan.score("split").ratio()).isLessThan(1.1);
    assertThat(ratio(table, places)).isCloseTo(plan.score("split").ratio(), within(0.02));
    assertThat(plan.score("coarser").ratio()).isGreaterThan(2);
    assertThat(plan.score("finer_" + grid.finerSteps()).ratio()).isLessThan(1.5);
    assertThat(plan.option("split").neighboursKept()).isBetween(0.0, 0.3);

    for (long place : places) {
      long cell = Cells.parent(place, resolution);
      if (LongStream.of(places).filter(p -> Cells.parent(p, resolution) == cell).count() < 50) {
        assertThat(partition(table, place)).isEqualTo(partition(table, cell));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"H3, 7", "S2, 12", "GEOHASH, 5", "QUADKEY, 13"})
  void givesEachPartitionARunOfNeighbours(Grid grid, int resolution) {
    long[] places = city(grid, resolution, 0);
    Proposal proposal = Planner.plan(run(places, resolution, "run").build(), null, Plans.DEFAULT);
    Plan plan = proposal.plan();
    RoutingTable table = proposal.tables().get("regions");

    assertThat(plan.option("none").neighboursKept()).isLessThan(0.15);
    assertThat(plan.option("regions").neighboursKept()).isGreaterThan(0.7);
    assertThat(plan.score("regions").ratio()).isLessThan(1.1);
    assertThat(ratio(table, places)).isCloseTo(plan.score("regions").ratio(), within(1e-9));
    assertThat(table.size()).isLessThan((int) LongStream.of(places).distinct().count() / 2);
  }

  @Test
  void plansOnFromASplitTableInForce() {
    long[] places = city(Grid.H3, 12, 1500);
    RoutingTable first =
        Planner.plan(run(places, 7, "first").build(), null, Plans.DEFAULT).recommendedTable();
    RunBuilder later = new RunBuilder(folder.resolve("later"), PARTITIONS).keyedLike(places[0]);
    for (long place : places) {
      IntStream.range(0, WINDOWS).forEach(w -> later.add(w, place, partition(first, place), 2));
    }
    Proposal next = Planner.plan(later.build(), null, Plans.inForce(first));

    assertThat(next.plan().today().summary()).contains("in force reproduces 100%");
    assertThat(next.plan().recommendation()).contains("healthy");
    assertThat(next.plan().score("isolate").trafficMoved()).isLessThan(0.02);
    assertThat(next.plan().option("split").rekeys() && next.plan().option("split").score() != null)
        .isFalse();
  }

  @Test
  void doesNotMistakeTheNoiseOfASampleForSkew() {
    long[] places = city(Grid.H3, 12, 1500);
    RunBuilder run = new RunBuilder(folder, PARTITIONS).finerSample(1000);
    SplittableRandom random = new SplittableRandom(1);
    for (int w = 0; w < 200; w++) {
      for (int i = 0; i < 8; i++) {
        long place = places[random.nextInt(places.length)];
        run.located(w, Cells.parent(place, 7), place, 1000);
      }
    }
    Plan plan = Planner.plan(run.build(), null, Plans.DEFAULT).plan();

    assertThat(plan.score("finer_5").breachingWindows()).isZero();
    assertThat(Arrays.stream(plan.score("finer_5").counts()).sum())
        .isEqualTo(plan.scored().events());
    assertThat(plan.notes()).singleElement().asString().contains("one record in 1,000");
  }

  /** 2,000 places over a region, and so many more within a few hundred metres. */
  private static long[] city(Grid grid, int resolution, int downtown) {
    SplittableRandom random = new SplittableRandom(7);
    return IntStream.range(0, 2000 + downtown)
        .mapToDouble(i -> i < 2000 ? 1 : 0.006)
        .mapToLong(
            degrees ->
                Geo.cellAt(
                    grid,
                    38.73 + degrees * (random.nextDouble() - 0.5),
                    -9.15 + degrees * (random.nextDouble() - 0.5),
                    resolution))
        .toArray();
  }

  private RunBuilder run(long[] places, int resolution, String name) {
    RunBuilder run =
        new RunBuilder(folder.resolve(name), PARTITIONS)
            .keyedLike(Cells.parent(places[0], resolution));
    for (long place : places) {
      for (int w = 0; w < WINDOWS; w++) {
        if (Cells.resolution(place) > resolution) {
          run.located(w, Cells.parent(place, resolution), place, 2);
        } else {
          run.add(w, place, 2);
        }
      }
    }
    return run;
  }

  /** As a producer would place them. */
  static double ratio(RoutingTable table, long[] cells) {
    long[] counts = new long[table.partitions()];
    LongStream.of(cells).forEach(cell -> counts[partition(table, cell)]++);
    return (double) LongStream.of(counts).max().orElseThrow() * counts.length / cells.length;
  }

  private static int partition(RoutingTable table, long cell) {
    return table.partition(Cells.text(cell).getBytes(UTF_8), null);
  }
}
