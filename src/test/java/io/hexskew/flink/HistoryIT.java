package io.hexskew.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.hexskew.finding.Finding;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Results;
import io.hexskew.testing.Undated;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backfills of logs that are not tidy. */
class HistoryIT {
  private static final Kafka KAFKA = Kafka.shared();

  @TempDir Path folder;

  @Test
  void outOfOrderTimestampsCountOnceAndMoveNothingElse() {
    String topic =
        KAFKA.create(
            Kafka.name("disorder"),
            3,
            Map.of(
                TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG, String.valueOf(Long.MAX_VALUE)));
    KAFKA.produce(History.minutes(topic, 0, 5, 100, 100));
    long now = System.currentTimeMillis();
    KAFKA.produce(
        LongStream.of(
                History.minute(55),
                now + Duration.ofMinutes(50).toMillis(),
                now + Duration.ofDays(1000).toMillis(),
                1_000)
            .mapToObj(time -> Kafka.record(topic, 0, time, "wrong")));
    Undated.append(KAFKA, topic, 0);
    KAFKA.produce(History.minutes(topic, 5, 60, 100, 100));

    for (List<?> range : List.of(List.of(), List.of("--from", History.START, "--to", at(60)))) {
      List<Window> windows = backfill(topic, range).windows(topic);

      assertThat(windows)
          .hasSize(60)
          .allSatisfy(w -> assertThat(w.counts()).containsExactly(100 + w.unkeyed(), 100, 0));
      assertThat(windows.get(4).unkeyed()).as("where they arrived").isEqualTo(5);
      assertThat(windows.stream().mapToLong(Window::unkeyed).sum()).isEqualTo(5);
      assertThat(windows.stream().mapToLong(Window::late).sum()).isEqualTo(5);
    }
  }

  @Test
  @Tag("long")
  void aWrongTimestampNeitherCutsARangeShortNorDragsEarlierRecordsIn() {
    String topic = KAFKA.topic("range", 3);
    KAFKA.produce(
        Stream.of(
                History.minutes(topic, 0, 2, 50, 50),
                Stream.of(Kafka.record(topic, 0, History.minute(30), "wrong")),
                History.minutes(topic, 2, 40, 50, 50))
            .flatMap(part -> part));

    assertThat(backfill(topic, "--from", at(10), "--to", at(20)).windows(topic))
        .hasSize(10)
        .allSatisfy(w -> assertThat(w.counts()).containsExactly(50, 50, 0));
  }

  @ParameterizedTest
  @ValueSource(longs = {1_000, 1_714_553_400_000L})
  @Tag("long")
  void aWrongTimestampAtTheHeadOfTheLogDoesNotMoveTheRange(long time) {
    String topic = KAFKA.topic("head", 3);
    KAFKA.produce(
        Stream.concat(
            Stream.of(Kafka.record(topic, 0, time, "wrong")), History.minutes(topic, 0, 60, 50)));

    assertThat(backfill(topic).windows(topic))
        .hasSize(60)
        .allSatisfy(w -> assertThat(w.events() - w.unkeyed()).isEqualTo(50))
        .filteredOn(w -> w.unkeyed() > 0)
        .hasSize(1);
  }

  @Test
  @Tag("long")
  void transactionMarkersAreNotRecords() {
    String topic = KAFKA.topic("markers", 3);
    KAFKA.produce(History.minutes(topic, 0, 2, 0, 20, 20));
    try (KafkaProducer<byte[], byte[]> producer =
        KAFKA.producer(
            Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                topic,
                ProducerConfig.RETRY_BACKOFF_MS_CONFIG,
                5))) {
      producer.initTransactions();
      History.minutes(topic, 0, 2, 20)
          .forEach(
              record -> {
                producer.beginTransaction();
                Kafka.done(producer.send(record));
                producer.commitTransaction();
              });
    }

