package io.hexskew.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import io.hexskew.run.Findings;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import io.hexskew.skew.SkewScores;
import io.hexskew.testing.Austin;
import io.hexskew.testing.Browser;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report that a real backfill of Austin's buses leaves, as a person would use it. */
class ReportIT extends BrowserCase {
  private static final String HEAT_MAP = "[data-chart=heat] .u-over";
  private static final String READOUT = ".timeline .readout";
  private static final String MAP_PIXELS =
      "return document.querySelector('.map canvas').toDataURL()";

  private static RunFolder austin;
  private static Path report;

  @BeforeAll
  static void backfill(@TempDir Path scratch) {
    List<String> files = Austin.files().stream().map(file -> "--file=" + file).toList();
    austin = Cli.backfill(scratch.resolve("austin"), files, "--resolution", 7);
    report = austin.path().resolve(RunLayout.REPORT);
  }

  @Test
  void theVerdictComesFirstAndAllPartsAgreeWithTheRun() throws IOException {
    open(report, "austin");

    Findings findings = Results.findings(austin, austin.manifest().topics().get(0).topic());
    int incidents = findings.incidents().size();
    assertThat(browser.text("main section"))
        .startsWith("Skewed")
        .contains(findings.headline(), "115,088");
    // Partition 1 has over three times its share all day, every day.
    assertThat(browser.texts(".episodes tr:has(.fired)"))
        .hasSize(incidents)
        .allMatch(row -> row.contains("structural"));
    assertThat(findings.headline())
        .contains("lasting " + browser.text(".what-if [aria-current] small") + " in all");
    assertThat(browser.texts(".what-if [aria-current] b"))
        .containsExactly("" + incidents, "" + incidents);
    assertThat(browser.text(".chosen"))
        .startsWith("115,088 records in " + cells(p -> true).size() + " hexagons");
    assertThat(browser.requests()).containsExactly(report.toUri().toString());
  }

  @Test
  void choosingAPartitionShowsItsCells() throws IOException {
    browser.open(report, 1280);
    String all = browser.run(MAP_PIXELS).asText();

    browser.click("select.partition [value='5']");
    browser.screenshot("austin-partition");

    Map<String, Long> cells = cells(p -> p == 5);
    List<String> busiest =
        cells.keySet().stream()
            .sorted(Comparator.comparing(cells::get).reversed())
            .limit(3)
            .toList();
    long records = cells.values().stream().mapToLong(n -> n).sum();
    assertThat(browser.text(".chosen"))
        .startsWith("Partition 5: " + Words.number(records) + " records")
        .endsWith("in " + cells.size() + " hexagons.");
    assertThat(browser.texts(".top code")).startsWith(busiest.toArray(String[]::new));
    assertThat(browser.run(MAP_PIXELS).asText()).isNotEqualTo(all);

    browser.click(".partitions [aria-pressed=true]");
    assertThat(browser.run(MAP_PIXELS).asText()).isEqualTo(all);
  }

  @Test
  void aRowOfTheHeatMapAndAHexagonChooseTheirPartition() {
    browser.open(report, 1280);
    String top = browser.text(".top code");

    // A real hand moves a little while it clicks.
    browser.drag(HEAT_MAP, 0, 7, 2, 8);
    assertThat(browser.text(".chosen")).startsWith("Partition 6:");

    browser.click("select.partition [value='']");
    browser.click(".top button");
    browser.drag(".map canvas", 0, 0, 0, 0);
    assertThat(browser.text(".map .readout code")).isEqualTo(top);
    assertThat(browser.text(".chosen")).startsWith("Partition " + partitionOf(top) + ":");
  }

  @Test
  void theMapCanKeepToTheBreachingWindows() {
    browser.open(report, 1280);

    browser.click("select.period [value=breaches]");

    long records =
        windows().stream()
            .filter(w -> w.verdict() == Verdict.BREACH)
            .mapToLong(Window::events)
            .sum();
    assertThat(browser.text(".chosen"))
        .startsWith(Words.number(records) + " records")
        .doesNotContain("without a cell");
  }

  @Test
  void theKeyboardReadsWindowsChoosesAPartitionAndMovesTheMap() {
    browser.open(report, 1280);
    List<Window> windows = windows();
    Window judged = windows.stream().filter(w -> w.verdict().judged()).findFirst().orElseThrow();

    browser.type(
        ".charts",
        "+++" + Browser.HOME + Browser.RIGHT.repeat(windows.indexOf(judged)) + Browser.ENTER);
    assertThat(browser.text(READOUT))
        .startsWith(Windows.time(judged.start()))
        .contains(judged.events() + " records", "cov " + Words.decimal(judged.cov(), 2));
    assertThat(browser.text(".chosen"))
        .startsWith("Partition " + new SkewScores(judged.counts()).hottest() + ":");

    browser.type(".map canvas", Browser.LEFT.repeat(20));
    assertThat(browser.text(".outside")).endsWith("(100%)");
    browser.type(".map canvas", Browser.HOME);
    assertThat(browser.text(".outside")).isEmpty();
  }

  @Test
  void draggingZoomsTheChartsUntilReset() throws IOException {
    browser.open(report, 1280);
    browser.drag(HEAT_MAP, -500, 0, -500, 0);
    String whole = browser.text(READOUT + " b");
    browser.click("select.partition [value='']");

    browser.drag(HEAT_MAP, 100, 0, 300, 0);
    assertThat(browser.text(".chosen")).doesNotStartWith("Partition");
    browser.drag(HEAT_MAP, -500, 0, -500, 0);
    browser.screenshot("austin-zoomed");
    assertThat(browser.text(READOUT + " b")).startsWith("2016-11-26");

    browser.click(".reset");
    browser.drag(HEAT_MAP, -500, 0, -500, 0);
    assertThat(browser.text(READOUT + " b")).isEqualTo(whole).startsWith("2016-11-24");
  }

  @Test
  void itFitsAPhone() throws IOException {
    browser.open(report, 400);
    browser.screenshot("austin-phone");

    assertThat(browser.run("return document.documentElement.scrollWidth").asInt()).isEqualTo(400);
  }

  @Test
  void markupInAFileNameAFolderNameOrAKeyStaysText() throws IOException {
    String markup = "<img id=made src=x>";
    String cell = Cells.hex(Geo.cellAt(30.27, -97.74, 7));
    List<String> rows = new ArrayList<>(List.of("time,cell"));
    for (int second = 0; second < 900; second++) {
      rows.add(MadeRun.START.plusSeconds(second) + "," + (second % 10 == 0 ? markup : cell));
    }
    Path file = Files.write(folder.resolve(markup + ".csv"), rows);
    RunFolder run =
        Cli.backfill(folder.resolve("run" + markup), "--file", file, "--cell-field", "cell");
    open(run.path().resolve(RunLayout.REPORT), "markup-in-a-file");

    assertThat(browser.texts("img, #made")).isEmpty();
    assertThat(browser.text("header")).contains("run" + markup);
    assertThat(browser.text(".verdict")).contains(markup);
  }

  private static List<Window> windows() {
    return austin.windows(austin.manifest().topics().get(0).topic());
  }

  /** Counted from the files, not from the run. */
  private static Map<String, Long> cells(IntPredicate partition) {
    return Austin.rows().stream()
        .map(row -> Cells.hex(row.cell(7)))
        .filter(cell -> partition.test(partitionOf(cell)))
        .collect(Collectors.groupingBy(cell -> cell, Collectors.counting()));
  }

  private static int partitionOf(String cell) {
    return Utils.toPositive(Utils.murmur2(cell.getBytes(UTF_8))) % Austin.PARTITIONS;
  }
}
