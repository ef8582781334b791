package io.hexskew.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Alert;
import io.hexskew.model.Json;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Four days of Austin's bus positions, and the results computed for them independently. */
public final class Austin {
  public static final int PARTITIONS = 12;

  /** One position report. */
  public record Row(String vehicle, long time, double lat, double lng) {
    public long cell(int resolution) {
      return Geo.cellAt(lat, lng, resolution);
    }
  }

  private Austin() {}

  public static List<Path> files() {
    return IntStream.rangeClosed(24, 27)
        .mapToObj(day -> Needs.shared("data/austin-buses/2016-11-" + day + ".csv"))
        .toList();
  }

  /** Every row, sorted by time. */
  public static List<Row> rows() {
    return files().stream()
        .flatMap(file -> lines(file).stream().skip(1))
        .map(line -> line.split(",", -1))
        .map(
            f ->
                new Row(
                    f[0],
                    OffsetDateTime.parse(f[1]).toInstant().toEpochMilli(),
                    Double.parseDouble(f[5]),
                    Double.parseDouble(f[6])))
        .sorted(Comparator.comparingLong(Row::time))
        .toList();
  }

  /**
   * Checks a run of all four days under the k-in-a-row rule, but for the {@code unknown} fields.
   */
  public static void assertExpected(
      int resolution, List<Window> windows, List<Alert> alerts, String... unknown) {
    assertWindows(resolution, windows, unknown);
    JsonNode expected = expected(resolution);
    // The expected alerts were computed without causes, and so without updates of them.
    List<Alert> steps = alerts.stream().filter(a -> a.status() != Alert.Status.UPDATED).toList();
    assertThat(steps).hasSize(expected.get("alerts").size());
    for (int i = 0; i < steps.size(); i++) {
      assertFields(steps.get(i), expected.get("alerts").get(i));
    }
  }

  /**
   * The same under the default rule: where that one fires at all, this has one incident, and it
   * stays open.
   */
  public static void assertExpectedByDefault(
      int resolution, List<Window> windows, List<Alert> alerts) {
    assertWindows(resolution, windows);
    assertThat(alerts.stream().map(Alert::id).distinct())
        .hasSize(Math.min(1, expected(resolution).get("alerts").size()));
    assertThat(alerts).noneMatch(alert -> alert.status() == Alert.Status.RESOLVED);
  }

  private static JsonNode expected(int resolution) {
    return Json.read(
            String.join("", lines(Needs.shared("expected/austin-summary.json"))), JsonNode.class)
        .get("resolution-" + resolution);
  }

  private static void assertWindows(int resolution, List<Window> windows, String... unknown) {
    JsonNode expected = expected(resolution);
    long[] counts = new long[PARTITIONS];
    windows.forEach(w -> Arrays.setAll(counts, p -> counts[p] + w.counts()[p]));
    assertThat(Json.write(counts)).isEqualTo(expected.get("counts").toString());
    for (Map.Entry<String, JsonNode> verdict : expected.get("verdicts").properties()) {
      assertThat(
              windows.stream()
                  .filter(w -> Words.name(w.verdict()).equals(verdict.getKey()))
                  .count())
          .as(verdict.getKey())
          .isEqualTo(verdict.getValue().asLong());
    }
    if (resolution == 7) {
      List<String> lines = lines(Needs.shared("expected/austin-resolution-7-windows.jsonl"));
      assertThat(windows).hasSameSizeAs(lines);
      for (int i = 0; i < lines.size(); i++) {
        assertFields(
            windows.get(i), Json.read(lines.get(i), ObjectNode.class).remove(List.of(unknown)));
      }
    }
  }

  private static void assertFields(Object record, JsonNode expected) {
    JsonNode actual = Json.read(Json.write(record), JsonNode.class);
    for (Map.Entry<String, JsonNode> field : expected.properties()) {
      JsonNode value = actual.required(field.getKey());
      if (field.getValue().isNumber()) {
        assertThat(value.asDouble())
            .as("%s of %s", field.getKey(), actual)
            .isCloseTo(field.getValue().asDouble(), within(1e-12));
      } else {
        assertThat(value.toString())
            .as("%s of %s", field.getKey(), actual)
            .isEqualTo(field.getValue().toString());
      }
    }
  }

  private static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
