package io.hexskew.key.format;

import static io.hexskew.testing.Encodings.avro;
import static io.hexskew.testing.Encodings.protobuf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.key.CellFields;
import io.hexskew.key.FieldReader;
import io.hexskew.key.KeySpace;
import io.hexskew.key.PlaceFields;
import io.hexskew.key.ValueSample;
import io.hexskew.model.InputException;
import io.hexskew.testing.Encodings;
import io.hexskew.testing.Registry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Values read by a schema from a file, or by none. */
class ValueDecoderTest {
  private static final Schema TRIP =
      Encodings.schema(
          """
          {'type':'record','name':'Trip','fields':[
            {'name':'note','type':['null','string']},
            {'name':'state','type':{'type':'enum','name':'State','symbols':['FREE','BUSY']}},
            {'name':'tags','type':{'type':'map','values':'long'}},
            {'name':'route','type':{'type':'array','items':'float'}},
            {'name':'fare','type':{'type':'bytes','logicalType':'decimal','precision':6,'scale':2}},
            {'name':'next','type':['null','Trip']}]}""");
  private static final byte[] A_TRIP =
      avro(
          TRIP,
          """
          {'note':null,'state':'BUSY','tags':{'a':1,'h3':609263458843623423},'route':[1.5,2.5],'fare':'\\u0004\\u00d2',
           'next':{'Trip':{'note':{'string':'3.5,4.5'},'state':'FREE','tags':{},'route':[],'fare':'','next':null}}}""");

  private static final String RIDE =
      """
      syntax = "proto3";
      package acme.rides;
      import "geo/spot.proto";
      import "confluent/meta.proto";
      import "google/protobuf/wrappers.proto";
      import "google/type/latlng.proto";
      message Ride {
        enum State { FREE = 0; BUSY = 1; }
        State state = 1 [(confluent.field_meta) = { doc: "x" }];
        geo.Spot pick_up = 2;
        oneof end { google.type.LatLng at = 3; string depot = 4; }
        repeated double route = 5;
        map<string, string> tags = 6;
        google.protobuf.DoubleValue fare = 7;
        optional double speed = 8;
        unknown.Thing thing = 9;
        repeated Ride legs = 10;
      }""";
  private static final byte[] A_RIDE =
      protobuf(
          2, protobuf(1, 30.25),
          3, protobuf(1, 1.5, 2, 2.5),
          5,
              ByteBuffer.allocate(16)
                  .order(ByteOrder.LITTLE_ENDIAN)
                  .putDouble(3.5)
                  .putDouble(4.5)
                  .array(),
          6, protobuf(1, "zone", 2, "north"),
          7, protobuf(1, 12.34),
          9, protobuf(1, "x"),
          10, protobuf(1, 0L),
          10, protobuf(1, 1L),
          99, "from a later version");

  @TempDir private Path folder;

  @Test
  void readsAvroByThePathsOfJson() throws IOException {
    assertThat(
            texts(
                trips(),
                A_TRIP,
                "note",
                "state",
                "tags.h3",
                "route.1",
                "fare",
                "next.note.1",
                "next.next.state"))
        .containsExactly("", "BUSY", "609263458843623423", "2.5", "12.34", "4.5", "");
    assertThat(texts(trips(), Registry.framed(9, A_TRIP), "state")).containsExactly("BUSY");
    assertThat(texts(trips(), "{\"state\":\"JSON\"}".getBytes(UTF_8), "state"))
        .containsExactly("JSON");
  }

  @Test
  void readsProtobufByThePathsOfJson() throws IOException {
    assertThat(
            texts(
                rides(),
                A_RIDE,
                "state",
                "pickUp.lat",
                "pickUp.lng",
                "at.longitude",
                "route.1",
                "tags.zone",
                "fare",
                "speed",
                "thing.x",
                "legs.1.state"))
        .containsExactly("FREE", "30.25", "0", "2.5", "4.5", "north", "12.34", "", "", "BUSY");
    assertThat(texts(rides(), Registry.framed(9, A_RIDE, 0), "pick_up.lat"))
        .containsExactly("30.25");
  }

  @Test
  void readsGtfsRealtimeWithNoFile() {
    byte[] vehicle = protobuf(2, protobuf(1, 60.25f, 2, 24.75f, 3, 90f), 8, protobuf(1, "bus-7"));
    assertThat(texts(SchemaText.load("gtfs-realtime"), vehicle, "position.latitude", "vehicle.id"))
        .containsExactly("60.25", "bus-7");
    assertThat(
            texts(
                SchemaText.load("gtfs-realtime#FeedEntity"),
                protobuf(1, "e", 4, vehicle),
                "vehicle.position.longitude"))
        .containsExactly("24.75");
  }