    assertThat(backfill(topic).windows(topic))
        .extracting(Window::events, Window::cov)
        .containsExactly(tuple(60L, 0.0), tuple(60L, 0.0));
  }

  @Test
  @Tag("long")
  void aBackfillAcrossGrowthInventsNoSkew() {
    String topic = KAFKA.topic("grown", 3);
    KAFKA.produce(History.hashed(topic, 0, 15, 300));
    KAFKA.grow(topic, 6);
    KAFKA.produce(History.hashed(topic, 15, 20, 300));
    KAFKA.grow(topic, 16);
    KAFKA.produce(History.hashed(topic, 20, 25, 300));
    RunFolder run = backfill(topic);

    assertThat(widths(run, topic))
        .containsExactly(Map.entry(3, 15L), Map.entry(6, 5L), Map.entry(16, 5L));
    assertThat(run.windows(topic)).allMatch(w -> w.verdict() == Verdict.CLEAR);
  }

  @Test
  @Tag("long")
  void growthThatKeysDoNotProveIsNamedAndCanBeStated() {
    String topic = KAFKA.topic("doubt", 12);
    KAFKA.produce(
        Stream.concat(
            History.minutes(topic, 0, 5, 20, 20, 20, 20),
            History.minutes(topic, 5, 10, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9)));

    RunFolder doubted = backfill(topic);
    assertThat(widths(doubted, topic)).containsExactly(Map.entry(12, 10L));
    assertThat(Results.findings(doubted, topic).caveats())
        .singleElement()
        .asString()
        .contains("--partitions-at " + at(5) + "=4");

    for (Instant time : List.of(at(0), at(5))) {
      RunFolder stated = backfill(topic, "--partitions-at", time + "=4");
      assertThat(widths(stated, topic)).containsExactly(Map.entry(4, 5L), Map.entry(12, 5L));
      assertThat(stated.alerts(topic)).isEmpty();
    }
    assertThat(
            Cli.run(
                    "backfill",
                    KAFKA.flags(topic),
                    "--out",
                    folder.resolve("wrong"),
                    "--partitions-at",
                    at(30) + "=4")
                .refused())
        .contains("cannot be right");
  }

  @Test
  @Tag("long")
  void aTrimmedHotPartitionSetsTheEarliestStart() {
    String topic = KAFKA.topic("trimmed", 4);
    KAFKA.produce(History.minutes(topic, 0, 20, 400, 10, 10, 10));
    KAFKA.trim(topic, 0, 400 * 12 + 100);
    KAFKA.trim(topic, 1, 25);
    RunFolder run = backfill(topic);

    assertThat(run.windows(topic))
        .hasSize(7)
        .allSatisfy(w -> assertThat(w.counts()).containsExactly(400, 10, 10, 10));
    assertThat(Results.findings(run, topic).caveats())
        .singleElement()
        .asString()
        .contains(at(13).toString(), "partition 0");
    assertThat(
            Cli.run(
                    "backfill",
                    KAFKA.flags(topic),
                    History.MINUTES,
                    "--out",
                    folder.resolve("early"),
                    "--from",
                    at(5))
                .refused())
        .contains("earliest --from", at(13).toString());
  }

  @Test
  @Tag("long")
  void anUnsortedLoadIsNeverCalledBalanced() {
    String topic = KAFKA.topic("unsorted", 6);
    List<ProducerRecord<byte[], byte[]>> records =
        History.minutes(topic, 0, 60, 30, 30, 30, 30, 30, 30).collect(Collectors.toList());
    Collections.shuffle(records, new Random(1));
    KAFKA.produce(records.stream());
    RunFolder run = backfill(topic);

    assertThat(Results.events(run.windows(topic))).isEqualTo(records.size());
    assertThat(Results.findings(run, topic).outcome()).isNotEqualTo(Finding.Outcome.BALANCED);
    assertThat(Results.findings(run, topic).caveats())
        .anyMatch(caveat -> caveat.contains("out of order") && caveat.contains("--grace"));
    assertThat(backfill(topic, "--grace", "1h").windows(topic))
        .hasSize(60)
        .allMatch(w -> w.events() == 180 && w.late() == 0);
  }

  @Test
  @Tag("long")
  void eachTopicIsJudgedOnItsOwn() {
    String hot = KAFKA.topic("hot", 4);
    String even = KAFKA.topic("even", 3);
    String empty = KAFKA.topic("empty", 3);
    KAFKA.produce(
        Stream.concat(History.minutes(hot, 0, 4, 50), History.minutes(even, 2, 9, 9, 9, 9)));
    RunFolder run = backfill(hot, "--topic", even, "--topic", empty);

    assertThat(
            Stream.of(hot, even, empty)
                .map(
                    topic ->
                        tuple(run.windows(topic).size(), Results.findings(run, topic).outcome())))
        .containsExactly(
            tuple(4, Finding.Outcome.SKEWED),
            tuple(7, Finding.Outcome.BALANCED),
            tuple(0, Finding.Outcome.UNJUDGED));
  }

  private RunFolder backfill(String topic, Object... more) {
    return Cli.backfill(
        folder.resolve(Kafka.name("run")), KAFKA.flags(topic), History.MINUTES, Cli.words(more));
  }

  private static Map<Integer, Long> widths(RunFolder run, String topic) {
    return run.windows(topic).stream()
        .collect(
            Collectors.groupingBy(
                w -> w.counts().length, LinkedHashMap::new, Collectors.counting()));
  }

  private static Instant at(int minute) {
    return Instant.ofEpochMilli(History.minute(minute));
  }
}
