package io.hexskew.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.model.Alert;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Flow;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.OpenTransaction;
import io.hexskew.testing.Results;
import io.hexskew.testing.SecondBroker;
import io.hexskew.testing.Undisturbed;
import io.hexskew.testing.Watch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to Kafka while a job watches. */
@Tag("long")
class KafkaTroubleIT {
  private static final Kafka KAFKA = Kafka.shared();

  @TempDir Path folder;

  @Test
  void aBrokerOutageStallsAndThenCatchesUp() {
    try (Kafka kafka = new Kafka(Map.of())) {
      String topic = kafka.topic("outage", 4);
      try (Flow unused = new Flow(kafka, topic, 0, 2);
          Watch watch =
              new Watch(kafka, folder, kafka.flags(topic), Flow.QUICK, "--quiet-timeout", "4s")) {
        watch.eventually(() -> assertThat(watch.alerts()).hasSize(1));
        long down = System.currentTimeMillis();
        kafka.broker().close();
        watch.eventually(() -> assertThat(watch.gauge("stalled")).contains(1.0));
        assertThat(Stream.of("cov", "events", "firing").map(watch::gauge))
            .containsOnly(Optional.of(Double.NaN));
        await().atMost(Kafka.PATIENCE).until(() -> System.currentTimeMillis() > down + 16_000);
        kafka.broker().start();

        List<Window> windows = watch.windowsThrough(System.currentTimeMillis() + 2_000);
        watch.eventually(() -> assertThat(watch.gauge("firing")).contains(1.0));
        assertThat(windows)
            .filteredOn(w -> w.end().toEpochMilli() > down)
            .allMatch(w -> w.verdict() == Verdict.BREACH);
        assertThat(watch.alerts()).extracting(Alert::status).containsOnly(Alert.Status.FIRING);
        Undisturbed.assertSame(
            kafka, topic, folder, windows, watch.alerts(), Flow.QUICK, "--quiet-timeout", "1m");
      }
    }
  }

  /** The producer takes several windows to notice, as real ones do. */
  @ParameterizedTest
  @ValueSource(strings = {"records", "offsets"})
  void addedPartitionsJoinTheVectorWithoutAFalseAlert(String count) {
    String topic = KAFKA.topic("growing", 6);
    try (Watch watch = watch(topic, "--count", count, "--threshold", "0.9")) {
      try (Flow unused = new Flow(KAFKA, topic, 1, 1, 1, 1, 1, 1)) {
        watch.windowsThrough(System.currentTimeMillis());
        KAFKA.grow(topic, 12);
        assertThat(watch.windowsThrough(System.currentTimeMillis() + 8_000))
            .allMatch(w -> w.counts().length == 6);
      }
      try (Flow unused = new Flow(KAFKA, topic, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1)) {
        watch.eventually(
            () ->
                assertThat(watch.gauge("partition_rate", "partition=\"11\"").orElse(0.0))
                    .isPositive());
      }
      List<Window> windows = watch.windowsThrough(System.currentTimeMillis() + 2_000);

      assertThat(windows.get(windows.size() - 1).counts()).hasSize(12);
      assertThat(Results.events(windows)).isEqualTo(KAFKA.written(topic));
      assertThat(watch.alerts()).isEmpty();
    }
  }

  @Test
  void aTopicThatIsMadeAgainIsFollowed() {
    String topic = KAFKA.topic("again", 6);
    try (Watch watch = watch(topic)) {
      try (Flow unused = new Flow(KAFKA, topic, 1, 1, 1, 1, 1, 1)) {
        watch.eventually(
            () ->
                assertThat(watch.gauge("partition_rate", "partition=\"5\"").orElse(0.0))
                    .isPositive());
      }
      Kafka.done(KAFKA.admin().deleteTopics(List.of(topic)).all());
      watch.eventually(
          () -> assertThat(watch.gauge("last_window_end_seconds")).contains(Double.NaN));
      assertThat(watch.gauge("stalled")).contains(1.0);
      assertThat(KAFKA.has(topic)).isFalse();

      KAFKA.create(topic, 3, Map.of());
      try (Flow unused = new Flow(KAFKA, topic, 2, 2, 2)) {
        watch.eventually(
            () ->
                assertThat(watch.windows())
                    .filteredOn(w -> w.counts().length == 3 && w.verdict() == Verdict.CLEAR)
                    .hasSizeGreaterThan(2));
        watch.eventually(
            () ->
                assertThat(watch.gauge("partition_rate", "partition=\"2\"").orElseThrow())
                    .isPositive());
        assertThat(watch.gauge("partition_rate", "partition=\"5\"")).isEmpty();
        assertThat(watch.windows())
            .anyMatch(w -> w.verdict() == Verdict.INCOMPLETE)
            .noneMatch(w -> w.verdict() == Verdict.BREACH);
      }
    }
  }

