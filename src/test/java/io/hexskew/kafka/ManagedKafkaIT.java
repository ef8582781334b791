package io.hexskew.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.OpenTransaction;
import io.hexskew.testing.Results;
import io.hexskew.testing.SlowLookUps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Slow look-ups, open transactions and weakly replicated topics. */
class ManagedKafkaIT {
  private static final Kafka KAFKA = Kafka.shared();
  private static final Instant TO = Instant.ofEpochMilli(History.minute(3));

  @TempDir Path folder;

  @Test
  @Tag("long")
  void aSlowLookUpIsWaitedForAsLongAsTheUserSays() throws IOException {
    try (SlowLookUps slow = new SlowLookUps()) {
      String topic = slow.kafka().topic("tiered", 2);
      slow.kafka().produce(History.minutes(topic, 0, 3, 100, 100));
      List<String> flags =
          Cli.words("--bootstrap-servers", slow.servers(), "--topic", topic, History.MINUTES);

      slow.delay(1, KafkaAccess.TIMEOUT.plusSeconds(1));
      assertThat(
              Results.events(Cli.backfill(folder.resolve("run"), flags, "--to", TO).windows(topic)))
          .isEqualTo(600);
      assertThat(slow.left()).isZero();

      slow.delay(100, Duration.ofSeconds(7));
      Path hasty = Files.writeString(folder.resolve("hasty"), "default.api.timeout.ms=5000");
      Cli.Result result =
          Cli.run("backfill", flags, "--kafka-config", hasty, "--out", folder.resolve("hasty-run"));
      assertThat(result.status()).isOne();
      assertThat(result.err()).contains("look up a time", "within 5s", "default.api.timeout.ms");
    }
  }

  @Test
  void aTransactionThatIsOpenTodayDoesNotHoldABackfillOfThePast() throws IOException {
    String topic = KAFKA.topic("transacted", 2);
    KAFKA.produce(History.minutes(topic, 0, 3, 100, 0));
    long now = System.currentTimeMillis();

    try (OpenTransaction unusedAfterRecords =
            new OpenTransaction(KAFKA, Kafka.record(topic, 0, now, "held"));
        OpenTransaction unusedAtTheHead =
            new OpenTransaction(KAFKA, Kafka.record(topic, 1, now, "held"))) {
      RunFolder run =
          Cli.backfill(
              folder.resolve("run"),
              KAFKA.flags(topic),
              History.MINUTES,
              List.of("--to", TO),
              OpenTransaction.readCommitted(folder));

      assertThat(Results.events(run.windows(topic))).isEqualTo(300);
    }
  }

  @Test
  @Tag("long")
  void aTransactionInsideTheRangeIsNamedAndWaitedFor() throws IOException {
    String topic = KAFKA.topic("transacted", 1);
    KAFKA.produce(History.minutes(topic, 0, 1, 100));
    List<String> flags =
        Cli.words(
            KAFKA.flags(topic), History.MINUTES, "--to", TO, OpenTransaction.readCommitted(folder));
    CompletableFuture<RunFolder> run;

    try (OpenTransaction unused =
        new OpenTransaction(KAFKA, Kafka.record(topic, 0, History.minute(1), "held"))) {
      KAFKA.produce(History.minutes(topic, 1, 3, 100));
      run = CompletableFuture.supplyAsync(() -> Cli.backfill(folder.resolve("run"), flags));
      await()
          .atMost(Kafka.PATIENCE)
          .until(
              () ->
                  Files.readString(Path.of("target", "tests.log"))
                      .contains("An open transaction holds " + topic + "-0 at offset 100"));
      assertThat(run).isNotDone();
    }

    assertThat(Results.events(run.join().windows(topic))).isEqualTo(301);
  }

  @Test
  void anOutputTopicIsCheckedWithoutARecord() {
    String weak = KAFKA.create(Kafka.name("weak"), 1, Map.of("min.insync.replicas", "2"));
    String fresh = Kafka.name("fresh");

    try (KafkaAdmin admin =
        KafkaAdmin.connect(new KafkaAccess(Map.of("bootstrap.servers", KAFKA.servers())))) {
      assertThat(OutputTopics.ensure(admin, fresh)).isEmpty();
      OutputTopics.ensureTransactions(admin, List.of(fresh), "hexskew/" + fresh + "/");
      assertThat(OutputTopics.ensure(admin, weak))
          .singleElement()
          .asString()
          .contains("1 replica in sync", "min.insync.replicas=2");
    }
    assertThat(KAFKA.written(fresh) + KAFKA.written(weak)).isZero();
  }
}
