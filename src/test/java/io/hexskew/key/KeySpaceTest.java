package io.hexskew.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import io.hexskew.key.format.KeyDecoder;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import io.hexskew.routing.internal.KnownPartitioner;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class KeySpaceTest {
  private static final String HEADER = "\0\0\0\0\7";
  private static final long FROM = Geo.cellAt(30.25, -97.75, 7);
  private static final long TO = Geo.cellAt(48.86, 2.36, 7);

  static Stream<Arguments> forms() {
    Stream.Builder<Arguments> forms = Stream.builder();
    for (Grid grid : Grid.values()) {
      forms.add(arguments(grid, "salted", text("@#3")));
      forms.add(arguments(grid, "prefixed", text("7:@")));
      forms.add(arguments(grid, "json-object", text("{ 'zone' : '@', 'who': 'a\\'l' }")));
      forms.add(
          arguments(
              grid,
              "json-object",
              text("{'schema':{'type':'struct','fields':[{'field':'b'}]},'payload':{'b':'@'}}")));
      forms.add(arguments(grid, "connect-struct", text("Struct{at=Struct{zone=@},who=al}")));
      forms.add(arguments(grid, "json-schema", text(HEADER + "'@'")));
      forms.add(arguments(grid, "json-schema", text(HEADER + "{'zone':'@'}")));
      forms.add(arguments(grid, "avro-string", spelled(cell -> avro(Cells.text(cell)))));
      forms.add(
          arguments(grid, "avro-optional-string", spelled(cell -> avro(1L, Cells.text(cell)))));
      forms.add(arguments(grid, "protobuf", spelled(cell -> protobuf(Cells.text(cell)))));
    }
    for (Grid grid : List.of(Grid.H3, Grid.S2)) {
      forms.add(
          arguments(
              grid,
              "decimal",
              spelled(cell -> Long.toUnsignedString(grid.number(cell)).getBytes(UTF_8))));
      forms.add(
          arguments(
              grid,
              "long-be",
              spelled(cell -> ByteBuffer.allocate(8).putLong(grid.number(cell)).array())));
      forms.add(
          arguments(grid, "avro-optional-long", spelled(cell -> avro(1L, grid.number(cell)))));
      forms.add(arguments(grid, "protobuf", spelled(cell -> protobuf(grid.number(cell)))));
    }
    forms.add(arguments(Grid.H3, "record", spelled(cell -> avro("fleet", Cells.text(cell), 7L))));
    forms.add(arguments(Grid.H3, "record", spelled(cell -> protobuf("fleet", cell, 7L))));
    return forms.build();
  }

  @ParameterizedTest
  @MethodSource("forms")
  void findsAndRespellsTheCell(Grid grid, String form, LongFunction<byte[]> spell) {
    KeySpace space = new KeySpace(grid, null);
    long cell = Geo.cellAt(grid, 30.25, -97.75, 8);
    long coarser = Geo.cellAt(grid, 48.86, 2.36, 5);
    assertThat(space.idOf(spell.apply(cell))).isEqualTo(cell);
    Key key = space.parse(spell.apply(cell));
    assertThat(key.form()).isEqualTo(form);
    assertThat(key.respell(coarser)).isEqualTo(spell.apply(coarser));
    assertThat(space.respell(spell.apply(cell), coarser)).isEqualTo(spell.apply(coarser));
    Random random = new Random(3);
    for (int i = 0; i < 500; i++) {
      byte[] damaged = spell.apply(cell);
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      damaged = Arrays.copyOf(damaged, 1 + random.nextInt(damaged.length));
      long id = space.idOf(damaged);
      assertThat(id == OpaqueKey.idOf(damaged) || grid.holds(id)).isTrue();
    }
  }

  @Test
  void aKeyWithSeveralCellsIsOpaqueUntilAFieldSettlesIt() {
    byte[] json =
        text("{'payload':{'from':{'h3':'" + Cells.text(FROM) + "'},'to':{'h3':'@'}}}").apply(TO);
    byte[] avro = avro(Cells.text(FROM), TO);
    assertThat(KeySpace.H3.idOf(json)).isEqualTo(OpaqueKey.idOf(json));
    assertThat(KeySpace.H3.idOf(avro)).isEqualTo(OpaqueKey.idOf(avro));
    assertThat(new KeySpace(Grid.H3, "from.h3").idOf(json)).isEqualTo(FROM);
    assertThat(new KeySpace(Grid.H3, "payload.to.h3").idOf(json)).isEqualTo(TO);
    assertThat(new KeySpace(Grid.H3, "2").idOf(avro)).isEqualTo(TO);
  }

  @Test
  void findsNoCellInIds() {
    Random random = new Random(5);
    for (int i = 0; i < 20_000; i++) {
      byte[] key =
          avro(new UUID(random.nextLong(), random.nextLong()).toString(), random.nextLong());
      assertThat(KeySpace.H3.idOf(key)).isNegative();
    }
    assertThat(KeySpace.H3.idOf(new byte[0])).isEqualTo(Cells.NONE);
  }

  @ParameterizedTest
  @EnumSource
  void anOpaqueKeyIsPlacedWithoutItsText(KnownPartitioner partitioner) {
    for (int length = 1; length < 300; length++) {
      byte[] bytes = "t".repeat(length).getBytes(UTF_8);
      CountedKey key = KeyDecoder.plain(bytes).compact();
      assertThat(partitioner.partition(key.id(), key.fnv1a(), 17))
          .isEqualTo(partitioner.partition(bytes, Cells.NONE, 17));
    }
  }

  @Test
  void findsACellInAvroThatHasItsSchemaIdInAHeader() {
    long cell = 0x87489e346ffffffL;
    for (byte[] framed :
        List.of(
            avro(cell),
            avro(Long.toHexString(cell)),
            avro(Long.toString(cell)),
            avro("a tenant with a long name", cell),
            avro(70_000L, Long.toHexString(cell)))) {
      byte[] bare = Arrays.copyOfRange(framed, 5, framed.length);
      assertThat(KeySpace.H3.idOf(bare)).as(HexFormat.of().formatHex(bare)).isEqualTo(cell);
    }
  }

  private static LongFunction<byte[]> spelled(LongFunction<byte[]> spell) {
    return spell;
  }

  /**
   * @ stands for the cell and a single quote for a double one.
   */
  private static LongFunction<byte[]> text(String key) {
    return cell -> key.replace("@", Cells.text(cell)).replace('\'', '"').getBytes(ISO_8859_1);
  }

  private static byte[] avro(Object... fields) {
    ByteArrayOutputStream key = new ByteArrayOutputStream();
    key.writeBytes(HEADER.getBytes(UTF_8));
    Encoder encoder = EncoderFactory.get().directBinaryEncoder(key, null);
    try {
      for (Object field : fields) {
        if (field instanceof Long number) {
          encoder.writeLong(number);
        } else {
          encoder.writeString((String) field);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return key.toByteArray();
  }

  private static byte[] protobuf(Object... fields) {
    UnknownFieldSet.Builder message = UnknownFieldSet.newBuilder();
    for (int i = 0; i < fields.length; i++) {
      Field.Builder field =
          fields[i] instanceof Long number
              ? Field.newBuilder().addVarint(number)
              : Field.newBuilder().addLengthDelimited(ByteString.copyFromUtf8((String) fields[i]));
      message.addField(i + 1, field.build());
    }
    return ByteString.copyFromUtf8(HEADER + "\0")
        .concat(message.build().toByteString())
        .toByteArray();
  }
}
