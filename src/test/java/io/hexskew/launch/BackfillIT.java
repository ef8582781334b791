package io.hexskew.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.run.RunLayout;
import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.OpenTransaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Backfills that cannot finish. */
class BackfillIT {
  private static final Kafka KAFKA = Kafka.shared();

  private final String topic = KAFKA.topic("faulty", 1);

  @TempDir Path folder;

  /** A transaction holds the job until a file stands where its windows are to go. */
  @Test
  @Tag("long")
  void aLastingFaultEndsItAfterAFewRestarts() throws IOException {
    Path run = folder.resolve("run");
    CompletableFuture<Cli.Result> result;
    try (OpenTransaction unused =
        new OpenTransaction(KAFKA, Kafka.record(topic, 0, History.minute(0), "held"))) {
      KAFKA.produce(History.minutes(topic, 0, 3, 100));
      List<String> words = backfill(run, OpenTransaction.readCommitted(folder));
      result = CompletableFuture.supplyAsync(() -> Cli.run(words));
      await().atMost(Kafka.PATIENCE).until(() -> Files.exists(run.resolve(RunLayout.MANIFEST)));
      Files.createFile(run.resolve(RunLayout.WINDOWS));
    }

    Cli.Result ended = result.orTimeout(Kafka.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();

    assertThat(ended.status()).isOne();
    assertThat(ended.err()).contains(RunLayout.WINDOWS);
  }

  @Test
  void aJobThatNeverStartsLeavesItsFolderUnused() throws IOException {
    KAFKA.produce(History.minutes(topic, 0, 3, 100));
    Path run = folder.resolve("run");
    Path job = Files.writeString(folder.resolve("job.yaml"), "rest.bind-port: none");

    assertThat(Cli.run(backfill(run, List.of("--config", job.toString()))).status()).isOne();

    assertThat(run).isEmptyDirectory();
  }

  private List<String> backfill(Path run, List<String> more) {
    return Cli.words(
        "backfill",
        KAFKA.flags(topic),
        History.MINUTES,
        List.of("--to", Instant.ofEpochMilli(History.minute(3)), "--out", run),
        more);
  }
}
