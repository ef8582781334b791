package io.hexskew.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.inspect.Inspection.Explained;
import io.hexskew.key.CellFields;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.routing.KnownPartitioner;
import io.hexskew.testing.KeyForms;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RecordSurveyTest {
  private static final Instant NOW = Instant.parse("2024-01-31T12:00:00Z");
  private static final List<Long> CELLS =
      IntStream.range(0, 200).mapToObj(i -> Geo.cellAt(30 + i * 0.1, -97, 7)).toList();

  private final RecordSurvey survey =
      new RecordSurvey("rides", 12, new CellFields(null, null, null, null), NOW);

  @ParameterizedTest
  @EnumSource(KnownPartitioner.class)
  void identifiesEachPartitioner(KnownPartitioner partitioner) {
    CELLS.forEach(cell -> produce(partitioner, KeyForms.HEX.spell(cell), cell));
    Inspection found = survey.findings(true);
    assertThat(found.partitioners().get(0)).isEqualTo(new Explained(partitioner.label(), 1));
    assertThat(found.partitioners().get(1).share()).isLessThan(Inspection.CONVINCING);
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
    Inspection found = survey.findings(true);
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
    assertThat(survey.findings(true).splitCells())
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
    Inspection.Keys keys = survey.findings(true).keys();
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
    Inspection.Timestamps times = survey.findings(true).timestamps();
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
    Inspection.Values values = survey.findings(true).values();
    assertThat(values.fields()).isEqualTo(new CellFields(cell, lat, lng, resolution));
    assertThat(values.readable()).isEqualTo(0.75);
  }

  @Test
  void samplesPartitionsInProportionButLeavesNoneOut() {
    assertThat(Inspector.quota(900_000, 1_000_000)).isEqualTo(Inspector.RECORDS * 9 / 10);
    assertThat(Inspector.quota(100, 1_000_000)).isEqualTo(Inspector.LEAST_PER_PARTITION);
    assertThat(Inspector.quota(5, 1_000_000)).isEqualTo(5);
    assertThat(Inspector.quota(0, 0)).isZero();
  }

  private void produce(KnownPartitioner partitioner, byte[] key, long cell) {
    add(partitioner.partition(key, cell, 12), 0, key, null);
  }

  private void add(int partition, long time, byte[] key, byte[] value) {
    survey.add(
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
  }
}
