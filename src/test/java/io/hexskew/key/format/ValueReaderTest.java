package io.hexskew.key.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.key.CellFields;
import io.hexskew.key.JsonPaths;
import io.hexskew.key.Location;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.InputException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.List;
import java.util.Random;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueReaderTest {
  private static final long CELL = Geo.cellAt(30.25, -97.75, 7);
  private static final String POSITION = "\"lat\":30.25,\"lng\":-97.75";

  private final Placed flat = new Placed(new CellFields(null, "lat", "lng", 7));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'lat':30.25,'lng':-97.75}",
        "'{\\'lat\\':30.25,\\'lng\\':262.25}'",
        " {'x':{'lat':1,'lng':[2,{}]},'lng':-9775e-2,'lat':30.25,'y':'lat'}\n",
        "{'lat':'30.25','lng':'-97,75'}",
        "{'lat':'30.25° N','lng':'97.75 W'}",
        "{'lat':30.25,'lng':-97.75,'speed':NaN}",
        "\uFEFF{'lat':30.25,'lng':-97.75}",
        "\0\0\0\0\7\uFEFF{'lat':30.25,'lng':-97.75}",
        "\0\0\0\0\7{'lat':30.25,'lng':-97.75}"
      })
  void readsAPosition(String value) {
    assertThat(flat.cellOf(json(value))).isEqualTo(CELL);
    assertThat(flat.finest()).isEqualTo(Geo.cellAt(30.25, -97.75, 12));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "7",
        "[]",
        "[",
        "{}",
        "not json",
        "\0\0\0\0\0\0\0\0",
        "{'lat':30.25}",
        "{'lat':null,'lng':-97.75}",
        "{'lat':true,'lng':-97.75}",
        "{'lat':'','lng':-97.75}",
        "{'lat':'NaN','lng':-97.75}",
        "{'lat':'-30.25 S','lng':-97.75}",
        "{'lat':[30.25],'lng':-97.75}",
        "{'lat':91,'lng':-97.75}",
        "{'lat':30.25,'lng':1e999}",
        "{'lat':30.25,'lng':-97.75",
        "{'lat':30.25,'lng':-97.75,'x':[1,}",
        "{'lat':30.25,'lng':-97.75}}",
        "{'lat':30.25,'lng':-97.75} {}"
      })
  void anUnreadableValueHasNoCellAndInheritsNone(String value) {
    assertThat(flat.cellOf(json("{" + POSITION + "}"))).isEqualTo(CELL);
    assertThat(flat.cellOf(json(value))).isEqualTo(Cells.NONE);
    assertThat(flat.finest()).isEqualTo(Cells.NONE);
  }

  @Test
  void readsUpToTheLimitsAndNoFurther() {
    assertThat(flat.cellOf(null)).isEqualTo(Cells.NONE);
    assertThat(flat.cellOf(nested(JsonPaths.MAX_DEPTH - 1))).isEqualTo(CELL);
    assertThat(flat.cellOf(nested(JsonPaths.MAX_DEPTH))).isEqualTo(Cells.NONE);
    String value = "{" + POSITION + "}";
    String largest = value + " ".repeat(JsonPaths.MAX_BYTES - value.length());
    assertThat(flat.cellOf(json(largest))).isEqualTo(CELL);
    assertThat(flat.cellOf(json(largest + " "))).isEqualTo(Cells.NONE);
  }

  @Test
  void neverThrowsOnADamagedValue() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      byte[] value = ("{\"a\":[1,\"é\"]," + POSITION + "}").getBytes(UTF_8);
      value[random.nextInt(value.length)] = (byte) random.nextInt();
      value[random.nextInt(value.length)] = (byte) random.nextInt(64);
      long cell = flat.cellOf(ByteBuffer.wrap(value));
      assertThat(cell == Cells.NONE || Cells.isValid(cell)).isTrue();
    }
  }

  @Test
  void readsASliceOfAnyBufferAndLeavesItAlone() {
    byte[] bytes = ("xxx{" + POSITION + "}yy").getBytes(UTF_8);
    for (ByteBuffer whole :
        List.of(ByteBuffer.wrap(bytes), ByteBuffer.wrap(bytes).asReadOnlyBuffer())) {
      ByteBuffer slice = whole.slice(1, bytes.length - 3).position(2);
      assertThat(flat.cellOf(slice)).isEqualTo(CELL);
      assertThat(slice.position()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'type':'Point','coordinates':[-97.75,30.25,150]}",
        "{'type':'Feature','geometry':{'type':'Point','coordinates':[-97.75,30.25]}}",
        "{'specversion':'1.0','data':{'type':'Point','coordinates':[-97.75,30.25]}}",
        "{'specversion':'1.0','data':{'geometry':{'coordinates':[-97.75,30.25]}}}"
      })
  void findsAGeoJsonPointByItself(String value) {
    Placed cells = new Placed(new CellFields(null, null, null, 7));
    assertThat(cells.cellOf(json(value))).isEqualTo(CELL);
    assertThat(cells.cellOf(json("{'type':'LineString','coordinates':[[1,2],[3,4]]}")))
        .isEqualTo(Cells.NONE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'a':{'b':[0,{'at':[-97.75,30.25]}]}}",
        "{'a.b':{'1':{'at':[-97.75,30.25]}}}",
        "{'a.b.1.at.1':30.25,'a.b.1.at.0':-97.75}"
      })
  void followsDottedPaths(String value) {
    Placed cells = new Placed(new CellFields(null, "a.b.1.at.1", "a.b.1.at.0", 7));
    assertThat(cells.cellOf(json(value))).isEqualTo(CELL);
  }

  @Test
  void readsACellAsTextOrAsANumberPastTwoToThe53() {
    Placed cells = new Placed(new CellFields("h3", null, null, null));
    assertThat(cells.cellOf(json("{'h3':'" + Cells.hex(CELL) + "'}"))).isEqualTo(CELL);
    assertThat(cells.cellOf(json("{'h3':" + CELL + "}"))).isEqualTo(CELL);
    assertThat(cells.finest()).isEqualTo(Cells.NONE);
    assertThat(cells.cellOf(json("{'h3':2228}"))).isEqualTo(Cells.NONE);
    assertThat(cells.cellOf(json("{'h3':" + CELL + ","))).isEqualTo(Cells.NONE);
  }

  @Test
  void aFinerCellCountsAsItsAncestor() {
    Placed cells = new Placed(new CellFields("h3", null, null, 6));
    assertThat(cells.cellOf(json("{'h3':" + CELL + "}"))).isEqualTo(Cells.parent(CELL, 6));
    assertThat(cells.finest()).isEqualTo(CELL);
  }

  @ParameterizedTest
  @CsvSource({
    ",,,16,from 0 to 15",
    ",,,-1,from 0 to 15",
    "h3,a,b,7,not both",
    ",a,,7,Add --lng-field",
    ",,b,7,Add --lat-field",
    ",a,a,7,both name a",
    ",a,b,,Add --resolution",
    "'',,,7,cannot be empty"
  })
  void refusesWhatMakesNoSense(
      String cell, String lat, String lng, Integer resolution, String why) {
    assertThatThrownBy(() -> new Placed(new CellFields(cell, lat, lng, resolution)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(why);
  }

  private static ByteBuffer nested(int depth) {
    return json("{" + POSITION + ",'x':" + "[".repeat(depth) + "]".repeat(depth) + "}");
  }

  private static ByteBuffer json(String singleQuoted) {
    return ByteBuffer.wrap(singleQuoted.replace('\'', '"').getBytes(UTF_8));
  }

  /** The cells of values. */
  private static final class Placed {
    private final CellFields fields;
    private final ValueReader reader;
    private Location location;

    Placed(CellFields fields) {
      this.fields = fields;
      reader = new ValueReader(DecodingConfig.of(fields), new SchemaCache(Clock.systemUTC()));
    }

    long cellOf(ByteBuffer value) {
      location = reader.read(value, new RecordHeaders());
      return location.counted(Grid.H3, fields.resolution());
    }

    long finest() {
      return location.finest(
          fields.resolution() == null ? CELL : Cells.parent(CELL, fields.resolution()));
    }
  }
}
