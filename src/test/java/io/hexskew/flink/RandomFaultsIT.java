package io.hexskew.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.demo.Broker;
import io.hexskew.model.Alert;
import io.hexskew.model.Window;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Flow;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Launched;
import io.hexskew.testing.Results;
import io.hexskew.testing.SecondBroker;
import io.hexskew.testing.Undisturbed;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.TopicConfig;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.TerminalFailureException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A job on three brokers meets a seeded schedule of faults, and must count what a plain consumer
 * counts, and resolve each incident that it fires.
 */
@Tag("long")
class RandomFaultsIT {
  private static final List<String> TOPICS = List.of("hot", "even");
  private static final int PARTITIONS = 4;
  private static final long WINDOW = 2_000;

  private enum Fault {
    KILL,
    PAUSE,
    BROKER_STOP,
    LEADER_CHANGE,
    RESCALE
  }

  @TempDir Path folder;

  private final List<SecondBroker> brokers = new ArrayList<>();
  private final List<Fault> caused = new ArrayList<>();
  private final Instant from = Instant.now().minusMillis(WINDOW);
  private Kafka kafka;
  private Launched job;
  private int parallelism = 2;
  private boolean exactlyOnce;

  @ParameterizedTest
  @CsvSource({"1,false", "2,true"})
  void windowsAndAlertsAreThoseOfAnUndisturbedJob(long seed, boolean transactions)
      throws Exception {
    exactlyOnce = transactions;
    Random random = new Random(seed);
    List<Fault> schedule = new ArrayList<>(List.of(Fault.values()));
    schedule.add(schedule.get(random.nextInt(schedule.size())));
    Collections.shuffle(schedule, random);
    try (Kafka cluster = new Kafka(Map.of());
        SecondBroker second = new SecondBroker(cluster, folder.resolve("second"), 2);
        SecondBroker third = new SecondBroker(cluster, folder.resolve("third"), 3)) {
      kafka = cluster;
      brokers.addAll(List.of(second, third));
      createTopics();
      launch();
      try {
        try (Flow hot = new Flow(kafka, "hot", 0, 4, 0, 1);
            Flow unusedEven = new Flow(kafka, "even", 1, 1, 1, 1)) {
          for (Fault fault : schedule) {
            awaitNextWindow();
            cause(fault, random);
            hot.change(caused.size() % 3 == 2 ? new int[] {1, 1, 1, 1} : new int[] {0, 4, 0, 1});
          }
          awaitWindows(() -> !alerts().isEmpty());
          hot.change(1, 1, 1, 1);
          awaitTraffic(2_000);
        }
        long end = System.currentTimeMillis();
        awaitWindows(
            () ->
                TOPICS.stream()
                    .allMatch(
                        topic ->
                            windows(topic).stream().anyMatch(w -> w.start().toEpochMilli() > end)));
        awaitWindows(() -> unresolved().isEmpty());
      } finally {
        job.close();
      }
      TOPICS.forEach(topic -> assertCountedExactly(topic, schedule));
      List<Alert> alerts = alerts();
      assertThat(unresolved()).as("after %s", schedule).isEmpty();
      Undisturbed.assertSame(
          kafka,
          "hot",
          folder,
          windows("hot"),
          alerts,
          "--window",
          "2s",
          "--grace",
          "6s",
          "--min-events",
          100);
      if (exactlyOnce) {
        assertThat(Results.json(alerts)).hasSameSizeAs(alerts);
      }
      assertThat(alerts).allMatch(alert -> alert.topic().equals("hot"));
    }
  }

  private List<Alert> alerts() {
    return kafka.read("alerts", Alert.class);
  }

  private Set<String> unresolved() {
    List<Alert> alerts = alerts();
    Set<String> ids = new HashSet<>(alerts.stream().map(Alert::id).toList());
    alerts.stream().filter(alert -> alert.reason() != null).map(Alert::id).forEach(ids::remove);
    return ids;
  }

  private void cause(Fault fault, Random random) throws Exception {
    caused.add(fault);
    switch (fault) {
      case KILL, RESCALE -> {
        job.close();
        parallelism =
            fault == Fault.RESCALE ? 1 + (parallelism + random.nextInt(2)) % 3 : parallelism;
        launch();
      }
      case PAUSE -> {
        job.signal("STOP");
        awaitTraffic(500 + random.nextInt(1_000));
        job.signal("CONT");
      }
      case BROKER_STOP -> {
        SecondBroker broker = brokers.get(random.nextInt(brokers.size()));
        broker.close();
        awaitTraffic(500);
        broker.start();
        await()
            .atMost(Kafka.PATIENCE)
            .until(
                () ->
                    TOPICS.stream()
                        .flatMap(topic -> partitions(topic).stream())
                        .allMatch(p -> p.isr().size() == 3));
      }
      case LEADER_CHANGE ->
          TOPICS.forEach(topic -> moveLeader(new TopicPartition(topic, 1), random));
    }
  }

