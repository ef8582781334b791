package io.hexskew.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.flink.state.JsonSerializer;
import io.hexskew.run.RunLayout;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Flow;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.OpenTransaction;
import io.hexskew.testing.Rest;
import io.hexskew.testing.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Makes one of each thing that hexskew stores, about a topic of four partitions. */
final class StoredData {
  static final Path FIXTURES = Path.of("src/test/resources/stored");
  static final String TOPIC = "rides";
  static final List<String> WATCHING = Cli.words(Flow.QUICK, "--consumer-group", "dispatch");

  private static final int[] EACH_MINUTE = {600, 12_000, 600, 600};

  private StoredData() {}

  /** Replaces the fixtures of today's format. scripts/store-fixtures runs this. */
  public static void main(String[] args) throws IOException {
    Path scratch = Files.createTempDirectory("hexskew-fixtures");
    Path made = scratch.resolve("made");
    write(made, Files.createDirectory(scratch.resolve("one")));
    StoredJobs.write(made.resolve("jobs"), Files.createDirectory(scratch.resolve("several")));
    Path target = FIXTURES.resolve(String.valueOf(JsonSerializer.FORMAT));
    FileUtils.deleteDirectory(target.toFile());
    StoredJobs.copy(made, target);
    System.out.println("Stored " + target);
    System.exit(0);
  }

  /**
   * Writes {@code run}, {@code routing.json} and {@code savepoint}. The savepoint holds a firing
   * incident, a group's lag, and a minute of open windows that lack partition 0.
   */
  static void write(Path target, Path scratch) throws IOException {
    try (Kafka kafka = new Kafka(Map.of())) {
      kafka.create(TOPIC, EACH_MINUTE.length, Map.of());
      kafka.produce(History.minutes(TOPIC, 0, 1, EACH_MINUTE));
      Cli.backfill(target.resolve("run"), kafka.flags(TOPIC), "--window", "10s");
      Files.delete(target.resolve("run").resolve(RunLayout.REPORT));
      Cli.run("plan", target.resolve("run"), "--allow-spread", "--out", scratch.resolve("plan"))
          .ok();
      Files.copy(scratch.resolve("plan/routing.json"), target.resolve("routing.json"));
      StoredJobs.copy(savepoint(kafka, scratch), target.resolve("savepoint"));
    }
  }

  private static Path savepoint(Kafka kafka, Path scratch) throws IOException {
    Kafka.done(
        kafka
            .admin()
            .alterConsumerGroupOffsets(
                "dispatch", Map.of(new TopicPartition(TOPIC, 1), new OffsetAndMetadata(100)))
            .all());
    Rest rest = new Rest(scratch);
    try (OpenTransaction unused =
        new OpenTransaction(kafka, Kafka.record(TOPIC, 0, History.minute(1), "held"))) {
      kafka.produce(History.minutes(TOPIC, 1, 2, EACH_MINUTE));
      try (Watch watch =
          new Watch(
              kafka,
              scratch,
              kafka.flags(TOPIC),
              WATCHING,
              "--from",
              History.START,
              "--parallelism",
              2,
              OpenTransaction.readCommitted(scratch),
              rest.flags())) {
        watch.eventually(
            () -> {
              assertThat(watch.alerts()).hasSize(1);
              assertThat(watch.gauge("lag_records", "partition=\"1\"")).contains(23_900.0);
            });
        // By then each reader has handed over all that it can read.
        long checkpoints = completed(rest);
        watch.eventually(() -> assertThat(completed(rest)).isGreaterThan(checkpoints + 3));
        Path savepoint = rest.stop(false);
        watch.ended().ok();
        return savepoint;
      }
    }
  }

  static long completed(Rest rest) {
    return rest.job("/checkpoints").requiredAt("/counts/completed").asLong();
  }
}
