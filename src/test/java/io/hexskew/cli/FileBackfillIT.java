package io.hexskew.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.grid.Geo;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Window;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Austin;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Needs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileBackfillIT {
  @TempDir private Path folder;

  @Test
  @Tag("long")
  void austinMatchesTheExpectedResultsOfWindowsInARow() throws IOException {
    RunFolder run = austin("--resolution", 7, "--lasting-span", 0);
    Austin.assertExpected(7, run.windows("austin-buses"), run.alerts("austin-buses"));
    try (Stream<Path> left = Files.list(run.path())) {
      assertThat(left.map(file -> file.getFileName().toString()))
          .contains("run.json")
          .doesNotContain(".counts");
    }
  }

  @Test
  @Tag("long")
  void underDefaultOptionsAustinIsOneIncident() {
    RunFolder run = austin("--resolution", 7);
    Austin.assertExpectedByDefault(7, run.windows("austin-buses"), run.alerts("austin-buses"));
  }

  @Test
  @Tag("long")
  void atResolutionFiveOneCellIsTheCause() {
    RunFolder run = austin("--resolution", 5, "--topic", "buses", "--parallelism", 5);
    Austin.assertExpectedByDefault(5, run.windows("buses"), run.alerts("buses"));
    assertThat(run.alerts("buses")).extracting(Alert::cause).containsOnly(Cause.HOT_CELL);
  }

  @Test
  @Tag("long")
  void underModuloThePartitionerIsTheCause() {
    RunFolder run =
        austin(
            "--resolution", 7, "--partitioner", "modulo", "--partitions", 16, "--parallelism", 1);
    assertThat(run.alerts("austin-buses"))
        .filteredOn(alert -> alert.status() == Alert.Status.FIRING)
        .extracting(Alert::cause)
        .containsExactly(Cause.PARTITIONER);
  }

  @Test
  @Tag("long")
  void halfACenturyOfEarthquakesKeepsEveryRow() {
    RunFolder run =
        Cli.backfill(
            folder.resolve("run"),
            "--file",
            Needs.shared("data/awkward/earthquakes.csv"),
            "--resolution",
            3);
    List<Window> windows = run.windows("earthquakes");
    assertThat(windows.stream().mapToLong(Window::events).sum()).isEqualTo(23_412);
    assertThat(windows.get(0).start()).isEqualTo("1965-01-02T00:00:00Z");
  }

  @Test
  void earthquakesByTheMonthAreTooThinForAVerdict() {
    Path file = Needs.shared("data/awkward/earthquakes.csv");
    List<Object> flags = List.of("--file", file, "--resolution", 3, "--window", "30d");

    assertThat(Cli.run("backfill", "--out", folder.resolve("run"), flags).ok().out())
        .startsWith("No verdict on earthquakes: 93% of the records")
        .contains("--window 60d would do");
  }

  @Test
  void takesFilesAsAShellExpandsThemAndTheirTopicsOverride() throws IOException {
    Path rows = Files.createDirectory(folder.resolve("visits"));
    String csv = "time,user\n2024-01-31T12:00:00Z,ada@example.com\n";
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"), "hexskew.overrides: [{topics: visits, mask-keys: true}]");
    RunFolder run =
        Cli.backfill(
            folder.resolve("run"),
            "--file",
            Files.writeString(rows.resolve("a.csv"), csv),
            Files.writeString(rows.resolve("b.csv"), csv),
            "--key-field",
            "user",
            "--config",
            job);
    Window window = run.windows("visits").get(0);
    assertThat(window.events()).isEqualTo(2);
    assertThat(window.topKeys().get(0).key()).startsWith("masked:");
  }

  @Test
  void aFileOfFiveMinutesIsTooShortForAnyWindowSize() {
    assertThat(
            Cli.run(
                    "backfill",
                    "--out",
                    folder.resolve("run"),
                    "--file",
                    "src/test/resources/inputs/ten-minutes.csv",
                    "--resolution",
                    7)
                .ok()
                .out())
        .startsWith("No verdict on ten-minutes: it is too short.")
        .doesNotContain("--window");
  }

  /** Each row is padded to a thousandth of its response, so that the sizes keep their tail. */
  @Test
  void webRequestsAreSkewedOnBytes() throws IOException {
    Path file = folder.resolve("requests.csv");
    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(Needs.shared("data/web-requests.csv.gz")))) {
      Stream<String> rows =
          new String(in.readAllBytes(), UTF_8).lines().skip(1).map(FileBackfillIT::padded);
      Files.write(file, Stream.concat(Stream.of("time,path,body"), rows).toList());
    }

    RunFolder run =
        Cli.backfill(
            folder.resolve("run"), "--file", file, "--key-field", "path", "--window", "1h");

    assertThat(run.alerts("requests"))
        .singleElement()
        .returns(Alert.Basis.BYTES, Alert::basis)
        .returns(Cause.LARGE_RECORDS, Alert::cause)
        .returns(11, Alert::hotPartition);
  }

  private static String padded(String row) {
    int size = row.lastIndexOf(',') + 1;
    return row.substring(0, size) + "x".repeat(Integer.parseInt(row.substring(size)) / 1000);
  }

  @Test
  void rowsThatCannotBePlacedAreCountedAndTheirLinesTold() {
    Path out = folder.resolve("run");
    Cli.Result result =
        Cli.run(
                "backfill",
                "--out",
                out,
                "--file",
                Needs.shared("data/awkward/helsinki-transit.jsonl"),
                "--resolution",
                7)
            .ok();
    assertThat(result.out())
        .contains(
            "The placement is simulated",
            "146 rows were left out",
            "helsinki-transit.jsonl lines ");
    List<Window> windows = RunFolder.open(out).windows("helsinki-transit");
    assertThat(windows.stream().mapToLong(Window::events).sum()).isEqualTo(5000 - 146);
    assertThat(out.resolve("report.html")).content().contains("The placement is simulated");
  }

  @Test
  void aShadowRunTakesItsWidthAndResolutionFromTheTable() throws IOException {
    RoutingTable table =
        new RoutingTable(
            new RoutingTable.Header(8, 3, KnownPartitioner.MURMUR2, "hex"),
            new TreeMap<>(Map.of(Geo.cellAt(1, 2, 8), new int[] {2})));
    RunFolder run =
        Cli.backfill(
            folder.resolve("run"),
            "--file",
            Files.writeString(folder.resolve("rides.csv"), "time,lat,lng\n01/02/2024 10:07,1,2"),
            "--routing",
            Files.writeString(folder.resolve("routing.json"), table.toJson()),
            "--date-order",
            "dmy",
            "--time-zone",
            "Europe/Paris",
            "--from",
            "2024-02-01T09:00:00Z",
            "--to",
            "2024-02-01T09:15:00Z");
    assertThat(run.windows("rides"))
        .extracting(Window::counts)
        .containsExactly(new long[3], new long[] {0, 0, 1}, new long[3]);
  }

  @Test
  void aMistakeInTheLastFileLeavesNoRunFolder() throws IOException {
    Path out = folder.resolve("run");
    Path good = Files.writeString(folder.resolve("a.csv"), "time,lat,lng\n2024-01-31 10:00,1,2");
    Path doubtful = Files.writeString(folder.resolve("b.csv"), "time,lat,lng\n01/02/2024,1,2");
    assertThat(
            Cli.run("backfill", "--out", out, "--file", good, "--file", doubtful, "--resolution", 7)
                .refused())
        .contains("--date-order");
    assertThat(out).doesNotExist();
  }

  private RunFolder austin(Object... flags) {
    List<List<Object>> files =
        Austin.files().stream().map(file -> List.<Object>of("--file", file)).toList();
    return Cli.backfill(folder.resolve("run"), files, List.of(flags));
  }
}
