package io.hexskew.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.hexskew.demo.Broker;
import io.hexskew.model.Alert;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Flow;
import io.hexskew.testing.Kafka;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A watch with default outputs is stopped the moment it has fired, and restored from its state. */
class IncidentsEndIT {
  @TempDir Path state;

  @Test
  void incidentsAreResolvedThoughOneEndedMeanwhileAndTheOtherTopicIsExcluded() throws Exception {
    try (Kafka kafka = new Kafka(Map.of())) {
      kafka.create("fixed", 4, Map.of());
      kafka.create("excluded", 4, Map.of());
      try (Flow fixed = new Flow(kafka, "fixed", 0, 4);
          Flow unused = new Flow(kafka, "excluded", 0, 4)) {
        watchUntil(kafka, alerts -> alerts.stream().map(Alert::id).distinct().count() == 2);
        fixed.change(1, 1, 1, 1);
        // Four even windows and the grace, so that the incident is over before the next launch.
        long written = kafka.written("fixed");
        await().atMost(Kafka.PATIENCE).until(() -> kafka.written("fixed") > written + 1_400);

        String said =
            watchUntil(
                kafka,
                alerts -> alerts.stream().filter(alert -> alert.reason() != null).count() >= 2,
                "--exclude-topic",
                "excluded");

        assertThat(said).contains("Dropping the state of 1 topic").doesNotContain("afresh");
      }
      List<Alert> alerts = alerts(kafka);
      assertThat(alerts)
          .extracting(Alert::topic, Alert::status, Alert::reason)
          .containsOnly(
              tuple("fixed", Alert.Status.FIRING, null),
              tuple("excluded", Alert.Status.FIRING, null),
              tuple("fixed", Alert.Status.RESOLVED, Alert.Reason.CLEARED),
              tuple("excluded", Alert.Status.RESOLVED, Alert.Reason.REMOVED));
      assertThat(alerts.stream().map(Alert::id).distinct()).hasSize(2);
    }
  }

  /** Returns what the job printed. */
  private String watchUntil(Kafka kafka, Predicate<List<Alert>> done, String... flags)
      throws InterruptedException {
    List<String> command =
        Cli.words(
            Cli.words("watch", "--bootstrap-servers", kafka.servers(), "--topic-pattern", ".*"),
            Cli.words("--window", "1s", "--grace", "2s", "--count", "records", "--parallelism", 1),
            Cli.words("--state-dir", state, "--metrics-port", Broker.freePort(), List.of(flags)));
    StringBuilder said = new StringBuilder();
    Thread job = new Thread(() -> said.append(Cli.run(command).err()));
    job.start();
    try {
      await().atMost(Kafka.PATIENCE).until(() -> done.test(alerts(kafka)));
    } finally {
      job.interrupt();
      job.join();
    }
    return said.toString();
  }

  private static List<Alert> alerts(Kafka kafka) {
    return kafka.has("hexskew-alerts") ? kafka.read("hexskew-alerts", Alert.class) : List.of();
  }
}
