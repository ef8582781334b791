package io.hexskew.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Plan;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.run.RunFolder;
import io.hexskew.skew.SkewScores;
import io.hexskew.testing.Austin;
import io.hexskew.testing.Needs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans on the first half of real traffic's time, and routes the second half by the table. */
@Tag("long")
class RealTrafficPlanTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"austin, 5, 8.32, 1.15", "austin, 6, 2.79, 1.15", "harbour-ships, 6, 5.45, 1.45"})
  void splitHolds(String data, int resolution, double today, double most) throws IOException {
    Halves halves = halves(data);
    RoutingTable table = plan(data, halves.first(), resolution, 12, false).tables().get("split");

    assertThat(ratio(RoutingTable.stock(12), halves.second(), resolution))
        .isCloseTo(today, within(0.01));
    assertThat(scored(data + " split", table, halves)).isLessThanOrEqualTo(most);
    assertThat(table.size()).isLessThanOrEqualTo(250);
  }

  @Test
  void regionsHoldAndKeepNeighboursTogether() throws IOException {
    Halves halves = halves("austin");
    RoutingTable table = plan("austin", halves.first(), 8, 12, false).tables().get("regions");

    assertThat(together(RoutingTable.stock(12), halves.second())).isCloseTo(0.09, within(0.01));
    assertThat(scored("austin regions", table, halves)).isLessThanOrEqualTo(1.20);
    assertThat(together(table, halves.second())).isGreaterThanOrEqualTo(0.70);
  }

  @ParameterizedTest
  @CsvSource({"7, 16", "7, 18"})
  void spreadHoldsWhereOneCellWouldFillAPartition(int resolution, int partitions)
      throws IOException {
    Halves halves = halves("austin");
    Proposal proposal = plan("austin", halves.first(), resolution, partitions, true);

    assertThat(scored("austin spread", proposal.tables().get("spread"), halves))
        .isLessThanOrEqualTo(1.15);
  }

  /** No constant of the planner was chosen on these layouts. */
  @ParameterizedTest
  @CsvSource({
    "austin, 6, 10",
    "austin, 7, 22",
    "austin, 6, 30",
    "austin, 7, 40",
    "harbour-ships, 7, 10",
    "harbour-ships, 6, 16",
    "bay-bikes, 7, 6",
    "bay-bikes, 8, 12"
  })
  void aTableThatIsSaidToEndTheSkewDoes(String data, int resolution, int partitions)
      throws IOException {
    Halves halves = halves(data);
    Proposal proposal = plan(data, halves.first(), resolution, partitions, true);
    Plan plan = proposal.plan();

    assertThat(plan.recommendation()).contains("ends the skew");
    assertThat(scored(data + " " + plan.recommended(), proposal.recommendedTable(), halves))
        .isLessThan(2)
        .isCloseTo(plan.score(plan.recommended()).ratio(), within(0.25));
    for (String id : List.of("split", "spread")) {
      assertThat(scored(data + " " + id, proposal.tables().get(id), halves)).isLessThan(1.5);
    }
  }

  @Test
  void doesNotRekeyShipsForAGainThatLeavesThemSkewed() throws IOException {
    Plan plan = plan("harbour-ships", positions("harbour-ships"), 9, 48, false).plan();

    assertThat(plan.score("none").ratio()).isCloseTo(2.77, within(0.03));
    assertThat(plan.recommended()).isEqualTo("isolate");
    assertThat(plan.score("isolate").ratio()).isLessThanOrEqualTo(2.09);
    assertThat(plan.score("isolate").trafficMoved()).isLessThan(0.2);
    assertThat(plan.recommendation()).contains("Skew remains");
  }

  private record Halves(List<Austin.Row> first, List<Austin.Row> second) {}

  private static Halves halves(String data) throws IOException {
    List<Austin.Row> rows = data.equals("austin") ? Austin.rows() : positions(data);
    long middle = (rows.get(0).time() + rows.get(rows.size() - 1).time()) / 2;
    int cut = (int) rows.stream().filter(row -> row.time() < middle).count();
    return new Halves(rows.subList(0, cut), rows.subList(cut, rows.size()));
  }

  private static List<Austin.Row> positions(String data) throws IOException {
    Path file = Needs.shared("data/" + data + ".csv.gz");
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(new GZIPInputStream(Files.newInputStream(file)), UTF_8))) {
      return lines
          .lines()
          .skip(1)
          .map(line -> line.split(",", -1))
          .map(
              f ->
                  new Austin.Row(
                      "",
                      Long.parseLong(f[0]) * 1000,
                      Double.parseDouble(f[1]),
                      Double.parseDouble(f[2])))
          .sorted(Comparator.comparingLong(Austin.Row::time))
          .toList();
    }
  }

  private Proposal plan(
      String data, List<Austin.Row> rows, int resolution, int partitions, boolean spread) {
    return Planner.plan(
        run(data, rows, resolution, partitions, folder),
        null,
        spread ? Plans.SPREAD : Plans.DEFAULT);
  }

  private static RunFolder run(
      String data, List<Austin.Row> rows, int resolution, int partitions, Path out) {
    Duration window =
        Duration.ofMinutes(Map.of("austin", 5, "harbour-ships", 15, "bay-bikes", 60).get(data));
    RunBuilder run =
        new RunBuilder(out, partitions).window(window).keyedLike(rows.get(0).cell(resolution));
    for (Austin.Row row : rows) {
      long finer = row.cell(resolution + Grid.H3.finerSteps());
      run.located((int) (row.time() / window.toMillis()), row.cell(resolution), finer, 1);
    }
    return run.build();
  }

  private static double scored(String name, RoutingTable table, Halves halves) {
    double ratio = ratio(table, halves.second(), table.keyResolution());
    System.out.printf(
        "%s, resolution %d, %d partitions: %.2f, then %.2f with %d entries%n",
        name,
        table.resolution(),
        table.partitions(),
        ratio(RoutingTable.stock(table.partitions()), halves.second(), table.resolution()),
        ratio,
        table.size());
    return ratio;
  }

  private static double ratio(RoutingTable table, List<Austin.Row> rows, int resolution) {
    long[] counts = new long[table.partitions()];
    for (int i = 0; i < rows.size(); i++) {
      counts[table.partition(key(rows.get(i).cell(resolution)), ("record " + i).getBytes(UTF_8))]++;
    }
    return new SkewScores(counts).ratio();
  }

  /** Of the pairs of adjacent, active cells at resolution 8, the share on one partition. */
  private static double together(RoutingTable table, List<Austin.Row> rows) {
    Set<Long> active = rows.stream().map(row -> row.cell(8)).collect(Collectors.toSet());
    double share =
        active.stream()
            .flatMapToInt(
                cell ->
                    LongStream.of(Geo.neighbours(cell))
                        .filter(active::contains)
                        .mapToInt(
                            other ->
                                table.partition(key(cell), null)
                                        == table.partition(key(other), null)
                                    ? 1
                                    : 0))
            .average()
            .orElseThrow();
    System.out.printf("neighbours together: %.2f%n", share);
    return share;
  }

  private static byte[] key(long cell) {
    return Cells.text(cell).getBytes(UTF_8);
  }
}
