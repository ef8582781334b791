package io.hexskew.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Austin;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Results;
import io.hexskew.testing.Watch;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Four real days, through a real broker, against results computed independently. */
@Tag("long")
class AustinIT {
  private static final Kafka KAFKA = Kafka.shared();
  private static final Map<Integer, String> TOPICS = new HashMap<>();

  /** The expected alerts are those of this rule. */
  private static final List<String> IN_A_ROW = List.of("--lasting-span", "0");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {5, 6, 7, 8, 9})
  void backfillMatchesTheExpectedResults(int resolution) {
    String topic = topic(resolution);
    RunFolder run = Cli.backfill(folder.resolve("run"), KAFKA.flags(topic), IN_A_ROW);

    RunFolder byDefault = Cli.backfill(folder.resolve("default"), KAFKA.flags(topic));

    Austin.assertExpected(resolution, run.windows(topic), run.alerts(topic));
    Austin.assertExpectedByDefault(resolution, byDefault.windows(topic), byDefault.alerts(topic));
    assertThat(run.windows(topic)).allMatch(window -> window.late() == 0 && window.unkeyed() == 0);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 16})
  void watchGivesTheSameAnswerAtAnyParallelism(int parallelism) {
    String topic = topic(7);
    RunFolder run = Cli.backfill(folder.resolve("run"), KAFKA.flags(topic));
    List<Window> backfilled = run.windows(topic);
    Instant end = backfilled.get(backfilled.size() - 1).end();

    try (Watch watch =
        new Watch(
            KAFKA,
            folder,
            KAFKA.flags(topic),
            "--from",
            backfilled.get(0).start(),
            "--parallelism",
            parallelism)) {
      List<Window> live =
          watch.windowsThrough(System.currentTimeMillis() - Duration.ofMinutes(6).toMillis());
      watch.eventually(() -> assertThat(watch.alerts()).hasSize(2));

      assertThat(Results.json(Results.until(end, live))).isEqualTo(Results.json(backfilled));
      assertThat(Results.json(watch.alerts().subList(0, 1)))
          .isEqualTo(Results.json(run.alerts(topic)));
      assertThat(watch.alerts().get(1).reason()).isEqualTo(Alert.Reason.QUIET);
      assertThat(live.size() - backfilled.size())
          .as("the years since are skipped")
          .isBetween(100, 150);
    }
  }

  @Test
  void countingByOffsetsGivesTheSameCountsScoresAndAlerts() {
    String topic = topic(7);
    RunFolder run =
        Cli.backfill(folder.resolve("run"), KAFKA.flags(topic), IN_A_ROW, "--count", "offsets");

    Austin.assertExpected(
        7, run.windows(topic), run.alerts(topic), "active_cells", "top_cell_share");
    assertThat(Results.json(run.windows(topic)))
        .noneMatch(
            json -> json.contains("bytes") || json.contains("cell") || json.contains("unkeyed"));
    assertThat(run.alerts(topic)).allMatch(alert -> alert.cause() == Cause.UNKNOWN);
    assertThat(Results.findings(run, topic).caveats())
        .anyMatch(note -> note.contains("transaction markers"));
  }

  private static String topic(int resolution) {
    List<Austin.Row> rows = Austin.rows();
    return TOPICS.computeIfAbsent(
        resolution,
        unused -> {
          String topic = KAFKA.topic("austin", Austin.PARTITIONS);
          KAFKA.produce(
              rows.stream()
                  .map(
                      row ->
                          Kafka.record(topic, null, row.time(), Cells.hex(row.cell(resolution)))));
          return topic;
        });
  }
}
