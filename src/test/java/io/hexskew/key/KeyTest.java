package io.hexskew.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import io.hexskew.testing.KeyForms;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyTest {
  private static final long CELL = 0x87489e346ffffffL;

  @Property(seed = "4", tries = 300)
  void everyFormGivesItsCellAndCanSpellAnother(
      @ForAll @DoubleRange(min = -90, max = 90) double lat,
      @ForAll @DoubleRange(min = -180, max = 180) double lng,
      @ForAll @IntRange(max = 15) int resolution) {
    long cell = Geo.cellAt(lat, lng, resolution);
    for (KeyForms form : KeyForms.values()) {
      byte[] bytes = form.spell(cell);
      assertThat(Key.cellOf(ByteBuffer.wrap(bytes))).as("%s", form).isEqualTo(cell);
      assertThat(Key.parse(bytes).cell()).isEqualTo(cell);
      assertThat(Key.parse(form.spell(CELL)).respell(cell)).as("%s", form).isEqualTo(bytes);
      assertThat(KeySpace.H3.respell(form.spell(CELL), cell)).as("%s", form).isEqualTo(bytes);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"8f489e346c0a1b5", "08F489E346C0A1B5"})
  void readsHexAsTheJdkDoesWhateverOneByteHolds(String key) {
    for (int at = 0; at < key.length(); at++) {
      for (int other = 0; other < 256; other++) {
        byte[] bytes = key.getBytes(UTF_8);
        bytes[at] = (byte) other;
        long spelled =
            HexFormat.isHexDigit(other)
                ? HexFormat.fromHexDigitsToLong(new String(bytes, UTF_8))
                : Cells.NONE;
        assertThat(KeyEncoding.TEXT.read(Grid.H3, ByteBuffer.wrap(bytes), 0, bytes.length))
            .as("byte %d is %d", at, other)
            .isEqualTo(Cells.isValid(spelled) ? spelled : Cells.NONE);
      }
    }
    assertThat(Key.cellOf(ByteBuffer.wrap(key.getBytes(UTF_8)))).isEqualTo(0x8f489e346c0a1b5L);
  }

  @Test
  void namesEachForm() {
    for (KeyForms form : KeyForms.values()) {
      assertThat(Key.parse(form.spell(CELL)).form()).isEqualTo(form.label());
    }
  }

  @Test
  void readsTheMiddleOfABufferAndLeavesItAlone() {
    for (KeyForms form : KeyForms.values()) {
      byte[] key = form.spell(CELL);
      ByteBuffer fetched =
          ByteBuffer.allocate(key.length + 10).put(3, key).position(3).limit(3 + key.length);
      assertThat(Key.cellOf(fetched.order(ByteOrder.LITTLE_ENDIAN))).as("%s", form).isEqualTo(CELL);
      assertThat(fetched.position()).isEqualTo(3);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "87489e346ffffff#vehicle-17,vehicle-17",
    "87489e346ffffff:a:b,a:b",
    "7:87489e346ffffff|3,3",
    "'\"87489e346ffffff#3\"',3",
    "87489e346ffffff,",
    "87489e346ffffff#,",
    "7:87489e346ffffff,",
    "0x087489e346ffffff,"
  })
  void tellsTheSuffix(String key, String suffix) {
    assertThat(Key.parse(key.getBytes(UTF_8)).suffix())
        .isEqualTo(suffix == null ? null : suffix.getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "\"",
        "\"\"",
        "#",
        "null",
        "2228",
        "vehicle-17",
        "12345678",
        "356938035643809",
        "867530912345678",
        "600000000000000000",
        "87489e346fffff",
        "87489e346fffff0",
        "87489e347ffffff",
        "87f89e346ffffff",
        "81087ffffffffff",
        "117489e346ffffff",
        "87489e346ffffffx",
        "550e8400-e29b-41d4-a716-446655440000",
        "\0\0\0\0\1",
        "\0\0\0\0\1\u001e87489e346"
      })
  void takesNothingElseForACell(String key) {
    assertThat(Key.parse(key.getBytes(UTF_8))).isNull();
    assertThat(Key.cellOf(ByteBuffer.wrap(key.getBytes(UTF_8)))).isEqualTo(Cells.NONE);
  }

  @Test
  void takesNoSmallNumberForACellInEitherByteOrder() {
    for (long id = 0; id < 300_000; id++) {
      assertThat(Key.parse(ByteBuffer.allocate(8).putLong(id).array())).isNull();
      assertThat(Key.parse(ByteBuffer.allocate(8).putLong(Long.reverseBytes(id)).array())).isNull();
    }
  }

  @Test
  void agreesWithItselfAndNeverThrowsOnDamagedKeys() {
    assertThat(Key.parse(null)).isNull();
    assertThat(Key.cellOf(null)).isEqualTo(Cells.NONE);
    Random random = new Random(4);
    List<KeyForms> forms = List.of(KeyForms.values());
    for (int i = 0; i < 100_000; i++) {
      byte[] whole = forms.get(i % forms.size()).spell(CELL);
      whole[random.nextInt(whole.length)] = (byte) random.nextInt();
      byte[] bytes = random.nextBoolean() ? whole : Arrays.copyOf(whole, random.nextInt(30));
      Key key = Key.parse(bytes);
      assertThat(Key.cellOf(ByteBuffer.wrap(bytes)))
          .isEqualTo(key == null ? Cells.NONE : key.cell());
      if (key != null) {
        assertThat(Key.parse(key.respell(CELL)).cell()).isEqualTo(CELL);
        assertThat(KeySpace.H3.respell(bytes, CELL)).isEqualTo(key.respell(CELL));
      }
    }
  }
}
