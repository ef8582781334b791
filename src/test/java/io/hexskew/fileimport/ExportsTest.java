package io.hexskew.fileimport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.key.CellFields;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.InputException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same 180 made-up rows, in the shapes of real exports. */
class ExportsTest {
  private static final long HOT = Cells.ofHex("871fb4662ffffff");
  private static final List<String> COUNTS =
      List.of("2 3 1 5 0 3 4 31 1 4 3 3", "2 3 4 1 4 0 4 31 1 3 2 5", "3 2 1 3 4 4 4 31 0 3 3 2");

  private final Replay.Ask ask = new Replay.Ask();
  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "collection-feed.geojson",
        "collection-oneline.geojson",
        "hhmm.csv",
        "mostly-no-position.jsonl"
      })
  void givesTheSameWindows(String name) throws Exception {
    Replay replay = read(name);
    assertThat(replay.counts()).isEqualTo(COUNTS);
    assertThat(replay.scope.from()).isEqualTo("2026-09-21T14:15:00Z");
    assertThat(replay.notes()).contains("The placement is simulated: murmur2");
  }

  @Test
  void reportsRowsWithoutAPosition() throws Exception {
    assertThat(read("mostly-no-position.jsonl").notes())
        .contains("720 rows were left out for lack of a readable position");
  }

  @Test
  void aDumpKeepsItsOwnPartitions() throws Exception {
    Replay keyed = read("kcat-keyed.jsonl");
    assertThat(keyed.counts().get(0)).isEqualTo("2 2 33 3 1 1 2 2 3 1 6 4");
    assertThat(keyed.by(2)).containsEntry(2L, 95L);
    assertThat(keyed.scope.keys().partitioner()).isEqualTo("crc32");
    assertThat(keyed.notes()).contains("dump's own partitions").doesNotContain("simulated");
    assertThat(read("ui-array.json").counts()).isEqualTo(COUNTS);
  }

  @Test
  void findsPositionsInsideADumpsPayload() throws Exception {
    Replay replay = read("kcat-payload.jsonl");
    assertThat(replay.places).containsEntry(HOT, 90L);
    assertThat(replay.notes()).contains("payload.lat and payload.lon", "dump's own partitions");
  }

  @Test
  void longitudesPast180AreWest() throws Exception {
    assertThat(read("lng360-london.csv").counts().get(0)).isEqualTo("1 3 2 3 33 2 4 2 3 5 2 0");
  }

  @Test
  void aPairInDoubtNamesTheFlagsThatReadIt() throws Exception {
    assertRefused("position-pair.csv", "--lat-field Position.0 --lng-field Position.1");
    ask.fields = new CellFields(null, "Position.0", "Position.1", 7);
    assertThat(read("position-pair.csv").counts()).isEqualTo(COUNTS);
  }

  @Test
  void refusesWhatCannotBeReadByItsCause() {
    assertRefused("positions.parquet", "it is Parquet. Convert it to CSV, as with duckdb -c");
    assertRefused("float-cell.csv", "went through floating point and lost their last digits");
    ask.fields = new CellFields("h3", null, null, null);
    assertRefused("float-cell.csv", "went through floating point");
  }

  private void assertRefused(String name, String cause) {
    assertThatThrownBy(() -> read(name))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }

  private Replay read(String name) throws Exception {
    return ask.read(folder, List.of(Path.of("src/test/resources/inputs", name)));
  }
}