  @Test
  void anOpenTransactionHoldsItsWindow() throws IOException {
    String topic = KAFKA.topic("held", 3);
    try (Flow unused = new Flow(KAFKA, topic, 2, 2, 2);
        Watch watch = watch(topic, OpenTransaction.readCommitted(folder))) {
      watch.eventually(() -> assertThat(watch.gauge("stalled")).contains(0.0));
      long opened = System.currentTimeMillis();
      try (OpenTransaction held =
          new OpenTransaction(KAFKA, Kafka.record(topic, 0, opened + 2_000, "held"))) {
        await().atMost(Kafka.PATIENCE).until(() -> System.currentTimeMillis() > opened + 12_000);
        assertThat(watch.gauge("stalled")).contains(1.0);
        assertThat(watch.windows()).allMatch(w -> w.end().toEpochMilli() <= opened + 2_000);
      }
      List<Window> windows = watch.windowsThrough(System.currentTimeMillis());

      assertThat(windows)
          .filteredOn(w -> w.start().toEpochMilli() > opened)
          .allMatch(w -> w.verdict() == Verdict.CLEAR && w.counts()[0] > 0);
      Undisturbed.assertSame(KAFKA, topic, folder, windows, watch.alerts(), Flow.QUICK);
    }
  }

  @Test
  void anUnreachableTopicStallsOnlyItself() throws Exception {
    try (Kafka kafka = new Kafka(Map.of())) {
      String hot = kafka.topic("hot", 4);
      String silent = kafka.topic("silent", 4);
      Watch.outputs(folder).forEach(output -> kafka.create(output, 1, Map.of()));
      SecondBroker second = new SecondBroker(kafka, folder.resolve("second"));
      Kafka.done(
          kafka
              .admin()
              .createTopics(
                  List.of(
                      new NewTopic(
                          "away",
                          Map.of(0, List.of(1), 1, List.of(SecondBroker.ID), 2, List.of(1)))))
              .all());
      await().atMost(Kafka.PATIENCE).until(() -> kafka.has("away"));
      second.close();

      try (Flow unused = new Flow(kafka, hot, 3);
          Watch watch =
              new Watch(
                  kafka,
                  folder,
                  kafka.flags(hot),
                  "--topic",
                  silent,
                  "--topic",
                  "away",
                  Flow.QUICK)) {
        watch.eventually(
            () -> {
              assertThat(watch.alerts()).extracting(Alert::topic).containsExactly(hot);
              assertThat(watch.gauge("events", label(silent))).contains(0.0);
            });
        assertThat(watch.gauge("stalled", label("away"))).contains(1.0);
        assertThat(watch.windows()).noneMatch(w -> w.topic().equals("away"));

        second.start();
        watch.eventually(() -> assertThat(watch.gauge("stalled", label("away"))).contains(0.0));
        second.close();
        watch.eventually(
            () -> {
              assertThat(watch.gauge("stalled", label("away"))).contains(1.0);
              assertThat(watch.gauge("firing", label(hot))).contains(1.0);
            });
      }
    }
  }

  private static String label(String topic) {
    return "topic=\"" + topic + "\"";
  }

  private Watch watch(String topic, Object... more) {
    return new Watch(KAFKA, folder, KAFKA.flags(topic), Flow.QUICK, Cli.words(more));
  }
}