  @Test
  void readsAPostGisPointInJsonAndInAvro() throws IOException {
    byte[] point =
        ByteBuffer.allocate(25)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put((byte) 1)
            .putInt(0x20000001)
            .putInt(4326)
            .putDouble(-97.75)
            .putDouble(30.25)
            .array();
    for (String wkb :
        List.of(Base64.getEncoder().encodeToString(point), HexFormat.of().formatHex(point))) {
      byte[] change =
          ("{\"after\":{\"geom\":{\"wkb\":\"" + wkb + "\",\"srid\":4326}}}").getBytes(UTF_8);
      assertThat(texts(null, change, "after.geom.wkb.lat", "after.geom.wkb.lng"))
          .containsExactly("30.25", "-97.75");
    }
    SchemaText geometry =
        file(
            "g.avsc",
            "{\"type\":\"record\",\"name\":\"G\",\"fields\":[{\"name\":\"wkb\",\"type\":\"bytes\"}]}");
    byte[] value = ByteBuffer.allocate(26).put((byte) 50).put(point).array();
    assertThat(positions(geometry, value))
        .containsExactly(new PlaceFields.Pair("wkb.lat", "wkb.lng"));
    assertThat(texts(geometry, value, "wkb.lng")).containsExactly("-97.75");
  }

  @Test
  void listsTheFieldsInWhichToLookForPositions() throws IOException {
    assertThat(positions(rides(), A_RIDE))
        .containsExactly(
            new PlaceFields.Pair("pick_up.lat", "pick_up.lng"),
            new PlaceFields.Pair("at.latitude", "at.longitude"));
  }

  @Test
  void aDamagedValueIsUnreadAndNeverThrows() throws IOException {
    Random random = new Random(8);
    List<String> paths =
        List.of("state", "tags.h3", "route.1", "next.note.1", "legs.1.state", "fare");
    for (SchemaText schema : List.of(trips(), rides())) {
      ValueDecoder decoder = decoder(schema, paths);
      byte[] whole = schema.type().equals("AVRO") ? A_TRIP : A_RIDE;
      assertThat(decoder.read(ByteBuffer.wrap(whole, 0, whole.length - 1), new RecordHeaders()))
          .isNull();
      for (int i = 0; i < 10_000; i++) {
        byte[] damaged = Arrays.copyOf(whole, whole.length + random.nextInt(-3, 2));
        IntStream.range(0, 3)
            .forEach(each -> damaged[random.nextInt(damaged.length)] = (byte) random.nextInt());
        FieldReader fields = decoder.read(ByteBuffer.wrap(damaged), new RecordHeaders());
        assertThat(fields == null || fields.text(0) != null).isTrue();
      }
    }
  }

  @Test
  void refusesASchemaThatDoesNotParseByName() {
    assertThatThrownBy(() -> file("a.proto", "message {"))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("--value-schema", "a.proto", "Syntax error");
    assertThatThrownBy(() -> file("a.avsc", "{\"type\":\"ride\"}"))
        .isInstanceOf(InputException.class);
    assertThatThrownBy(() -> SchemaText.load("gtfs-realtime#Bus"))
        .hasMessageContaining("transit_realtime.FeedEntity");
    assertThatThrownBy(() -> SchemaText.load(folder + "/none.avsc"))
        .hasMessageContaining("missing");
  }

  private SchemaText trips() throws IOException {
    return file("trip.avsc", "\uFEFF" + TRIP);
  }

  private SchemaText rides() throws IOException {
    Files.createDirectories(folder.resolve("geo"));
    Files.createDirectories(folder.resolve("rides"));
    file(
        "geo/spot.proto",
        "syntax = \"proto3\";\r\npackage acme.geo;\r\nmessage Spot { double lat = 1; double lng = 2; }");
    return file("rides/ride.proto", RIDE);
  }

  private SchemaText file(String name, String text) throws IOException {
    return SchemaText.load(Files.writeString(folder.resolve(name), text).toString());
  }

  private static List<PlaceFields.Pair> positions(SchemaText schema, byte[] value) {
    ValueDecoder decoder = decoder(schema, List.of());
    assertThat(decoder.read(ByteBuffer.wrap(value), new RecordHeaders())).isNotNull();
    ValueSample sample = new ValueSample(List.of());
    decoder.sampleInto(sample);
    return PlaceFields.positions(sample);
  }

  private static List<String> texts(SchemaText schema, byte[] value, String... paths) {
    ByteBuffer fetched = ByteBuffer.allocate(value.length + 6).put(3, value).slice(3, value.length);
    FieldReader fields = decoder(schema, List.of(paths)).read(fetched, new RecordHeaders());
    return IntStream.range(0, paths.length).mapToObj(fields::text).toList();
  }

  private static ValueDecoder decoder(SchemaText schema, List<String> paths) {
    return new ValueDecoder(
        new DecodingConfig(
            KeySpace.H3, new CellFields(null, null, null, null), null, List.of(), schema, null),
        paths,
        new SchemaCache(Clock.systemUTC()));
  }
}
