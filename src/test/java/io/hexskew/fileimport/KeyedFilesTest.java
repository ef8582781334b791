package io.hexskew.fileimport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.key.CellFields;
import io.hexskew.key.KeySpace;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.InputException;
import io.hexskew.model.Scope;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files whose key is a column of its own, or a cell of another grid. */
class KeyedFilesTest {
  private static final String ROWS =
      """
      time,Tenant,lat,lng
      2024-01-31T12:00:00Z,acme,30.25,-97.75
      2024-01-31T12:00:01Z,acme,,
      2024-01-31T12:00:02Z,,30.25,-97.75
      """;

  private final Replay.Ask ask = new Replay.Ask();
  @TempDir private Path folder;

  @Test
  void aKeyNeedsNoPlaceAndAnEmptyOneIsNone() throws Exception {
    Replay replay = read(ROWS, Grid.H3, "tenant", null);

    assertThat(replay.by(1))
        .isEqualTo(Map.of(OpaqueKey.idOf("acme".getBytes(UTF_8)), 2L, Cells.NONE, 1L));
    assertThat(replay.places).isEmpty();
    assertThat(replay.scope.keys().form()).isEqualTo(Scope.Keying.OPAQUE);
    assertThat(replay.notes()).contains("keys from Tenant");
  }

  @Test
  void positionsBesideAKeyOnlyDrawTheMap() throws Exception {
    Replay replay = read(ROWS, Grid.H3, "tenant", 7);

    assertThat(replay.counts()).isEqualTo(read(ROWS, Grid.H3, "tenant", null).counts());
    assertThat(replay.places).isEqualTo(Map.of(Geo.cellAt(30.25, -97.75, 7), 2L));
    assertThat(replay.notes()).contains("1 row was counted by key, but left off the map");
  }

  @Test
  void positionsAreKeyedOnTheChosenGrid() throws Exception {
    Replay replay = read(ROWS, Grid.GEOHASH, null, 5);

    assertThat(replay.by(1).keySet().stream().map(Cells::text)).containsExactly("9v6kp");
    assertThat(replay.scope.keys().grid()).isEqualTo("geohash");
  }

  @Test
  void aMissingKeyColumnIsNamed() {
    assertThatThrownBy(() -> read(ROWS, Grid.H3, "customer", null))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("no column \"customer\" for --key-field");
    assertThatThrownBy(
            () -> read("{\"time\":1706702400,\"tenant\":\"acme\"}", Grid.H3, "customer", null))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("No row has a key in customer");
  }

  private Replay read(String rows, Grid grid, String key, Integer resolution) throws Exception {
    ask.fields = new CellFields(null, null, null, resolution);
    ask.decoding =
        new DecodingConfig(new KeySpace(grid, key), ask.fields, null, List.of(), null, null);
    return ask.read(folder, List.of(Files.writeString(folder.resolve("rows.txt"), rows)));
  }
}
