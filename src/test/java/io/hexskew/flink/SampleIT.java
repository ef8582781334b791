package io.hexskew.flink;

import static io.hexskew.testing.History.minute;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.CountMode;
import io.hexskew.model.Incompleteness;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Results;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Backfills one set of topics by sample, by records and by offsets, and compares them. */
@Tag("long")
class SampleIT {
  private static final int PARTITIONS = 4;
  private static final int MINUTES = 5;
  private static final int A_MINUTE = 16_000;
  private static final String PREFIX = Kafka.name("sampled") + "-";
  private static final Kafka KAFKA = Kafka.shared();
  private static final int[] BURSTS = {300, 300, 60_000, 60_000, 300, 300, 300, 300, 300};

  @TempDir private static Path folder;
  private static RunFolder sample;
  private static RunFolder records;
  private static RunFolder offsets;

  @BeforeAll
  static void backfill() {
    SplittableRandom random = new SplittableRandom(1);
    IntFunction<String> hotCell = i -> History.key(i % 3 > 0 ? 0 : random.nextInt(2_000));
    KAFKA.produce(steady(create("cell"), hotCell, (m, i) -> 0));
    KAFKA.produce(
        steady(create("key"), i -> "tenant-" + (i % 3 > 0 ? 7 : random.nextInt(900)), (m, i) -> 0));
    KAFKA.produce(steady(create("calm"), i -> "user-" + random.nextInt(50_000), (m, i) -> 0));
    KAFKA.produce(History.minutes(create("small"), 0, MINUTES, 400, 10, 10, 10));
    String bursts = create("bursts");
    KAFKA.produce(
        IntStream.range(0, BURSTS.length)
            .boxed()
            .flatMap(m -> minuteOf(bursts, m, BURSTS[m], hotCell, (unused, i) -> 0)));
    // One producer in fifty is 100 seconds fast from the second minute on.
    KAFKA.produce(
        steady(
            create("fast"),
            i -> "user-" + random.nextInt(50_000),
            (m, i) -> m > 0 && i % 50 == 0 ? 100_000 : 0));
    writeTransactions(create("markers"));
    writeTwoClocks(create("clocks"));

    List<String> flags =
        Cli.words(
            "--bootstrap-servers",
            KAFKA.servers(),
            History.MINUTES,
            "--grace",
            "5s",
            "--topic-pattern",
            PREFIX + ".*");
    sample = Cli.backfill(folder.resolve("sample"), flags);
    records = Cli.backfill(folder.resolve("records"), flags, "--count", "records");
    offsets = Cli.backfill(folder.resolve("offsets"), flags, "--count", "offsets");
  }

  @Test
  void topicsThatAPatternFindsAreSampled() {
    assertThat(sample.manifest().optionsOf(PREFIX + "cell").count()).isEqualTo(CountMode.SAMPLE);
    assertThat(windows(sample, "cell"))
        .hasSize(MINUTES)
        .allSatisfy(
            window -> {
              assertThat(window.sample().records()).isLessThan(window.events() * 2 / 3);
              assertThat(window.activeCells()).isNull();
              assertThat(window.markers()).isNull();
            });
  }

  @Test
  void countsAndAlertsAreThoseOfRecords() {
    for (String topic : List.of("cell", "key", "calm", "small", "bursts")) {
      assertThat(counts(sample, topic)).as(topic).isEqualTo(counts(records, topic));
      assertThat(alerts(sample, topic)).as(topic).isEqualTo(alerts(records, topic));
    }
    assertThat(sample.alerts(PREFIX + "cell").get(0).cause()).isEqualTo(Cause.HOT_CELL);
    assertThat(sample.alerts(PREFIX + "key").get(0).summary()).contains("tenant-7", "about ");
  }

  /**
   * Batches differ from run to run, and one interval in twenty may miss. SampleIntervalsTest checks
   * that rate on seeded logs.
   */
  @Test
  void theTopShareIsCloseAndMostlyInsideItsInterval() {
    List<Boolean> held = new ArrayList<>();
    for (String topic : List.of("cell", "key")) {
      for (int m = 0; m < MINUTES; m++) {
        Window estimated = windows(sample, topic).get(m);
        double exact = windows(records, topic).get(m).topKeyShare();
        assertThat(estimated.topKeyShare()).isCloseTo(exact, within(0.05));
        held.add(estimated.sample().topKeyShare().contains(exact));
      }
      assertThat(
              windows(sample, topic).stream()
                  .mapToDouble(Window::topKeyShare)
                  .average()
                  .orElseThrow())
          .isCloseTo(2.0 / 3, within(0.015));
    }
    double overTheRun = Results.busiestKey(records, PREFIX + "key").share();
    held.add(Results.busiestKey(sample, PREFIX + "key").interval().contains(overTheRun));
    assertThat(held).hasSize(11).filteredOn(holds -> !holds).hasSizeLessThanOrEqualTo(3);
  }

  @Test
  void aCalmTopicCostsLessThanASkewedOne() {
    assertThat(windows(sample, "calm").get(1).sample().stretches())
        .isLessThan(windows(sample, "key").get(1).sample().stretches() / 2);
  }

