package io.hexskew.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.key.format.SchemaText;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Placing;
import io.hexskew.model.Placing.Kind;
import io.hexskew.model.SplitBy;
import io.hexskew.placement.PlacementSearch.Result;
import io.hexskew.placement.PlacementSearch.Top;
import io.hexskew.routing.internal.KnownPartitioner;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementSearchTest {
  private static final int RECORDS = 6000;
  private final Random random = new Random(1);

  private static int murmur2(String key, int partitions) {
    return KnownPartitioner.MURMUR2.partition(key.getBytes(UTF_8), Cells.NONE, partitions);
  }

  private String uuid() {
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }

  private String tenant() {
    return random.nextDouble() < 0.6 ? "acme" : "tenant-" + random.nextInt(300);
  }

  /** Keyed by tenant under murmur2, on 12 partitions. */
  private MadeTopic hotTenant(IntFunction<String> value) {
    MadeTopic topic = new MadeTopic(12);
    for (int i = 0; i < RECORDS; i++) {
      String key = tenant();
      topic.add(murmur2(key, 12), key, value.apply(i));
    }
    return topic;
  }

  @Test
  void anEntitysIdSplitsAHotKey_notATimeAnAmountOrTheRecordsOwnId() {
    Result found =
        hotTenant(
                i ->
                    "{\"event_id\":\"%s\",\"ts\":%s,\"at\":\"%s\",\"amount\":%s,\"price\":%s,\"order_id\":%s}"
                        .formatted(
                            uuid(),
                            1_700_000_000 + i / 4,
                            Instant.ofEpochSecond(1_700_000_000 + i / 4),
                            random.nextInt(300),
                            random.nextInt(300) / 8.0,
                            i / 6))
            .search();

    SplitBy split = requireNonNull(found.placing().splitBy());
    assertThat(split.field()).isEqualTo("order_id");
    assertThat(split.entity()).isEqualTo("order");
    assertThat(split.ratio()).isBetween(1.0, 1.2);
    assertThat(found.placing().placedBy()).isNull();
    assertThat(found.placing().splitFor(murmur2("acme", 12))).isEqualTo(split);
    Top top = requireNonNull(found.top());
    assertThat(top.key()).isEqualTo("acme");
    assertThat(top.share()).isCloseTo(0.6, within(0.04));
    assertThat(top.shareOfPartition()).isGreaterThan(0.9);
  }

  @Test
  void nothingIsNamedWhereEveryFieldWouldGiveUpOrderOrLeaveTheSkew() {
    MadeTopic topic =
        hotTenant(
            i ->
                "{\"event_id\":\"%s\",\"ts\":%s,\"amount\":%s,\"status\":\"s%s\",\"user_id\":%s}"
                    .formatted(
                        uuid(),
                        1_700_000_000 + i / 4,
                        random.nextInt(300),
                        random.nextInt(4),
                        random.nextInt(3) == 0 ? 7 : random.nextInt(200)));

    assertThat(topic.search().placing().splitBy()).isNull();
  }

  @Test
  void aFieldMustAlsoWorkOnTheRecordsThatTheChoiceDidNotSee() {
    // The tail of the hot partition starts some 320 records before the end.
    MadeTopic topic = hotTenant(i -> "{\"order_id\":%s}".formatted(i < RECORDS - 160 ? i / 4 : 0));

    assertThat(topic.search().placing().splitBy()).isNull();
  }

  @Test
  void aSampleOfTheHotPartitionAloneIsEnough() {
    MadeTopic topic = hotTenant(i -> "{\"order_id\":%s}".formatted(i / 6));
    int hot = murmur2("acme", 12);

    Result found =
        MadeTopic.searcher(MadeTopic.NO_OPTIONS)
            .find(
                topic.tail(400).stream().filter(r -> r.partition() == hot).toList(), topic.loads());

    assertThat(requireNonNull(found.placing().splitBy()).field()).isEqualTo("order_id");
  }

  @Test
  void aHeaderCanSplitAKey() {
    MadeTopic topic = new MadeTopic(12);
    for (int i = 0; i < RECORDS; i++) {
      String key = tenant();
      topic.add(
          murmur2(key, 12),
          key.getBytes(UTF_8),
          new byte[] {(byte) 0xFF},
          Map.of("session", "s" + i / 8, "traceparent", uuid()));
    }

    assertThat(requireNonNull(topic.search().placing().splitBy()).header()).isEqualTo("session");
  }

  @ParameterizedTest
  @ValueSource(strings = {"avsc", "proto"})
  void fieldsOfAvroAndProtobufPlaceAndSplit(String format, @TempDir Path dir) throws IOException {
    boolean avro = format.equals("avsc");
    Path schema = dir.resolve("order." + format);
    Files.writeString(
        schema,
        avro
            ? "{\"type\":\"record\",\"name\":\"O\",\"fields\":[{\"name\":\"tenant\",\"type\":\"string\"},{\"name\":\"order_id\",\"type\":\"string\"}]}"
            : "syntax = \"proto3\"; message O { string tenant = 1; string order_id = 2; }");
    MadeTopic topic = new MadeTopic(12);
    for (int i = 0; i < RECORDS; i++) {
      String[] fields = {tenant(), "o" + i / 6};
      ByteArrayOutputStream value = new ByteArrayOutputStream();
      for (int field = 0; field < 2; field++) {
        int length = fields[field].length();
        value.writeBytes(
            avro
                ? new byte[] {(byte) (2 * length)}
                : new byte[] {(byte) (8 * field + 10), (byte) length});
        value.writeBytes(fields[field].getBytes(UTF_8));
      }
      topic.add(murmur2(fields[0], 12), uuid().getBytes(UTF_8), value.toByteArray(), Map.of());
    }

    Placing found =
        topic.search(MadeTopic.NO_OPTIONS.with(SchemaText.load(schema.toString()))).placing();

    assertThat(found.placedBy()).isEqualTo(PlacedBy.ofField("tenant"));
    assertThat(requireNonNull(found.splitBy()).field()).isEqualTo("order_id");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "{\"db\":\"%s\",\"id\":%s}; db",
        "Struct{db=%s,id=%s}; db",
        "%s:%s; key[0]",
      })
  void aFieldOfTheKeyCanPlaceTheRecords(String form, String field) {
    MadeTopic topic = new MadeTopic(20);
    for (int i = 0; i < RECORDS; i++) {
      int database = Math.max(0, random.nextInt(5) - 2);
      topic.add(3 + 5 * database, form.formatted("db" + database, i), "");
    }

    Result found = topic.search();

    assertThat(found.placing().placedBy()).isEqualTo(PlacedBy.ofField(field));
    assertThat(requireNonNull(found.top()).key()).isEqualTo("db0");
  }

  @Test
  void aCoarserCellOfTheKeyCanPlaceTheRecords() {
    MadeTopic topic = new MadeTopic(12);
    for (int i = 0; i < RECORDS; i++) {
      long cell = Geo.cellAt(30 + random.nextDouble(), -98 + random.nextDouble(), 9);
      topic.add(murmur2(Cells.text(Cells.parent(cell, 5)), 12), Cells.text(cell), "");
    }

    assertThat(topic.search().placing().placedBy()).isEqualTo(PlacedBy.ofCell("h3", 5));
  }

  @Test
  void thePositionInAKeysCellIsFound_andNotAnother() {
    MadeTopic topic = new MadeTopic(12);
    for (int i = 0; i < RECORDS; i++) {
      double lat = 30 + random.nextDouble();
      double lng = -98 + random.nextDouble();
      String key = Cells.text(Geo.cellAt(lat, lng, 6));
      topic.add(
          murmur2(key, 12),
          key,
          "{\"lat\":31.5,\"lng\":-97.5,\"from_lat\":%s,\"from_lng\":%s}".formatted(lat, lng));
    }

    assertThat(topic.search().placing().position())
        .isEqualTo(new Placing.Position(null, "from_lat", "from_lng"));
  }

  @ParameterizedTest
  @CsvSource({"8, 12", "6, 24", "2, 3"})
  void aHashOnAnEarlierCountIsStale(int earlier, int partitions) {
    MadeTopic topic = new MadeTopic(partitions);
    for (int i = 0; i < RECORDS; i++) {
      String key = "user-" + random.nextInt(500);
      topic.add(murmur2(key, earlier), key, "{}");
    }

    assertThat(topic.search().placing().stalePartitions()).isEqualTo(earlier);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keysStillPlaceRecordsWhereClientsAreMixedOrPartitionsWereJustAdded(boolean mixed) {
    MadeTopic topic = new MadeTopic(12);
    for (int i = 0; i < 2000; i++) {
      byte[] key = ("user-" + random.nextInt(100)).getBytes(UTF_8);
      KnownPartitioner client =
          mixed && i % 2 == 0 ? KnownPartitioner.CRC32 : KnownPartitioner.MURMUR2;
      topic.add(client.partition(key, Cells.NONE, mixed || i > 1000 ? 12 : 8), key, key, Map.of());
    }

    Result found = topic.search();

    assertThat(found.placing().kind()).isEqualTo(Kind.KEY);
    assertThat(found.placing().stalePartitions()).isNull();
    assertThat(found.secondPartitioner() != null).isEqualTo(mixed);
  }

  @Test
  void fewKeysThatMissTheLastPartitionsAreNotStale() {
    MadeTopic topic = new MadeTopic(12);
    for (int i = 0; i < RECORDS; i++) {
      topic.add(i % 3, "k" + i % 3, "{}");
    }

    assertThat(topic.search().placing().kind()).isEqualTo(Kind.KEY);
    assertThat(topic.search().placing().stalePartitions()).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 80, 950, 4000})
  void whatChangesWithTimeDoesNotPlaceStickyBatches(int batch) {
    MadeTopic topic = new MadeTopic(12);
    for (int i = 0, partition = 0; i < 48_000; i++) {
      partition = i % batch == 0 ? random.nextInt(12) : partition;
      topic.add(
          partition,
          null,
          "{\"second\":"
              + topic.now() / 1000
              + ",\"hour\":"
              + i / 24_000
              + ",\"batch\":"
              + i / batch
              + "}");
    }

    assertThat(topic.search().placing()).isEqualTo(Placing.of(Kind.NO_KEYS));
  }

  @Test
  void theRoutingTopicIsNotReadWhereAHashExplainsEveryRecord() {
    MadeTopic topic = hotTenant(i -> "");
    int[] reads = {0};

    MadeTopic.searcher(MadeTopic.NO_OPTIONS)
        .find(
            topic.tail(200),
            topic.loads(),
            () -> {
              reads[0]++;
              return Optional.empty();
            });

    assertThat(reads[0]).isZero();
  }
}
