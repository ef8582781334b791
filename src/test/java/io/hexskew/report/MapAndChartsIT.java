package io.hexskew.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.CellCounts;
import io.hexskew.model.CountMode;
import io.hexskew.model.Json;
import io.hexskew.model.Window;
import io.hexskew.testing.Browser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading the map and the charts by mouse, finger and keyboard. */
@Tag("long")
class MapAndChartsIT extends BrowserCase {
  private static final String MAP = ".map canvas";
  private static final String HEAT_MAP = "[data-chart=heat] .u-over";
  private static final String READOUT = ".timeline .readout";
  private static final int WINDOWS = 48;

  /** The median of blue less red around the middle of the map: high on water, low on land. */
  private static final String BLUENESS =
      """
      const canvas = document.querySelector('.map canvas');
      const {data} = canvas.getContext('2d').getImageData(canvas.width / 2 - 4, canvas.height / 2 - 4, 9, 9);
      return Array.from({length: 81}, (_, i) => data[4 * i + 2] - data[4 * i]).sort((a, b) => a - b)[40];
      """;

  private static final int OPEN_WATER = 50;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void landAndWaterShowThroughTheCells(boolean phone) throws IOException {
    show(cellsAround(40.48, -73.85, 0.2, 7), phone, "harbour");
    int onWater = browser.run(BLUENESS).asInt();
    show(cellsAround(40.72, -73.85, 0.2, 7), phone, null);

    assertThat(onWater).isGreaterThan(browser.run(BLUENESS).asInt() + 25).isLessThan(OPEN_WATER);
  }

