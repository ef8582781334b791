package io.hexskew.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.demo.Broker;
import io.hexskew.model.Alert;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Watch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.TopicConfig;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What users are told when a job cannot start, or cannot mean much. */
class MessagesIT {
  private static final Kafka KAFKA = Kafka.shared();

  @TempDir Path folder;

  @Test
  void aMissingTopicIsNamedAndNotCreated() {
    assertThat(backfill("nowhere").refused())
        .contains("topic nowhere", "does not exist")
        .hasLineCount(1);
    assertThat(new Watch(KAFKA, folder, KAFKA.flags("nowhere")).ended().refused())
        .contains("topic nowhere", "does not exist");
    assertThat(KAFKA.has("nowhere")).isFalse();
    assertThat(folder.resolve("run")).doesNotExist();
  }

  @Test
  @Tag("long")
  void anUnreachableBrokerIsNamed() {
    String nobody = "127.0.0.1:" + Broker.freePort();
    Cli.Result result =
        Cli.run(
            "backfill",
            "--bootstrap-servers",
            nobody,
            "--topic",
            "t",
            "--out",
            folder.resolve("run"));

    assertThat(result.status()).isOne();
    assertThat(result.err()).contains(nobody, "no broker answered").hasLineCount(1);
  }

  @Test
  void anEmptyTopicLeavesAFinishedRunAndSaysSo() {
    String topic = KAFKA.topic("empty", 6);

    assertThat(backfill(topic).ok().out()).contains("No verdict", "is empty");
    assertThat(RunFolder.open(folder.resolve("run")).windows(topic)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "1,thresholds cannot be crossed",
    "2,thresholds cannot be crossed",
    "3,cannot make an alert critical",
    "5,cannot make an alert critical"
  })
  @Tag("long")
  void fewPartitionsLimitWhatCanFire(int partitions, String message) {
    String topic = KAFKA.topic("narrow", partitions);
    KAFKA.produce(History.minutes(topic, 0, 1, 3));

    assertThat(backfill(topic).ok().err()).contains(message);
  }

  @Test
  void aRunOfThinWindowsNamesAWindowThatWouldDo() {
    String topic = KAFKA.topic("thin", 6);
    KAFKA.produce(History.minutes(topic, 0, 60, 3));

    assertThat(backfill(topic).ok().out())
        .contains("No verdict", "--window 15m would do")
        .doesNotContain("No lasting skew");
  }

  @Test
  void aCompactedTopicIsRefused() {
    String topic =
        KAFKA.create(
            Kafka.name("compacted"),
            6,
            Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, "compact,delete"));
    assertThat(backfill(topic).refused())
        .contains("is compacted", "only the last record of each key");
  }

  @Test
  void aJudgedTopicIsNeverWrittenTo() {
    String topic = KAFKA.topic("own", 6);
    assertThat(backfill(topic, "--alert-topic", topic).refused())
        .contains("never writes to a topic that it judges");
  }

  @Test
  void aTakenMetricsPortIsNamed() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThat(
              Cli.run(
                      "watch",
                      KAFKA.flags(KAFKA.topic("port", 6)),
                      "--state-dir",
                      folder,
                      "--metrics-port",
                      taken.getLocalPort())
                  .refused())
          .contains("port " + taken.getLocalPort(), "--metrics-port");
    }
  }

  @Test
  void theSummaryNamesRangeIncidentsPartitionsAndCells() {
    String topic = KAFKA.topic("summary", 4);
    KAFKA.produce(
        Stream.concat(
            History.minutes(topic, 0, 5, 0, 0, 120),
            History.minutes(topic, 5, 10, 20, 20, 20, 20)));

    assertThat(backfill(topic).ok().out())
        .contains(
            "1 incident",
            "2024-05-01T08:00:00Z to 2024-05-01T08:10:00Z",
            "1,000 in 10 windows",
            "2 takes 70%",
            History.key(2),
            "08:00:00Z or earlier, for 8m, warning, acute, hot_cell");
    assertThat(
            KAFKA.has("hexskew-alerts")
                ? KAFKA.read("hexskew-alerts", Alert.class)
                : List.<Alert>of())
        .noneMatch(alert -> alert.topic().equals(topic));
  }

  private Cli.Result backfill(String topic, Object... more) {
    return Cli.run(
        "backfill",
        KAFKA.flags(topic),
        History.MINUTES,
        "--out",
        folder.resolve("run"),
        Cli.words(more));
  }
}
