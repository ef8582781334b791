package io.hexskew.fileimport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.count.PartialCounts;
import io.hexskew.key.CellFields;
import io.hexskew.key.KeyMask;
import io.hexskew.key.KeySpace;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Scope;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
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
  private KeyMask mask;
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

  @Test
  void aDumpsKeyMayBeAnObjectOrStandInAWrapper() throws Exception {
    assertThat(read(input("console-export.json"), Grid.H3, null, null).by(1))
        .containsEntry(id("shop-1"), 300L);
    Replay objects = read(input("object-key.jsonl"), Grid.H3, null, null);
    assertThat(objects.by(1)).containsEntry(id("{\"id\":1}"), objects.events() / 2);
  }

  @Test
  void keyFieldPicksTheKeyOfADumpOrIsRefused() throws Exception {
    String objects = input("object-key.jsonl");
    for (String field : List.of("id", "key.id")) {
      Replay replay = read(objects, Grid.H3, field, null);
      assertThat(replay.by(1)).containsEntry(id("1"), replay.events() / 2);
      assertThat(replay.notes()).contains("keys from key.id", "dump's own partitions");
    }
    assertThat(read(input("console-export.json"), Grid.H3, "value.payload.n", null).by(1))
        .containsEntry(id("7"), 6L);
    assertThatThrownBy(() -> read(objects, Grid.H3, "tenant", null))
        .hasMessageContainingAll("no column \"tenant\" for --key-field", "key.id");
  }

  @Test
  void keyFieldStillPicksOneCellOfADumpsKey() throws Exception {
    String cells = "{'from':'87489e346ffffff','to':'87489e342ffffff'}".replace('\'', '"');
    for (String key : List.of(cells, Json.write(cells))) {
      String dump = "{\"partition\":0,\"offset\":0,\"ts\":1706702400,\"key\":" + key + "}";
      Replay replay = read(dump, Grid.H3, "to", null);
      assertThat(replay.by(1)).containsOnlyKeys(0x87489e342ffffffL);
      assertThat(replay.scope.keys().form()).isEqualTo("json-object");
    }
  }

  @Test
  void noRowIsQuotedWhereKeysAreMasked() throws Exception {
    String rows = ROWS + "2024-01-31T12:00:03Z,ada@example.com,1,2,3\nada@example.com,,1,2\n";
    assertThat(read(rows, Grid.H3, "tenant", null).notes()).contains("ada@");
    mask = new KeyMask(new byte[16]);
    assertThat(read(rows, Grid.H3, "tenant", null).notes())
        .contains("line 5", "line 6")
        .doesNotContain("ada@");
    assertThatThrownBy(() -> read("time,tenant\nada@example.com,x\n", Grid.H3, "tenant", null))
        .hasMessageContaining("Found no times")
        .hasMessageNotContaining("ada@");
  }

  @Test
  void anAvroContainerFileIsNamed() throws Exception {
    Path file = folder.resolve("rows.avro");
    try (DataFileWriter<String> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.create(Schema.create(Schema.Type.STRING), file.toFile()).append("row");
    }
    assertThatThrownBy(() -> ask.read(folder, List.of(file)))
        .hasMessageContainingAll("an Avro container file", "read_avro(");
  }

  @Test
  void countsThatFormat1StagedAreStillRead() throws Exception {
    Scope scope = read(ROWS, Grid.H3, "tenant", null).scope;
    long cell = 0x87489e346ffffffL;
    ByteBuffer staged = ByteBuffer.allocate(72);
    for (int partition = 0; partition < 2; partition++) {
      staged.putLong(scope.from().toEpochMilli()).putInt(PartialCounts.bucketOf(cell)).putInt(1);
      staged.putLong(cell).putInt(partition).putLong(5 + partition);
    }
    Replay replay = new Replay(scope, Files.write(folder.resolve(".counts"), staged.array()));
    replay.play(36, Integer.MAX_VALUE);
    assertThat(replay.by(2)).isEqualTo(Map.of(1L, 6L));
  }

  private static long id(String key) {
    return OpaqueKey.idOf(key.getBytes(UTF_8));
  }

  private static String input(String name) throws IOException {
    return Files.readString(Path.of("src/test/resources/inputs", name));
  }

  private Replay read(String rows, Grid grid, String key, Integer resolution) throws Exception {
    ask.fields = new CellFields(null, null, null, resolution);
    ask.decoding =
        new DecodingConfig(new KeySpace(grid, key), ask.fields, mask, List.of(), null, null);
    return ask.read(folder, List.of(Files.writeString(folder.resolve("rows.txt"), rows)));
  }
}
