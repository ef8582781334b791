package io.hexskew.read;

import static io.hexskew.testing.History.minute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.kafka.FetchBudget;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.CountMode;
import io.hexskew.model.Notice;
import io.hexskew.model.Tumbling;
import io.hexskew.preflight.Preflight;
import io.hexskew.preflight.TopicStart;
import io.hexskew.testing.History;
import io.hexskew.testing.Inputs;
import io.hexskew.testing.Kafka;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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
  private final Handed handed = new Handed();

  @ParameterizedTest
  @CsvSource({
    "RECORDS,550,2", "RECORDS,550,6", "RECORDS,1000,2",
    "OFFSETS,550,2", "OFFSETS,550,6", "OFFSETS,1000,2",
    "OFFSETS,550,10", "OFFSETS,500,10", "OFFSETS,50,10"
  })
  void aWindowIsExactOrKnownToBeIncomplete(CountMode count, int trimmedTo, int probedAt) {
    kafka.produce(History.minutes(topic, 0, MINUTES, EACH));
    KafkaInput input =
        Inputs.watch(
            Instant.now(),
            kafka.flags(topic),
            History.MINUTES,
            "--grace",
            "5s",
            "--count",
            count,
            "--from",
            History.START);
    try (KafkaAdmin admin = KafkaAdmin.connect(input.access())) {
      TopicStart start =
          Preflight.of(admin, input, List.of(topic), Instant.now()).passed().get(topic);
      kafka.trim(topic, 0, trimmedTo);
      read(admin, input, start, probedAt);
    }

    Map<Long, Long> counted = handed.eventsByWindow(topic);
    List<Integer> judged =
        IntStream.range(0, MINUTES).filter(m -> !inGap(minute(m))).boxed().toList();
    assertThat(judged).allSatisfy(m -> assertThat(counted).containsEntry(minute(m), (long) EACH));
    assertThat(judged).containsAll(IntStream.range(trimmedTo / EACH + 2, MINUTES).boxed().toList());
    assertThat(counted.values().stream().mapToLong(n -> n).sum()).isEqualTo(WRITTEN - trimmedTo);
  }

  /** Reads under an old probe until the loss is met, and then under fresh ones. */
  private void read(KafkaAdmin admin, KafkaInput input, TopicStart start, int probedAt) {
    Split split = Split.opening(start, new Tumbling(60_000), CountMode.RECORDS).get(0);
    FetchBudget budget = FetchBudget.unlimited();
    TopicReader reader = new TopicReader(split.topic(), input, budget);
    reader.add(split);
    boolean byRecords = reader.options().scoring().count() == CountMode.RECORDS;
    SchemaCache schemas = new SchemaCache(Clock.systemUTC());
    try (Reading reading =
        byRecords
            ? new WholeReading(
                input,
                admin,
                WholeReading.Consumers.of(input),
                new SharedFetches(budget, bytes -> {}),
                schemas,
                Clock.systemUTC())
            : new OffsetReading(admin, new PartitionSampler(input.access()), schemas)) {
      await()
          .atMost(Kafka.PATIENCE)
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(1))
          .until(
              () -> {
                long now = System.currentTimeMillis();
                boolean moved = reader.splits().cursors().iterator().next().offset() > 0;
                long time = moved ? now : minute(probedAt);
                Map<Integer, Long> ends = Map.of(0, (long) (moved ? WRITTEN : probedAt * EACH));
                reader
                    .probes()
                    .asked(
                        CompletableFuture.completedFuture(
                            new EndOffsets(time, time, start.topicId(), 1, ends)),
                        now);
                reader.takeProbe(now);
                reading.follow(List.of(reader), now);
                reading.poll(Duration.ofMillis(20));
                return reader.splits().oldestOpen() >= minute(MINUTES);
              });
    }
    Handover handover = new Handover();
    handover.updates().add(reader.handOver(System.currentTimeMillis()));
    handed.add(handover);
  }

  private boolean inGap(long window) {
    return handed.notices(Notice.Gap.class).stream()
        .anyMatch(gap -> gap.from() <= window && window < gap.to());
  }
}
