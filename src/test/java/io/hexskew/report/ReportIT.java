package io.hexskew.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.finding.Finding;
import io.hexskew.finding.UtcTime;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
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
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report that a real backfill of Austin's buses leaves, as a person would use it. */
@Tag("long")
class ReportIT extends BrowserCase {
  private static final String HEAT_MAP = "[data-chart=heat] .u-over";
  private static final String READOUT = ".timeline .readout";
  private static final String MAP = ".map canvas";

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

    Finding findings = Results.findings(austin, austin.manifest().topics().get(0).topic());
    int incidents = findings.incidents().size();
    assertThat(browser.text("main section"))
        .startsWith("Skewed")
        .contains(findings.headline(), "115,088", "11.8 MB", "The placement is simulated");
    assertThat(browser.text(".warnings")).as("harmless notes stand in no warning box").isEmpty();
    // Partition 1 has over three times its share all day, every day.
    assertThat(browser.texts(".verdict .incident"))
        .hasSize(incidents)
        .allMatch(row -> row.contains("structural"));
    String lasted = StringUtils.substringBetween(findings.headline(), ", for ", " and");
    assertThat(browser.texts(".what-if .note"))
        .hasSize(2)
        .allSatisfy(
            note ->
                assertThat(note)
                    .contains(
                        "has " + incidents + " incident,", "lasting test", lasted + " in all"));
    assertThat(browser.text(".top.cells tbody tr")).contains("in Austin");
    assertThat(browser.texts(".top.cells .name small")).hasSize(10).doesNotHaveDuplicates();
    assertThat(townsInView()).startsWith("Austin, ");
    assertThat(browser.text(".credit")).contains("Natural Earth", "GeoNames, CC BY 4.0");
    assertThat(Files.readString(report)).doesNotContain("Lisbon").hasSizeLessThan(700_000);
    assertThat(browser.text(".chosen"))
        .startsWith("115,088 records in " + cells(p -> true).size() + " cells");
    assertThat(browser.requests()).containsExactly(report.toUri().toString());
  }

  @Test
  void choosingAPartitionShowsItsCells() throws IOException {
    browser.open(report, 1280);
    int all = browser.pixels(MAP);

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
        .endsWith("in " + cells.size() + " cells.");
    assertThat(browser.texts(".top.cells code")).startsWith(busiest.toArray(String[]::new));
    assertThat(browser.pixels(MAP)).isNotEqualTo(all);

    browser.click(".partitions [aria-pressed=true]");
    assertThat(browser.pixels(MAP)).isEqualTo(all);
  }

  @Test
  void aRowOfTheHeatMapAndACellChooseTheirPartition() {
    browser.open(report, 1280);
    String top = browser.text(".top.cells code");

    // A real hand moves a little while it clicks.
    browser.drag(HEAT_MAP, 0, 7, 2, 8);
    assertThat(browser.text(".chosen")).startsWith("Partition 6:");

    browser.click("select.partition [value='']");
    browser.click(".top button");
    browser.drag(MAP, 0, 0, 0, 0);
    assertThat(browser.text(".map .readout code")).isEqualTo(top);
    assertThat(browser.text(".chosen")).startsWith("Partition " + partitionOf(top) + ":");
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
        .startsWith(UtcTime.of(judged.start()))
        .contains(judged.events() + " records", "cov " + Words.decimal(judged.cov(), 2));
    assertThat(browser.text(".chosen"))
        .startsWith("Partition " + new SkewScores(judged.counts()).hottest() + ":");

    browser.type(MAP, Browser.LEFT.repeat(20));
    assertThat(browser.text(".outside")).endsWith("100% of the load");
    browser.type(MAP, Browser.HOME);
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
  void draggingMovesTheMapAndChoosesNothing() {
    browser.open(report, 1280);
    assertThat(browser.text(".outside")).isEmpty();

    browser.drag(MAP, 0, 0, 300, 200);

    assertThat(browser.text(".outside")).startsWith("Outside this view");
    assertThat(browser.text(".chosen")).doesNotStartWith("Partition");
  }

  @Test
  void onAPhoneFingersZoomTheChartsAndMoveTheMap() throws IOException {
    browser.openOnPhone(report);
    browser.screenshot("austin-phone");
    assertThat(browser.run("return document.documentElement.scrollWidth").asInt())
        .isEqualTo(Browser.PHONE);

    browser.swipe(HEAT_MAP, -100, -125);
    assertThat(browser.text(READOUT + " b")).startsWith("2016-11-24");
    browser.pinch(HEAT_MAP, 30, 240);
    browser.swipe(HEAT_MAP, -100, -125);
    assertThat(browser.text(READOUT + " b")).matches("2016-11-2[56].*");
    assertThat(browser.text(".chosen")).doesNotStartWith("Partition");

    browser.pinch(MAP, 240, 20);
    assertThat(townsInView()).contains("San Antonio");
    browser.click("[data-key=Home]");
    browser.swipe(MAP, -120, 120);
    assertThat(browser.text(".outside")).startsWith("Outside this view");
    assertThat(browser.run("return visualViewport.scale").asInt()).isOne();
  }

  @Test
  void onAPhoneATableWithHiddenColumnsSaysSo() {
    browser.open(report, 300);
    browser.prefer("light");

    String tables =
        """
        return [...document.querySelectorAll('.scroll')]
            .filter(box => box.scrollWidth > box.clientWidth + 1)
            .map(box => getComputedStyle(box, '::before').content)
        """;
    assertThat(browser.run(tables)).isNotEmpty().allMatch(s -> s.asText().contains("More columns"));
  }

  @Test
  void pageChartsAndMapTurnDarkWithTheSystem() throws IOException {
    browser.open(report, 1280);
    String lightness =
        """
        const mean = (rgb) => (rgb[0] + rgb[1] + rgb[2]) / 3;
        const middling = (canvas) => {
          const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
          const all = [];
          for (let i = 0; i < data.length; i += 400) if (data[i + 3] == 255) all.push(mean(data.slice(i, i + 3)));
          return all.sort((a, b) => a - b)[all.length >> 1];
        };
        return [
          mean(getComputedStyle(document.body).backgroundColor.match(/\\d+/g).map(Number)),
          ...[...document.querySelectorAll('.map canvas, [data-chart=heat] canvas')].map(middling)];
        """;
    assertThat(browser.run(lightness)).hasSize(3).allMatch(part -> part.asDouble() > 170);

    browser.prefer("dark");
    browser.screenshot("austin-dark");

    assertThat(browser.run(lightness)).allMatch(part -> part.asDouble() < 100);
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

  private static String townsInView() {
    String label = browser.run("return document.querySelector('.map canvas').ariaLabel").asText();
    return label.replaceFirst(".*In view: ", "");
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
