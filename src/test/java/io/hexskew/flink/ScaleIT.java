package io.hexskew.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hexskew.count.PartialCounts;
import io.hexskew.flink.message.Message;
import io.hexskew.flink.source.TopicSource;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.preflight.Preflight;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Inputs;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.OpenTransaction;
import io.hexskew.testing.Rest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the job's traffic and state grow with. */
class ScaleIT {
  private static final Kafka KAFKA = Kafka.shared();

  @TempDir Path folder;

  @Test
  void aMillionRecordsOnOneCellSendAHandfulAcrossTheShuffle() throws Exception {
    String topic = KAFKA.topic("one-cell", 4);
    String key = History.key(0);
    KAFKA.produce(
        IntStream.range(0, 1_000_000)
            .mapToObj(i -> Kafka.record(topic, 2, History.minute(0) + i / 20, key)));
    KafkaInput input = Inputs.backfill(KAFKA.flags(topic), History.MINUTES, "--grace", "0s");
    KafkaAdmin admin = new KafkaAdmin(KAFKA.admin(), input.access());
    TopicSource source =
        new TopicSource(
            input, Preflight.of(admin, input, List.of(topic), Instant.now()).passed().values());

    List<PartialCounts> shuffled =
        StreamExecutionEnvironment.createLocalEnvironment(
                2,
                new Configuration()
                    .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                    .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
                    .set(TaskManagerOptions.BIND_HOST, "127.0.0.1"))
            .fromSource(source, WatermarkStrategy.noWatermarks(), "count", Message.TYPE)
            .executeAndCollect(100_000)
            .stream()
            .flatMap(
                message ->
                    message instanceof Message.Counted counted
                        ? Stream.of(counted.counts())
                        : Stream.of())
            .toList();

    assertThat(shuffled.stream().mapToInt(PartialCounts::size).sum()).isLessThanOrEqualTo(20);
    assertThat(
            shuffled.stream().flatMapToLong(rows -> LongStream.of(rows.cellKeys().events())).sum())
        .isEqualTo(1_000_000);
  }

  @Test
  @Tag("long")
  void catchingUpWithAHugeATinyAndAnEmptyPartitionHoldsTheSameStateForAnyHistory()
      throws IOException {
    long shorter = stateWhileTheHugePartitionIsBehind(5_000);
    long longer = stateWhileTheHugePartitionIsBehind(25_000);

    assertThat(longer).isLessThan(shorter * 3 / 2);
  }

  /** An open transaction near its start makes the huge partition as slow as can be. */
  private long stateWhileTheHugePartitionIsBehind(int minutes) throws IOException {
    String topic = KAFKA.topic("uneven", 3);
    Rest rest = new Rest(folder);
    List<String> flags =
        Cli.words(
            KAFKA.flags(topic),
            History.MINUTES,
            "--parallelism",
            1,
            OpenTransaction.readCommitted(folder, "max.poll.records=100"),
            rest.flags("execution.checkpointing.interval: 1s"));
    CompletableFuture<RunFolder> running;
    long size;
    KAFKA.produce(History.minutes(topic, 0, 10, 40, 1));
    try (OpenTransaction unused =
        new OpenTransaction(KAFKA, Kafka.record(topic, 0, History.minute(10), "held"))) {
      KAFKA.produce(History.minutes(topic, 10, minutes, 40, 1));
      running =
          CompletableFuture.supplyAsync(
              () -> Cli.backfill(folder.resolve(topic), flags), task -> new Thread(task).start());
      await()
          .atMost(Kafka.PATIENCE)
          .ignoreExceptions()
          .until(() -> rest.job("/checkpoints").at("/counts/completed").asInt() >= 12);
      size = rest.job("/checkpoints").requiredAt("/latest/completed/state_size").asLong();
    }

    assertThat(running.join().windows(topic))
        .hasSize(minutes)
        .allMatch(w -> w.late() == 0 && w.events() - w.unkeyed() == 41);
    assertThat(size).as("the tiny partition ran ahead").isGreaterThan(100_000);
    return size;
  }
}
