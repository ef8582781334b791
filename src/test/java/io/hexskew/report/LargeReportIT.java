package io.hexskew.report;

import static io.hexskew.report.MadeRun.cells;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.CellCounts;
import io.hexskew.model.CountMode;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import io.hexskew.testing.CellRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reports of runs at the edges: the whole globe, many partitions, many cells, many windows. */
@Tag("long")
class LargeReportIT extends BrowserCase {
  @Test
  void theGlobeIsCoveredToThePolesAndAcrossTheAntimeridian() throws IOException {
    Map<Long, Long> events = new HashMap<>();
    for (int lat = -90; lat <= 90; lat++) {
      for (int lng = -180; lng < 180; lng++) {
        events.merge(
            Geo.cellAt(lat, lng, 1),
            Math.abs(lng) > 160 && Math.abs(lat) < 30 ? 40L : 1L,
            Long::sum);
      }
    }
    open(new MadeRun(folder).topic("ships", 12, List.of(cells("ships", 0, 12, events))), "globe");

    assertThat(browser.text(".chosen")).contains("in 842 cells");
    assertThat(browser.text(".outside")).isEmpty();
    // No pixel has the colour of the bare sea.
    String bareSea =
        """
        const map = document.querySelector('.map canvas');
        const [width, height] = [map.width - 4, Math.floor(map.width / 2) - 4];
        const {data} = map.getContext('2d').getImageData(2, (map.height - height) / 2, width, height);
        return data.filter((red, i) => i % 4 == 0 && red == 214 && data[i + 2] == 243).length;
        """;
    assertThat(browser.run(bareSea).asInt()).isZero();
  }

  @Test
  void islandsOnBothSidesOfTheAntimeridianAreSeenCloseUp() throws IOException {
    Map<Long, Long> events = scatter(new Random(1), 5_000, -17, 179.9, 0.5, 5);
    open(
        new MadeRun(folder).topic("ferries", 12, List.of(cells("ferries", 0, 12, events))),
        "antimeridian");

    browser.drag(".map canvas", -40, 0, -40, 0);
    assertThat(Geo.centre(Cells.ofHex(browser.text(".map .readout code"))).lng())
        .isBetween(179.0, 180.0);
    browser.drag(".map canvas", 50, 0, 50, 0);
    assertThat(Geo.centre(Cells.ofHex(browser.text(".map .readout code"))).lng())
        .isBetween(-180.0, -179.0);
  }

  @Test
  void oneHotPartitionOfAThousandCanBeSeenAndChosen() throws IOException {
    Random random = new Random(2);
    long stadium = Geo.cellAt(51.556, -0.28, 9);
    List<CellCounts> lines = new ArrayList<>();
    for (int window = 0; window < 48; window++) {
      Map<Long, Long> events = scatter(random, 12_000, 51.5, -0.12, 0.09, 9);
      events.merge(stadium, window >= 20 && window < 30 ? 200L : 1L, Long::sum);
      lines.add(cells("rides", window, 1000, events));
    }
    open(new MadeRun(folder).topic("rides", 1000, lines), "thousand-partitions");

    // The page opens on the mild skew that is left after the incident.
    browser.click("select.period [value='1']");
    int hot = MadeRun.partition(stadium, 1000);
    int y = (int) ((hot / 1000.0 - 0.5) * 300);
    browser.drag("[data-chart=heat] .u-over", 0, y + 1, 0, y + 1);
    assertThat(browser.text(".chosen")).startsWith("Partition " + hot + ":");
    assertThat(browser.text(".top.cells code")).isEqualTo(Cells.hex(stadium));
    assertThat(browser.text(".timeline .footing .hint")).contains("the busiest of 10 partitions");
  }

  @Test
  void aMillionCellsStayUnderTenMegabytes() throws IOException {
    Map<Long, Long> events = scatter(new Random(3), 1_100_000, 48, 8, 3, 10);
    long depot = Geo.cellAt(50, 9, 10);
    CellCounts calm = cells("parcels", 0, 1000, events);
    events.put(depot, 50_000L);
    List<CellCounts> lines = List.of(calm, cells("parcels", 1, 1000, events));

    Path file = open(new MadeRun(folder).topic("parcels", 1000, lines), "million-cells");

    assertThat(events.size()).isGreaterThan(1_000_000);
    assertThat(Files.size(file)).isLessThan(10_000_000);
    assertThat(browser.text(".merged"))
        .startsWith(Words.number(events.size()) + " cells are too many");
    assertThat(browser.text(".top.cells code")).isEqualTo(Cells.hex(depot));
  }

