package io.hexskew.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hexskew.demo.Broker;
import io.hexskew.model.Alert;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Flow;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Launched;
import io.hexskew.testing.OpenTransaction;
import io.hexskew.testing.Rest;
import io.hexskew.testing.Results;
import io.hexskew.testing.Undisturbed;
import io.hexskew.testing.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stopping a job, gently or not, and starting it again. */
@Tag("long")
class RestoreIT {
  private static final Kafka KAFKA = Kafka.shared();

  @TempDir Path folder;

  @Test
  void aKilledWatchResumesFromItsState() throws IOException {
    String topic = KAFKA.topic("killed", 4);
    String alerts = Kafka.name("alerts");
    String windows = Kafka.name("windows");
    List<String> command =
        Cli.words(
            "watch",
            KAFKA.flags(topic),
            Flow.QUICK,
            "--from",
            "10s",
            "--alert-topic",
            alerts,
            "--window-topic",
            windows,
            "--state-dir",
            "state",
            "--metrics-port",
            Broker.freePort());
    try (Flow flow = new Flow(KAFKA, topic, 0, 3)) {
      try (Launched unused = new Launched(Launched.release(), folder, command)) {
        await()
            .atMost(Kafka.PATIENCE)
            .ignoreExceptions()
            .until(() -> !KAFKA.read(alerts, Alert.class).isEmpty() && hasCheckpoint());
      }
      flow.change(1, 1, 1, 1);
      try (Launched second = new Launched(Launched.release(), folder, command)) {
        await()
            .atMost(Kafka.PATIENCE)
            .until(
                () ->
                    KAFKA.read(alerts, Alert.class).stream()
                        .anyMatch(alert -> alert.reason() != null));
        Undisturbed.assertSame(
            KAFKA,
            topic,
            folder,
            KAFKA.read(windows, Window.class),
            awaitNext(alerts, windows),
            Flow.QUICK);
        assertThat(second.err()).contains("Resuming from saved state, which wins over --from");
      }
    }
  }

