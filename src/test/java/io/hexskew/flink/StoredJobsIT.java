package io.hexskew.flink;

import static io.hexskew.flink.StoredJobs.FIRING;
import static io.hexskew.flink.StoredJobs.RISING;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.Alert;
import io.hexskew.model.Json;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.OpenTransaction;
import io.hexskew.testing.Rest;
import io.hexskew.testing.Results;
import io.hexskew.testing.Watch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Jobs on several topics go on from what each released format stored, at another parallelism. */
@Tag("long")
class StoredJobsIT {
  private static Kafka kafka;

  @TempDir Path folder;

  @BeforeAll
  static void start() {
    kafka = new Kafka(Map.of());
    StoredJobs.produce(kafka).forEach(OpenTransaction::close);
  }

  @AfterAll
  static void stop() {
    kafka.close();
  }

  static List<Path> released() throws IOException {
    return StoredDataIT.released().stream().map(format -> format.resolve("jobs")).toList();
  }

  @ParameterizedTest
  @MethodSource("released")
  void aStateFolderIsFoundThoughATopicIsAdded(Path fixture) throws IOException {
    Path state = StoredJobs.adopt(fixture, kafka, folder.resolve("stored")).resolve("state");

    assertThat(goesOn(state, "--topic", StoredJobs.FINISHED, "--parallelism", 3))
        .doesNotContain("afresh");
  }

  @ParameterizedTest
  @MethodSource("released")
  void aSavepointRestoresAndIsLeftAsItWas(Path fixture) throws IOException {
    Path savepoint =
        StoredJobs.adopt(fixture, kafka, folder.resolve("stored")).resolve("savepoint");
    Map<Path, String> before = StoredJobs.contents(savepoint);

    goesOn(
        folder,
        "--parallelism",
        1,
        new Rest(folder)
            .flags(
                Rest.restoring(savepoint),
                "execution.state-recovery.ignore-unclaimed-state: false"));

    assertThat(StoredJobs.contents(savepoint)).isEqualTo(before);
  }

  @ParameterizedTest
  @MethodSource("released")
  void anUnfinishedBackfillEndsAsAnUndisturbedOneDoes(Path fixture) throws IOException {
    Path stored = StoredJobs.adopt(fixture, kafka, folder.resolve("stored"));
    List<String> flags = Cli.words("--bootstrap-servers", kafka.servers(), StoredJobs.BACKFILLING);

    RunFolder resumed =
        Cli.backfill(
            stored.resolve("backfill-run"),
            flags,
            "--parallelism",
            3,
            new Rest(folder)
                .flags(
                    Rest.restoring(stored.resolve("backfill-savepoint")),
                    "execution.state-recovery.ignore-unclaimed-state: false"));

    RunFolder whole = Cli.backfill(folder.resolve("whole"), flags);
    for (String topic : StoredJobs.TOPICS) {
      assertThat(resumed.windows(topic).stream().map(StoredJobsIT::figures))
          .hasSize(60)
          .isEqualTo(whole.windows(topic).stream().map(StoredJobsIT::figures).toList());
      assertThat(Results.cellTotals(resumed, topic)).isEqualTo(Results.cellTotals(whole, topic));
    }
    assertThat(resumed.alerts(FIRING))
        .extracting(Alert::id)
        .containsExactly(FIRING + "/" + History.START);
    assertThat(resumed.alerts(RISING))
        .extracting(Alert::id)
        .containsExactly(RISING + "/" + StoredJobs.RISES);
  }

  /** Returns what the job printed. */
  private String goesOn(Path stateDir, Object... flags) {
    try (Watch watch = new Watch(kafka, stateDir, StoredJobs.watching(kafka), Cli.words(flags))) {
      watch.eventually(
          () -> {
            StoredJobs.assertGoneOn(watch.alerts());
            assertThat(watch.gauge("lag_records", "topic=\"rides\"", "partition=\"1\""))
                .contains(23_900.0);
          });
      List<Window> windows =
          watch.windows().stream()
              .filter(window -> window.topic().equals(FIRING) && window.events() > 0)
              .toList();
      assertThat(windows)
          .extracting(Window::start)
          .doesNotHaveDuplicates()
          .doesNotContain(History.START)
          .hasSizeGreaterThan(30);
      assertThat(windows)
          .allSatisfy(
              window -> {
                // The record that held partition 0 back.
                long held = window.start().toEpochMilli() == History.minute(1) ? 1 : 0;
                assertThat(window.counts()).containsExactly(20 + held, 400, 20, 20);
                assertThat(window.verdict()).isEqualTo(Verdict.BREACH);
              });
      return watch.stop().err();
    }
  }

  private static String figures(Window window) {
    return Json.write(
        List.of(window.start(), window.counts(), window.bytes(), window.late(), window.verdict()));
  }
}