  @Test
  void smallWindowsAreReadWhole() {
    assertThat(Results.json(windows(sample, "small")))
        .isEqualTo(Results.json(windows(records, "small")));
    for (int m : new int[] {0, 1, 4, 5, 6, 7, 8}) {
      assertThat(Results.json(List.of(windows(sample, "bursts").get(m))))
          .isEqualTo(Results.json(List.of(windows(records, "bursts").get(m))));
    }
  }

  @Test
  void transactionMarkersAreTakenOutAndPageNobody() {
    for (RunFolder run : List.of(sample, offsets)) {
      assertThat(run.alerts(PREFIX + "markers")).isEmpty();
    }
    assertThat(windows(offsets, "markers"))
        .allSatisfy(
            window -> {
              assertThat(window.markers()).isBetween(15L, 25L);
              assertThat(window.ratio()).isLessThan(1.1);
            });
  }

  @Test
  void aFewFastClocksMoveNoWindow() {
    for (RunFolder run : List.of(sample, offsets)) {
      assertThat(run.alerts(PREFIX + "fast")).isEmpty();
      assertThat(windows(run, "fast").subList(0, MINUTES))
          .allSatisfy(window -> assertThat(window.events()).isCloseTo(A_MINUTE, within(50L)));
    }
  }

  @Test
  void twoClocksOnAPartitionGiveNoVerdict() {
    assertThat(sample.alerts(PREFIX + "clocks")).isEmpty();
    assertThat(windows(sample, "clocks"))
        .noneMatch(window -> window.verdict() == Verdict.BREACH)
        .anyMatch(window -> window.incomplete() == Incompleteness.WRONG_CLOCKS);
  }

  private static String create(String name) {
    return KAFKA.create(PREFIX + name, PARTITIONS, Map.of());
  }

  /** {@code fast} gives the milliseconds by which a minute's i-th record is stamped ahead. */
  private static Stream<ProducerRecord<byte[], byte[]>> steady(
      String topic, IntFunction<String> key, IntBinaryOperator fast) {
    return IntStream.range(0, MINUTES)
        .boxed()
        .flatMap(m -> minuteOf(topic, m, A_MINUTE, key, fast));
  }

  private static Stream<ProducerRecord<byte[], byte[]>> minuteOf(
      String topic, int m, int count, IntFunction<String> key, IntBinaryOperator fast) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                record(
                    topic,
                    null,
                    minute(m) + i * 60_000L / count + fast.applyAsInt(m, i),
                    key.apply(i)));
  }

  /** Large enough that a window is worth sampling. */
  private static ProducerRecord<byte[], byte[]> record(
      String topic, Integer partition, long time, String key) {
    return new ProducerRecord<>(topic, partition, time, key.getBytes(UTF_8), new byte[200]);
  }

  /** Even traffic, but partition 0 takes a transaction for each record. */
  @SuppressWarnings("FutureReturnValueIgnored") // A commit fails where a send did.
  private static void writeTransactions(String topic) {
    KAFKA.produce(History.minutes(topic, 0, 3, 0, 20, 20, 20));
    try (KafkaProducer<byte[], byte[]> producer =
        KAFKA.producer(
            Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                topic,
                ProducerConfig.RETRY_BACKOFF_MS_CONFIG,
                1))) {
      producer.initTransactions();
      History.minutes(topic, 0, 3, 20)
          .forEach(
              record -> {
                producer.beginTransaction();
                producer.send(record);
                producer.commitTransaction();
              });
    }
  }

  /** On partition 0 a second producer, an hour slow, writes four records to each of the first's. */
  private static void writeTwoClocks(String topic) {
    KAFKA.produce(
        History.minutes(topic, 0, MINUTES, 3_000, 3_000, 3_000, 3_000)
            .map(r -> record(topic, r.partition(), r.timestamp(), History.key(r.partition())))
            .flatMap(
                record -> {
                  List<ProducerRecord<byte[], byte[]>> all = new ArrayList<>(List.of(record));
                  boolean joined = record.partition() == 0 && record.timestamp() >= minute(1);
                  for (int i = 0; joined && i < 4; i++) {
                    all.add(record(topic, 0, record.timestamp() - 3_600_000, "slow"));
                  }
                  return all.stream();
                }));
  }

  private static List<Window> windows(RunFolder run, String topic) {
    List<Window> windows = new ArrayList<>();
    run.forEachWindow(PREFIX + topic, windows::add);
    return windows;
  }

  private static List<String> counts(RunFolder run, String topic) {
    return windows(run, topic).stream()
        .map(window -> window.start() + " " + window.verdict() + Arrays.toString(window.counts()))
        .toList();
  }

  private static List<List<Object>> alerts(RunFolder run, String topic) {
    return run.alerts(PREFIX + topic).stream().map(SampleIT::gist).toList();
  }

  private static List<Object> gist(Alert alert) {
    return List.of(
        alert.id(),
        alert.status(),
        alert.at(),
        alert.severity(),
        alert.hotPartition(),
        alert.cause());
  }
}