  @Test
  void aSavepointRestoresAtAnotherParallelismAndThreshold() throws IOException {
    String topic = KAFKA.topic("rescaled", 5);
    try (Flow flow = new Flow(KAFKA, topic, 0, 4, 0, 0, 1)) {
      Path savepoint = null;
      for (int parallelism : new int[] {1, 3}) {
        Rest rest = new Rest(folder);
        try (Watch watch =
            watch(
                topic,
                "--parallelism",
                parallelism,
                rest.flags(savepoint == null ? "" : Rest.restoring(savepoint)))) {
          watch.windowsThrough(System.currentTimeMillis() + 3_000);
          savepoint = rest.stop(false);
          watch.ended().ok();
        }
      }
      flow.change(1, 1, 1, 1, 1);
      Rest rest = new Rest(folder);
      try (Watch watch = watch(topic, "--parallelism", 2, rest.flags(Rest.restoring(savepoint)))) {
        watch.eventually(
            () ->
                assertThat(watch.alerts())
                    .extracting(Alert::status)
                    .containsExactly(Alert.Status.FIRING, Alert.Status.RESOLVED));
        savepoint = rest.stop(false);
        watch.ended().ok();
        Undisturbed.assertSame(KAFKA, topic, folder, watch.windows(), watch.alerts(), Flow.QUICK);
      }

      flow.change(2, 4, 2, 2, 2);
      List<String> restoring = new Rest(folder).flags(Rest.restoring(savepoint));
      assertThat(
              new Watch(KAFKA, folder, KAFKA.flags(topic), "--window", "4s", restoring)
                  .ended()
                  .refused())
          .contains("--window 2s", "start afresh");
      try (Watch watch = watch(topic, "--threshold", "0.3", restoring)) {
        watch.eventually(() -> assertThat(watch.alerts()).hasSize(3));
        assertThat(watch.alerts().get(2).window().cov()).isBetween(0.3, 0.4);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"3,2", "1,4"})
  void aBackfillRestoredHalfWayEnds(int before, int after) throws IOException {
    String topic = KAFKA.topic("halfway", 6);
    Path run = folder.resolve("run");
    List<String> flags =
        Cli.words(KAFKA.flags(topic), History.MINUTES, OpenTransaction.readCommitted(folder));
    Path savepoint;
    KAFKA.produce(History.minutes(topic, 0, 20, 10, 300, 10, 0, 1, 10));
    try (OpenTransaction unused =
        new OpenTransaction(KAFKA, Kafka.record(topic, 1, History.minute(20), "held"))) {
      KAFKA.produce(History.minutes(topic, 20, 40, 30, 30, 30, 30, 30, 30));
      Rest rest = new Rest(folder);
      List<String> first =
          Cli.words("backfill", flags, "--out", run, "--parallelism", before, rest.flags());
      CompletableFuture<Cli.Result> stopped =
          CompletableFuture.supplyAsync(() -> Cli.run(first), task -> new Thread(task).start());
      await()
          .atMost(Kafka.PATIENCE)
          .ignoreExceptions()
          .until(
              () -> rest.job("/accumulators").at("/user-task-accumulators/0/value").asLong() > 0);
      savepoint = rest.stop(false);

      assertThat(stopped.join().err()).contains("stopped before its end");
      assertThatThrownBy(() -> RunFolder.open(run)).hasMessageContaining("unfinished");
    }
    RunFolder restored =
        Cli.backfill(
            run, flags, "--parallelism", after, new Rest(folder).flags(Rest.restoring(savepoint)));

    assertThat(restored.alerts(topic)).hasSize(2);
    Undisturbed.assertSame(
        KAFKA, topic, folder, restored.windows(topic), restored.alerts(topic), History.MINUTES);
    AtomicLong inCells = new AtomicLong();
    restored.forEachCells(topic, line -> inCells.addAndGet(LongStream.of(line.events()).sum()));
    assertThat(inCells).hasValue(Results.events(restored.windows(topic)) - 1);
  }

  /** One reader is held back, so the others have handed over windows that are not whole. */
  @Test
  void drainingGivesNoVerdictOnAPartialWindow() throws IOException {
    String topic = KAFKA.topic("drained", 4);
    Rest rest = new Rest(folder);
    KAFKA.produce(History.minutes(topic, 0, 10, 50, 50, 50, 50));
    try (OpenTransaction unused =
        new OpenTransaction(KAFKA, Kafka.record(topic, 0, History.minute(10), "held"))) {
      KAFKA.produce(History.minutes(topic, 10, 20, 50, 50, 50, 50));
      try (Watch watch =
          new Watch(
              KAFKA,
              folder,
              KAFKA.flags(topic),
              History.MINUTES,
              "--from",
              History.START,
              "--parallelism",
              4,
              OpenTransaction.readCommitted(folder),
              rest.flags())) {
        watch.windowsThrough(History.minute(8));
        rest.stop(true);
        watch.ended().ok();

        assertThat(watch.windows())
            .hasSizeLessThanOrEqualTo(10)
            .allMatch(window -> window.events() == 200);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"records", "offsets"})
  void windowsThatRetentionTookFromAStoppedJobAreIncomplete(String count) throws IOException {
    String topic = KAFKA.topic("overtaken", 3);
    Rest rest = new Rest(folder);
    try (Flow unused = new Flow(KAFKA, topic, 2, 2, 2)) {
      Path savepoint;
      try (Watch watch = watch(topic, "--count", count, rest.flags())) {
        watch.windowsThrough(System.currentTimeMillis() + 2_000);
        savepoint = rest.stop(false);
        watch.ended().ok();
      }
      long written = KAFKA.written(topic);
      await().atMost(Kafka.PATIENCE).until(() -> KAFKA.written(topic) > written + 2_500);
      KAFKA.trim(topic, 0, -1);
      KAFKA.trim(topic, 1, -1);
      double trimmed = System.currentTimeMillis() / 1000.0;

      try (Watch watch =
          watch(topic, "--count", count, new Rest(folder).flags(Rest.restoring(savepoint)))) {
        List<Window> windows = watch.windowsThrough(System.currentTimeMillis() + 8_000);

        assertThat(windows)
            .filteredOn(w -> w.counts()[0] < w.counts()[2] - 4)
            .hasSizeGreaterThan(2)
            .allMatch(w -> w.verdict() == Verdict.INCOMPLETE);
        assertThat(windows.get(windows.size() - 1).verdict()).isEqualTo(Verdict.CLEAR);
        assertThat(watch.alerts()).isEmpty();
        assertThat(watch.gauge("loss_noticed_seconds").orElseThrow()).isGreaterThan(trimmed);
      }
    }
  }

  private Watch watch(String topic, Object... more) {
    return new Watch(KAFKA, folder, KAFKA.flags(topic), Flow.QUICK, Cli.words(more));
  }

  /** The alerts, once a later window shows that those of all earlier ones have been sent. */
  private static List<Alert> awaitNext(String alerts, String windows) {
    long written = KAFKA.written(windows);
    await().atMost(Kafka.PATIENCE).until(() -> KAFKA.written(windows) > written);
    return KAFKA.read(alerts, Alert.class);
  }

  private boolean hasCheckpoint() throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("state"))) {
      return files.anyMatch(file -> file.endsWith("_metadata"));
    }
  }
}
