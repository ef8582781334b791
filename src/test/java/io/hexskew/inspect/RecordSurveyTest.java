package io.hexskew.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.cli.text.InspectAdvice;
import io.hexskew.cli.text.InspectText;
import io.hexskew.inspect.Inspection.Explained;
import io.hexskew.key.CellFields;
import io.hexskew.key.KeyMask;
import io.hexskew.key.KeySpace;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.RegistryAccess;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Json;
import io.hexskew.model.Scope;
import io.hexskew.placement.PlacementSearch;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.testing.Encodings;
import io.hexskew.testing.KeyForms;
import io.hexskew.testing.Registry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordSurveyTest {
  private static final Instant NOW = Instant.parse("2024-01-31T12:00:00Z");
  private static final List<Long> CELLS =
      IntStream.range(0, 200).mapToObj(i -> Geo.cellAt(30 + i * 0.1, -97, 7)).toList();

  private static final DecodingConfig PLAIN =
      DecodingConfig.of(new CellFields(null, null, null, null));

  private final List<ConsumerRecord<byte[], byte[]>> added = new ArrayList<>();
  private RecordSurvey survey = new RecordSurvey("rides", 12, PLAIN, NOW);

  @ParameterizedTest
  @EnumSource(KnownPartitioner.class)
  void identifiesEachPartitioner(KnownPartitioner partitioner) {
    CELLS.forEach(cell -> produce(partitioner, KeyForms.HEX.spell(cell), cell));
    Inspection found = findings();
    assertThat(found.partitioners().get(0)).isEqualTo(new Explained(partitioner.label(), 1));
    assertThat(found.partitioners().get(1).share()).isLessThan(Scope.Keying.CONVINCING);
    assertThat(found.secondPartitioner()).isNull();
    assertThat(found.splitCells().count()).isZero();
    assertThat(found.values()).isNull();
  }

  @Test
  void tellsMixedClients() {
    for (long cell : CELLS) {
      Stream.of(KnownPartitioner.MURMUR2, KnownPartitioner.MURMUR2, KnownPartitioner.CRC32)
          .forEach(client -> produce(client, KeyForms.HEX.spell(cell), cell));
    }
    Inspection found = findings();
    assertThat(found.partitioners().get(0).name()).isEqualTo("murmur2");
    assertThat(found.secondPartitioner()).isEqualTo("crc32");
    assertThat(found.splitCells().sameKey())
        .isEqualTo(found.splitCells().count())
        .isBetween(170L, 199L);
  }

  @Test
  void doesNotTakeSaltForMixedClients() {
    long cell = CELLS.get(0);
    IntStream.range(0, 50)
        .forEach(
            salt ->
                produce(
                    KnownPartitioner.MURMUR2,
                    (Cells.hex(cell) + "#" + salt).getBytes(UTF_8),
                    cell));
    assertThat(findings().splitCells())
        .extracting(Inspection.Split::count, Inspection.Split::sameKey)
        .containsExactly(1L, 0L);
  }

  @Test
  void countsFormsResolutionsAndWhatItCannotRead() {
    add(0, 0, KeyForms.AVRO_LONG.spell(CELLS.get(0)), null);
    add(0, 0, KeyForms.DECIMAL.spell(Cells.parent(CELLS.get(0), 5)), null);
    add(0, 0, null, null);
    add(0, 0, "bus\033[2J".getBytes(UTF_8), null);
    add(0, 0, new byte[] {0, -1}, null);
    add(1, 0, new byte[] {0, -1}, null);
    Inspection.Keys keys = findings().keys();
    assertThat(keys.forms()).isEqualTo(Map.of("avro-long", 1L, "decimal", 1L));
    assertThat(keys.resolutions()).isEqualTo(Map.of(5, 1L, 7, 1L));
    assertThat(List.of(keys.distinct(), keys.cells(), keys.missing(), keys.unreadable()))
        .containsExactly(4L, 2L, 1L, 3L);
    assertThat(keys.unreadableExamples()).containsExactly("0x00ff", "bus\\u001b[2J");
  }

  @Test
  void measuresDisorderWithinPartitionsAndAStrayMakesNothingLate() {
    long start = NOW.minus(Duration.ofDays(2)).toEpochMilli();
    for (long seconds : new long[] {0, 50, 10, 86_400, 60, 70, 999_999}) {
      add(0, start + seconds * 1000, null, null);
    }
    add(1, start - 500_000, null, null);
    add(1, -1, null, null);
    Inspection.Timestamps times = findings().timestamps();
    assertThat(List.of(times.outOfOrder(), times.ahead(), times.missing()))
        .containsExactly(1L, 2L, 1L);
    assertThat(times.maxDisorder()).hasSeconds(40);
    assertThat(times.types()).isEqualTo(Map.of("CreateTime", 9L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'at':{'h3':'87489e346ffffff'},'lat':1,'lon':2} | at.h3 | | |",
        "{'VP':{'lat':60.1,'long':24.9}} | | VP.lat | VP.long | 7",
        "{'data':{'type':'Point','coordinates':[24.9,60.1]}} | | | | 7"
      })
  void findsTheFieldsWhereKeysAreNotCells(
      String value, String cell, String lat, String lng, Integer resolution) {
    IntStream.range(0, 3)
        .forEach(i -> add(0, 0, "bus-1".getBytes(UTF_8), value.replace('\'', '"').getBytes(UTF_8)));
    add(0, 0, "bus-1".getBytes(UTF_8), new byte[] {1, 2});
    Inspection.Values values = findings().values();
    assertThat(values.fields()).isEqualTo(new CellFields(cell, lat, lng, resolution));
    assertThat(values.readable()).isEqualTo(0.75);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "GEOHASH | 5 | @ | --grid geohash",
        "GEOHASH | 7 | @#3 | --grid geohash",
        "GEOHASH | 6 | {\"zone\":\"@\",\"fleet\":\"b12\"} | --grid geohash --key-field zone",
        "S2 | 12 | @ | --grid s2",
        "S2 | 13 | @ | --grid s2",
        "QUADKEY | 14 | @ | --grid quadkey"
      })
  void suggestsAnotherGrid(Grid grid, int resolution, String key, String flags) {
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      long cell =
          Geo.cellAt(grid, random.nextDouble(30, 30.5), random.nextDouble(-98, -97.5), resolution);
      add(0, 0, key.replace("@", Cells.text(cell)).getBytes(UTF_8), null);
    }
    assertThat(findings().keys().resolutions()).containsOnlyKeys(resolution);
    assertThat(text()).contains("look like cells of the").endsWith("--topic rides " + flags + "\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"user%04d", "%06d", "%d", "%08x", "v%d", "tenant-%d", "bus%03dx"})
  void takesNoIdsForAGrid(String format) {
    IntStream.range(0, 500)
        .forEach(i -> add(0, 0, format.formatted(i * 7 + 1000).getBytes(UTF_8), null));
    assertThat(text()).contains("500 distinct, not cells").endsWith("--topic rides\n");
  }

  @Test
  void namesTheBusiestKeyUnlessKeysAreMasked() {
    byte[] tenant = "tenant-7".getBytes(UTF_8);
    KeyMask mask = new KeyMask(new byte[16]);
    for (boolean masked : new boolean[] {false, true}) {
      survey =
          new RecordSurvey(
              "rides",
              12,
              new DecodingConfig(
                  KeySpace.H3, PLAIN.fields(), masked ? mask : null, List.of(), null, null),
              NOW);
      IntStream.range(0, 100)
          .forEach(i -> add(0, 0, i % 2 == 0 ? tenant : ("tenant-1" + i).getBytes(UTF_8), null));
      String name = masked ? mask.of(OpaqueKey.idOf(tenant)) : "tenant-7";
      assertThat(text()).contains('"' + name + "\" (50%)", "One key has 50%");
      assertThat(Json.write(findings()).contains("tenant")).isEqualTo(!masked);
    }
  }

  @Test
  void namesAFramingWhoseRegistryCannotBeAsked() {
    add(
        0,
        0,
        "tenant".getBytes(UTF_8),
        HexFormat.of().parseHex("0300" + "ab".repeat(16) + "0861636d65"));
    assertThat(text()).contains("AWS Glue", "--value-schema").doesNotContain("--schema-registry");
  }

  @Test
  void namesTheFieldsOfAKeyWithSeveralCells() {
    add(
        0,
        0,
        "Struct{from=%x,to=%x,n=1}".formatted(CELLS.get(0), CELLS.get(1)).getBytes(UTF_8),
        null);
    assertThat(text()).contains("name it with --key-field: from, to.");
  }

  @Test
  void tellsKeylessRecordsOnOnePartitionFromBatches() {
    IntStream.range(0, 50).forEach(i -> add(4, 0, new byte[0], null));
    assertThat(text()).contains("without a key are on one partition");
    IntStream.range(0, 50).forEach(i -> add(i % 12, 0, null, null));
    assertThat(text()).contains("the batches are too long");
  }

  @Test
  void saysWhereTimestampsAreSeconds() {
    add(0, NOW.getEpochSecond() - 60, null, null);
    assertThat(text())
        .contains("100% in seconds, from 2024-01-31T11:59:00Z", "Timestamps are seconds");
  }

  @Test
  void findsPositionsInBinaryValuesOrSaysWhatThatTakes() throws IOException {
    byte[] ping = Registry.framed(1, Encodings.avroPing("v1", 30.25, -97.75));
    add(0, 0, null, ping);
    assertThat(text()).contains("inspect again with --schema-registry");
    try (Registry registry =
        new Registry().put("/schemas/ids/1", "AVRO", Encodings.AVRO_PING.toString())) {
      survey =
          new RecordSurvey(
              "rides",
              12,
              new DecodingConfig(
                  KeySpace.H3,
                  PLAIN.fields(),
                  null,
                  List.of(),
                  null,
                  new RegistryAccess(registry.url(), Map.of())),
              NOW);
      add(0, 0, null, ping);
      assertThat(text()).contains("avro (100%)", "--lat-field at.lat --lng-field at.lng");
    }
    survey = new RecordSurvey("rides", 12, PLAIN, NOW);
    add(
        0,
        0,
        null,
        Encodings.protobuf(
            1, "e", 4, Encodings.protobuf(2, Encodings.protobuf(1, 60.1f, 2, 24.9f))));
    assertThat(text())
        .contains(
            "--value-schema 'gtfs-realtime#FeedEntity' --lat-field vehicle.position.latitude");
  }

  private Inspection findings() {
    long[] loads = new long[12];
    added.forEach(record -> loads[record.partition()]++);
    PlacementSearch search = new PlacementSearch(PLAIN, new SchemaCache(Clock.systemUTC()));
    return survey.findings(true, search.find(added, loads), loads);
  }

  private String text() {
    Inspection found = findings();
    return InspectText.of(found, InspectAdvice.on(found, List.of(), PLAIN, Duration.ofMinutes(1)));
  }

  private void produce(KnownPartitioner partitioner, byte[] key, long cell) {
    add(partitioner.partition(key, cell, 12), 0, key, null);
  }

  private void add(int partition, long time, byte[] key, byte[] value) {
    added.add(
        new ConsumerRecord<>(
            "rides",
            partition,
            0,
            time,
            TimestampType.CREATE_TIME,
            0,
            0,
            key,
            value,
            new RecordHeaders(),
            Optional.empty()));
    survey.add(added.get(added.size() - 1));
  }
}
