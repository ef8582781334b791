package io.hexskew.cluster;

import static io.hexskew.testing.FlinkCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.Alert;
import io.hexskew.model.Json;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Bursts;
import io.hexskew.testing.Cli;
import io.hexskew.testing.FlinkCluster;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two jobs on one topic, one publishing at least once and one exactly once, lose their task manager
 * four times. They checkpoint only when told, so that each kill falls where it is meant to.
 */
@Tag("long")
class KilledTaskManagerIT {
  private static final Kafka KAFKA = Kafka.shared();

  private final String topic = KAFKA.topic("killed", 4);
  private final String atLeastOnce = Kafka.name("at-least-once");
  private final String exactlyOnce = Kafka.name("exactly-once");
  private final Instant from = Instant.now();
  private final List<String> jobs = new ArrayList<>();
  private FlinkCluster cluster;

  @TempDir Path folder;

  @Test
  void windowsIncidentsAndIdsAreThoseOfAnUndisturbedRun() throws IOException {
    Instant end;
    try (FlinkCluster started = new FlinkCluster(folder);
        Bursts traffic = new Bursts(KAFKA, topic)) {
      cluster = started;
      submit(atLeastOnce);
      submit(exactlyOnce, "--exactly-once");
      checkpoint();

      killMidWindow(traffic);
      killMidStreak(traffic);
      killAroundTheAlert(traffic);
      traffic.next(Bursts.EVEN);
      traffic.next(Bursts.EVEN);
      end = traffic.next(Bursts.EVEN);
      awaitSent(end);
      eventually(
          () -> {
            checkpoint();
            assertThat(KAFKA.read(exactlyOnce, Alert.class))
                .anyMatch(alert -> alert.reason() != null);
            assertThat(KAFKA.read(atLeastOnce, Alert.class))
                .anyMatch(alert -> alert.reason() != null);
            assertThat(windows(exactlyOnce, end)).anyMatch(w -> w.end().equals(end));
          });
    }

    RunFolder undisturbed =
        Cli.backfill(
            folder.resolve("run"), KAFKA.flags(topic), Bursts.FLAGS, "--from", from, "--to", end);
    List<Alert> alerts = undisturbed.alerts(topic);
    List<String> windows = Results.json(undisturbed.windows(topic));
    assertThat(alerts)
        .extracting(Alert::status)
        .containsExactly(Alert.Status.FIRING, Alert.Status.RESOLVED);
    assertThat(Results.events(undisturbed.windows(topic))).isEqualTo(KAFKA.written(topic));

    assertThat(Results.json(windows(atLeastOnce, end))).isEqualTo(windows);
    assertThat(Results.json(KAFKA.read(atLeastOnce, Alert.class))).isEqualTo(Results.json(alerts));
    assertThat(KAFKA.read(atLeastOnce, Alert.class))
        .as("the last kill may repeat one")
        .hasSizeBetween(2, 3);

    assertThat(windows(exactlyOnce, end).stream().map(Json::write)).isEqualTo(windows);
    assertThat(KAFKA.read(exactlyOnce, Alert.class).stream().map(Json::write))
        .isEqualTo(Results.json(alerts));
    assertThat(Kafka.done(KAFKA.admin().listTransactions().all()))
        .extracting(TransactionListing::transactionalId)
        .filteredOn(id -> id.startsWith("hexskew/watch/" + exactlyOnce + "/" + topic + "/"))
        .as("transactional ids are used again")
        .hasSizeBetween(1, 4);
  }

  /** Part of an open window is in the checkpoint, and part comes after it. */
  private void killMidWindow(Bursts traffic) {
    traffic.next(Bursts.EVEN);
    checkpoint();
    traffic.more(Bursts.EVEN);
    restartTaskManager();
  }

  private void killMidStreak(Bursts traffic) {
    traffic.next(Bursts.SKEWED);
    awaitSent(traffic.next(Bursts.SKEWED));
    checkpoint();
    assertThat(KAFKA.written(atLeastOnce)).isZero();
    restartTaskManager();
  }

  /** The first kill falls before the checkpoint that sends the alert, and the second after it. */
  private void killAroundTheAlert(Bursts traffic) {
    awaitSent(traffic.next(Bursts.SKEWED));
    eventually(() -> assertThat(KAFKA.written(exactlyOnce)).isPositive());
    assertThat(KAFKA.read(exactlyOnce, Alert.class)).as("committed before a checkpoint").isEmpty();
    assertThat(KAFKA.written(atLeastOnce)).as("sent before a checkpoint").isZero();
    restartTaskManager();

    awaitSent(traffic.next(Bursts.SKEWED));
    checkpoint();
    eventually(() -> assertThat(KAFKA.written(atLeastOnce)).isPositive());
    restartTaskManager();
  }

  private void submit(String alertTopic, String... more) {
    List<String> outputs =
        List.of("--alert-topic", alertTopic, "--window-topic", alertTopic + "-windows");
    jobs.add(
        FlinkCluster.jobId(
            cluster.flink(
                "run",
                "-d",
                "-Dexecution.checkpointing.interval=10min",
                "-Dexecution.checkpointing.min-pause=0",
                "-Drestart-strategy.exponential-delay.max-backoff=1s",
                cluster.jar(),
                "watch",
                KAFKA.flags(topic),
                Bursts.FLAGS,
                "--from",
                from,
                outputs,
                List.of(more))));
  }

  private void checkpoint() {
    jobs.forEach(cluster::checkpoint);
  }

  private void restartTaskManager() {
    cluster.killTaskManager();
    cluster.startTaskManager();
  }

  /** Waits until both jobs have sent the window that ends then, committed or not. */
  private void awaitSent(Instant end) {
    for (String alertTopic : List.of(atLeastOnce, exactlyOnce)) {
      try (KafkaConsumer<String, String> consumer = KAFKA.consumer(Map.of())) {
        consumer.assign(List.of(new TopicPartition(alertTopic + "-windows", 0)));
        eventually(
            () ->
                assertThat(consumer.poll(Duration.ofMillis(100)))
                    .anyMatch(record -> Json.read(record.value(), Window.class).end().equals(end)));
      }
    }
  }

  private List<Window> windows(String alertTopic, Instant end) {
    return Results.until(end, KAFKA.read(alertTopic + "-windows", Window.class));
  }
}