  @Test
  void aYearOfWindowsKeepsItsOneBurst() throws IOException {
    Random random = new Random(4);
    List<Window> windows = new ArrayList<>();
    for (int i = 0; i < 365 * 288; i++) {
      long[] counts = random.longs(i < 40_000 ? 24 : 48, 50, 150).toArray();
      counts[7] *= i >= 70_000 && i < 70_004 ? 30 : 1;
      windows.add(MadeRun.window("rides", i, counts));
    }
    Path file = open(new MadeRun(folder).topic("rides", windows), "year");

    assertThat(Files.size(file)).isLessThan(1_000_000);
    assertThat(browser.text(".timeline .footing .hint")).startsWith("Each column covers 6h.");
    assertThat(browser.text(".timeline .readout"))
        .contains("72 windows · 72 judged · 4 breaching", "partition 7 is the busiest");
    assertThat(browser.text(".facts")).contains("24, then 48");
  }

  @Test
  void theFullestPageStaysUnderTenMegabytes() throws IOException {
    Random random = new Random(5);
    Budget budget = Budget.forOneOf(1);
    List<String> cells =
        scatter(random, budget.shapes(), -45, -120, 1, 15).keySet().stream()
            .map(Cells::hex)
            .toList();
    List<CellCounts> lines = new ArrayList<>();
    for (int window = 0; window < budget.columnsOn(1000); window++) {
      // The first windows put every cell on as many partitions as fit, and one partition is hot.
      boolean busy = window < budget.shares() / budget.shapes();
      List<String> some = cells.subList(0, busy ? cells.size() : 1);
      int shift = busy ? window : 0;
      int[] partitions = IntStream.range(0, some.size()).map(i -> (i + shift) % 1000).toArray();
      long[] events =
          IntStream.of(partitions)
              .mapToLong(p -> !busy ? 1 : p == 0 ? 9_000_000 : 100_000)
              .toArray();
      lines.add(CellRows.of("t", MadeRun.start(window), some, partitions, events));
    }
    Path file = open(new MadeRun(folder).topic("t", 1000, lines), "fullest");

    browser.click("select.period [value='1']");
    assertThat(browser.text(".merged")).isEmpty();
    assertThat(Files.size(file)).isLessThan(10_000_000);
  }

  @Test
  void aThousandTopicsMakeASmallPageThatOpensOnTheSkewedOnes() throws IOException {
    MadeRun run = new MadeRun(folder);
    for (int i = 0; i < 1000; i++) {
      run.topic("t" + i, MadeRun.windows("t" + i, (i % 100 == 99 ? "B" : "C").repeat(4)));
    }
    Path file = Report.write(run.finish(CountMode.OFFSETS));
    browser.open(file, 1280);

    assertThat(Files.size(file)).isLessThan(1_000_000);
    assertThat(browser.texts("nav > .scroll tbody a")).hasSize(10).allMatch(t -> t.endsWith("99"));
    assertThat(browser.texts("nav summary")).containsExactly("No alert (990)");
    assertThat(browser.texts(".verdict .badge"))
        .hasSizeBetween(10, Report.MOST_SECTIONS)
        .startsWith(Collections.nCopies(10, "Skewed").toArray(String[]::new));
  }

  private Path open(MadeRun run, String screenshot) throws IOException {
    Path file = Report.write(run.finish(CountMode.RECORDS));
    open(file, screenshot);
    return file;
  }

  private static Map<Long, Long> scatter(
      Random random, int points, double lat, double lng, double degrees, int resolution) {
    Map<Long, Long> events = new HashMap<>();
    for (int i = 0; i < points; i++) {
      double east = Math.IEEEremainder(lng + 1.5 * degrees * random.nextGaussian(), 360);
      events.merge(
          Geo.cellAt(lat + degrees * random.nextGaussian(), east, resolution), 1L, Long::sum);
    }
    return events;
  }
}