  @ParameterizedTest
  @CsvSource({"38.7139, -9.1394, false", "38.7078, -9.1366, false", "38.7078, -9.1366, true"})
  void lisbonsSquaresAreNotInTheWaterAndItsCoastIsALineOnlyFromAfar(
      double lat, double lng, boolean phone) throws IOException {
    Map<Long, Long> corners =
        Map.of(
            Geo.cellAt(lat - 0.05, lng - 0.05, 11),
            400L,
            Geo.cellAt(lat + 0.05, lng + 0.05, 11),
            400L);
    show(
        new MadeRun(folder).topic("rides", 12, List.of(MadeRun.cells("rides", 0, 12, corners))),
        phone,
        null);

    browser.type(MAP, Browser.HOME + "--");
    for (int zoom = 0; zoom < 8; zoom++) {
      assertThat(browser.run(BLUENESS).asInt()).isLessThan(OPEN_WATER * 2 / 3);
      assertThat(browser.text(".credit")).contains("shores are approximate");
      browser.type(MAP, "+");
    }
    browser.type(MAP, "-".repeat(12));
    assertThat(browser.text(".credit")).doesNotContain("approximate");
    browser.type(MAP, Browser.LEFT.repeat(2));
    assertThat(browser.run(BLUENESS).asInt()).isGreaterThan(OPEN_WATER);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void choosingATopCellBringsTheMapIntoViewAndMarksIt(boolean phone) throws IOException {
    show(cellsAround(38.735, -9.15, 0.04, 8), phone, null);
    String marked =
        """
        const canvas = document.querySelector('.map canvas');
        const {data} = canvas.getContext('2d').getImageData(canvas.width / 2 - 60, canvas.height / 2 - 60, 120, 120);
        const accent = getComputedStyle(canvas).getPropertyValue('--accent').match(/\\w\\w/g).map(hex => parseInt(hex, 16));
        return data.filter((_, i) => i % 4 == 0 && accent.every((part, j) => data[i + j] == part)).length;
        """;
    assertThat(browser.run(marked).asInt()).isZero();

    browser.click(".top.cells tr:last-child button");

    assertOnScreen(MAP);
    assertOnScreen(".map .readout");
    assertThat(browser.text(".map .readout code"))
        .isEqualTo(browser.text(".top.cells tr:last-child code"));
    assertThat(browser.run(marked).asInt()).isGreaterThan(50);
  }

  @Test
  void theCursorStaysOnTheWindowThatIsReadOut() throws IOException {
    show(manyPartitions(), false, null);

    browser.drag(HEAT_MAP, -100, 0, 200, 0);
    assertCursorMarksTheReadout();
    browser.click(".reset");
    assertCursorMarksTheReadout();
    browser.type(".charts", "++" + Browser.RIGHT + "-");
    assertCursorMarksTheReadout();
  }

  @Test
  void onAPhoneTheReadoutStaysOnScreenAndTheHintsAreForFingers() throws IOException {
    show(manyPartitions(), true, "many-partitions-phone");

    browser.pinch(HEAT_MAP, 40, 160);
    assertCursorMarksTheReadout();
    browser.swipe(HEAT_MAP, -20, 60);

    assertOnScreen(READOUT);
    assertCursorMarksTheReadout();
    assertThat(browser.text(".timeline .footing"))
        .contains("finger")
        .doesNotContain("click", "Keys");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theKeyboardReadsEveryPartition(boolean phone) throws IOException {
    show(manyPartitions(), phone, null);

    browser.type(".charts", Browser.HOME + Browser.DOWN.repeat(2) + Browser.RIGHT);
    assertThat(browser.text(READOUT)).contains("partition 152 has about");
    browser.type(".charts", Browser.UP.repeat(3) + Browser.ENTER);
    assertThat(browser.text(READOUT)).contains("partition 149 has about");
    assertThat(browser.text(".chosen")).startsWith("Partition 149:");
    browser.type(".charts", Browser.ESCAPE);
    assertThat(browser.text(READOUT)).endsWith("partition 150 is the busiest");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theLineForBytesShowsWhereItEqualsThatForRecords(boolean phone) throws IOException {
    show(manyPartitions(), phone, "many-partitions");
    String pixels =
        """
        const canvas = document.querySelector('[data-chart=ratio] canvas');
        const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        const wanted = getComputedStyle(canvas).getPropertyValue('--' + arguments[0]).match(/\\w\\w/g).map(hex => parseInt(hex, 16));
        return data.filter((_, i) => i % 4 == 0 && wanted.every((part, j) => Math.abs(data[i + j] - part) < 40)).length;
        """;

    assertThat(List.of("records", "bytes"))
        .allSatisfy(line -> assertThat(browser.run(pixels, line).asInt()).isGreaterThan(200));
  }

  private static void assertCursorMarksTheReadout() {
    Instant read =
        Instant.parse(browser.text(READOUT + " b").substring(0, 16).replace(' ', 'T') + ":00Z");
    long column = Duration.between(MadeRun.START, read).dividedBy(MadeRun.WINDOW);
    JsonNode marked =
        browser.run(
            """
            const [from, to] = document.querySelector('.charts').dataset.range.split(',').map(Number);
            return [...document.querySelectorAll('.u-cursor-x')].map(line => {
              const area = line.parentElement.getBoundingClientRect();
              return from + (to - from) * (line.getBoundingClientRect().left - area.left) / area.width;
            });
            """);
    assertThat(marked)
        .hasSize(4)
        .allSatisfy(at -> assertThat(at.asDouble()).isCloseTo(column + 0.5, within(0.55)));
  }

  private static void assertOnScreen(String selector) {
    String inside =
        "const box = document.querySelector(arguments[0]).getBoundingClientRect();"
            + " return box.top >= -1 && box.bottom <= innerHeight + 1";
    assertThat(browser.run(inside, selector).asBoolean()).as(selector).isTrue();
  }

  private void show(MadeRun run, boolean phone, String screenshot) throws IOException {
    Path report = Report.write(run.finish(CountMode.RECORDS));
    if (phone) {
      browser.openOnPhone(report);
    } else {
      browser.open(report, 1280);
    }
    if (screenshot != null) {
      browser.screenshot(screenshot + (phone ? "-small" : ""));
    }
  }

  /** Every cell within so many degrees, with most records in one corner. */
  private MadeRun cellsAround(double lat, double lng, double degrees, int resolution)
      throws IOException {
    Map<Long, Long> events = new HashMap<>();
    for (int y = -40; y <= 40; y++) {
      for (int x = -40; x <= 40; x++) {
        long cell = Geo.cellAt(lat + y * degrees / 40, lng + x * degrees / 30, resolution);
        events.merge(
            cell, 1 + 40_000L / (10 + (x + 30) * (x + 30) + (y - 30) * (y - 30)), Long::sum);
      }
    }
    List<CellCounts> lines =
        IntStream.range(0, 4).mapToObj(i -> MadeRun.cells("rides", i, 12, events)).toList();
    return new MadeRun(Files.createTempDirectory(folder, "run")).topic("rides", 12, lines);
  }

  /** Partition 150 of 200 is hot, and every record has the same size. */
  private MadeRun manyPartitions() throws IOException {
    long[] counts = new long[200];
    Arrays.fill(counts, 100);
    counts[150] = 1500;
    List<Window> windows =
        IntStream.range(0, WINDOWS)
            .mapToObj(i -> MadeRun.window("wide", i, counts))
            .map(
                window -> {
                  ObjectNode json = Json.MAPPER.valueToTree(window);
                  json.put("bytes_ratio", window.ratio()).put("bytes_cov", window.cov());
                  return Json.MAPPER.convertValue(
                      json.set("bytes", json.get("counts")), Window.class);
                })
            .toList();
    return new MadeRun(folder).topic("wide", windows);
  }
}
