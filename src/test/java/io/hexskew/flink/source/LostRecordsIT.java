package io.hexskew.flink.source;

import static io.hexskew.testing.History.minute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.PartialCounts;
import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.Offsets;
import io.hexskew.key.CellFields;
import io.hexskew.model.CountMode;
import io.hexskew.model.Notice;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Retention overtakes a reader, whose probes are old or prove little, at every awkward point. */
class LostRecordsIT {
  private static final int MINUTES = 10;
  private static final int EACH = 100;
  private static final int WRITTEN = MINUTES * EACH;

  private final Kafka kafka = Kafka.shared();
  private final String topic = kafka.topic("overtaken", 1);
  private final KafkaAccess access = new KafkaAccess(Map.of("bootstrap.servers", kafka.servers()));
  private final List<Notice.Gap> gaps = new ArrayList<>();
  private final LocalAggregator tally = new LocalAggregator();

  @ParameterizedTest
  @CsvSource({
    "RECORDS,550,2", "RECORDS,550,6", "RECORDS,1000,2",
    "OFFSETS,550,2", "OFFSETS,550,6", "OFFSETS,1000,2",
    "OFFSETS,550,10", "OFFSETS,500,10", "OFFSETS,50,10"
  })
  void aWindowIsExactOrKnownToBeIncomplete(CountMode mode, int trimmedTo, int probedAt) {
    kafka.produce(History.minutes(topic, 0, MINUTES, EACH));
    kafka.trim(topic, 0, trimmedTo);

    read(mode, probe(minute(probedAt), (long) probedAt * EACH));

    Map<Long, Long> counted = counted();
    List<Integer> judged =
        IntStream.range(0, MINUTES).filter(m -> !inGap(minute(m))).boxed().toList();
    assertThat(judged).allSatisfy(m -> assertThat(counted).containsEntry(minute(m), (long) EACH));
    assertThat(judged).containsAll(IntStream.range(trimmedTo / EACH + 2, MINUTES).boxed().toList());
    assertThat(counted.values().stream().mapToLong(n -> n).sum()).isEqualTo(WRITTEN - trimmedTo);
  }

  /** Reads under an old probe until the loss is met, and then under fresh ones. */
  private void read(CountMode mode, EndOffsets old) {
    ReadSpec spec = spec(mode);
    Cursor cursor =
        new Cursor(
            Cursor.State.at(0, 0, minute(0), false),
            new PartitionSplit.Range(minute(0), false),
            spec,
            notice -> gaps.add((Notice.Gap) notice));
    Offsets offsets = new Offsets(kafka.admin(), access, topic);
    try (PartitionCounter intake =
        mode == CountMode.RECORDS
            ? new RecordCounter(spec, offsets, List.of(cursor))
            : new OffsetCounter(spec, offsets, List.of(cursor))) {
      await()
          .atMost(Kafka.PATIENCE)
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(1))
          .until(
              () -> {
                EndOffsets proof =
                    cursor.offset() == 0 ? old : probe(System.currentTimeMillis(), WRITTEN);
                intake.step(proof, Long.MAX_VALUE, tally);
                return cursor.oldestOpen() >= minute(MINUTES);
              });
    }
  }

  private Map<Long, Long> counted() {
    Map<Long, Long> events = new HashMap<>();
    for (Reading reading : tally.drain()) {
      PartialCounts rows = reading.counts();
      IntStream.range(0, rows.size())
          .filter(i -> rows.isCell(i) || rows.cells()[i] == PartialCounts.UNKEYED)
          .forEach(i -> events.merge(rows.window(), rows.amounts()[i], Long::sum));
    }
    return events;
  }

  private boolean inGap(long window) {
    return gaps.stream().anyMatch(gap -> gap.from() <= window && window < gap.to());
  }

  private static EndOffsets probe(long time, long end) {
    return new EndOffsets(time, "id", 1, Map.of(0, end));
  }

  private ReadSpec spec(CountMode mode) {
    List<Scope.Width> widths = List.of(new Scope.Width(History.START, 1));
    return new ReadSpec(
        access,
        new Scope(topic, History.START, null, false, false, widths, 0, null, 0, List.of()),
        new ReadSpec.Start("id", new long[1], Duration.ofDays(1)),
        Tumbling.of(Duration.ofMinutes(1)),
        Duration.ofSeconds(5),
        mode,
        new CellFields(null, null, null, null),
        null);
  }
}