  private void moveLeader(TopicPartition partition, Random random) {
    int leader = partitions(partition.topic()).get(partition.partition()).leader().id();
    int next = 1 + (leader + random.nextInt(2)) % 3;
    List<Integer> replicas = List.of(next, 1 + next % 3, 1 + (next + 1) % 3);
    Kafka.done(
        kafka
            .admin()
            .alterPartitionReassignments(
                Map.of(partition, Optional.of(new NewPartitionReassignment(replicas))))
            .all());
    await()
        .atMost(Kafka.PATIENCE)
        .until(
            () -> {
              Kafka.done(
                  kafka
                      .admin()
                      .electLeaders(ElectionType.PREFERRED, Set.of(partition))
                      .partitions());
              return partitions(partition.topic()).get(partition.partition()).leader().id() == next;
            });
  }

  /** The brokers stamp the records, so that a record which a fault delays is not late. */
  private void createTopics() {
    for (String topic : TOPICS) {
      NewTopic replicated =
          new NewTopic(topic, PARTITIONS, (short) 3)
              .configs(Map.of(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime"));
      await()
          .atMost(Kafka.PATIENCE)
          .ignoreExceptions()
          .untilAsserted(() -> kafka.admin().createTopics(List.of(replicated)).all().get());
      Kafka.awaitLeaders(kafka.admin(), topic, PARTITIONS);
    }
    Map<Integer, List<Integer>> onTheFirstBroker = Map.of(0, List.of(1));
    Kafka.done(
        kafka
            .admin()
            .createTopics(
                List.of(
                    new NewTopic("alerts", onTheFirstBroker),
                    new NewTopic("windows", onTheFirstBroker)))
            .all());
  }

  private void launch() throws IOException {
    job =
        new Launched(
            Launched.release(),
            folder,
            Cli.words(
                "watch",
                kafka.flags("hot"),
                "--topic",
                "even",
                "--window",
                "2s",
                "--grace",
                "6s",
                "--from",
                from),
            Cli.words("--alert-topic", "alerts", "--window-topic", "windows", "--min-events", 100),
            Cli.words(
                "--state-dir",
                "state",
                "--metrics-port",
                Broker.freePort(),
                "--parallelism",
                parallelism),
            exactlyOnce ? List.of("--exactly-once") : List.of());
  }

  private void assertCountedExactly(String topic, List<Fault> schedule) {
    Map<Long, long[]> truth = new TreeMap<>();
    kafka.forEach(
        topic,
        record ->
            truth
                .computeIfAbsent(record.timestamp() / WINDOW * WINDOW, w -> new long[PARTITIONS])[
                record.partition()]++);
    List<Window> windows = windows(topic);
    assertThat(windows)
        .as("%s after %s", topic, schedule)
        .allSatisfy(
            w ->
                assertThat(w.counts())
                    .containsExactly(
                        truth.getOrDefault(w.start().toEpochMilli(), new long[PARTITIONS])));
    List<Long> starts = windows.stream().map(w -> w.start().toEpochMilli()).toList();
    assertThat(exactlyOnce ? starts : starts.stream().distinct().toList())
        .containsAll(truth.keySet())
        .isEqualTo(
            IntStream.range(0, Set.copyOf(starts).size())
                .mapToObj(i -> starts.get(0) + i * WINDOW)
                .toList());
  }

  private void awaitNextWindow() throws IOException {
    int published = windows("hot").size();
    awaitWindows(() -> windows("hot").size() > published);
  }

  private void awaitWindows(Callable<Boolean> published) throws IOException {
    try {
      await()
          .atMost(Kafka.PATIENCE)
          .pollInterval(Duration.ofMillis(500))
          .failFast(() -> !job.handle().isAlive())
          .until(published);
    } catch (ConditionTimeoutException | TerminalFailureException e) {
      throw new AssertionError("No window after " + caused + "\n" + job.err(), e);
    }
  }

  private void awaitTraffic(int records) {
    long written = kafka.written("hot");
    await().atMost(Kafka.PATIENCE).until(() -> kafka.written("hot") > written + records);
  }

  private List<Window> windows(String topic) {
    return kafka.read("windows", Window.class).stream()
        .filter(w -> w.topic().equals(topic))
        .toList();
  }

  private List<TopicPartitionInfo> partitions(String topic) {
    return Kafka.done(kafka.admin().describeTopics(List.of(topic)).allTopicNames())
        .get(topic)
        .partitions();
  }
}
