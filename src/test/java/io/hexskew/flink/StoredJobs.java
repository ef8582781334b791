package io.hexskew.flink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.flink.format1.Format1;
import io.hexskew.model.Alert;
import io.hexskew.model.Json;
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
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Makes the stored state of jobs on several topics. Open transactions stop partition 0 of two of
 * them after the first minute, so the second minute's windows are open. By then {@link #FIRING} has
 * an incident, and {@link #RISING} a streak that is too short for one.
 */
public final class StoredJobs {
  static final String FIRING = "rides";
  static final String RISING = "eta";

  /** Read to its end by the backfill, and not watched. */
  static final String FINISHED = "fares";

  static final List<String> TOPICS = List.of(FIRING, RISING, FINISHED);
  static final Instant RISES = History.START.plusSeconds(44);
  static final Instant END = Instant.ofEpochMilli(History.minute(2));

  private static final List<String> RULE =
      Cli.words(Flow.QUICK, "--consecutive", 10, "--from", History.START);
  static final List<String> WATCHING =
      Cli.words(RULE, "--consumer-group", "dispatch", "--exactly-once");
  static final List<String> BACKFILLING =
      Cli.words(RULE, "--to", END, "--topic", FIRING, "--topic", RISING, "--topic", FINISHED);

  private StoredJobs() {}

  /**
   * Writes a watch's {@code savepoint} and {@code state} folder, an unfinished backfill's {@code
   * backfill-savepoint} and {@code backfill-run}, and the {@code ids.json} that Kafka had given
   * out.
   */
  static void write(Path target, Path scratch) throws IOException {
    try (Kafka kafka = new Kafka(Map.of())) {
      List<OpenTransaction> open = produce(kafka);
      Files.createDirectories(target);
      Files.writeString(target.resolve("ids.json"), Json.pretty(ids(kafka)));
      watch(kafka, target, scratch);
      backfill(kafka, target, scratch);
      open.forEach(OpenTransaction::close);
    }
  }

  /** The same records at the same offsets on any broker. */
  public static List<OpenTransaction> produce(Kafka kafka) {
    TOPICS.forEach(topic -> kafka.create(topic, 4, Map.of()));
    minute(kafka, 0);
    List<OpenTransaction> open =
        Stream.of(FIRING, RISING)
            .map(
                topic ->
                    new OpenTransaction(kafka, Kafka.record(topic, 0, History.minute(1), "held")))
            .toList();
    minute(kafka, 1);
    Kafka.done(
        kafka
            .admin()
            .alterConsumerGroupOffsets(
                "dispatch", Map.of(new TopicPartition(FIRING, 1), new OffsetAndMetadata(100)))
            .all());
    return open;
  }

  /** The flags of the stored watch, under which its incidents end soon after their traffic. */
  public static List<String> watching(Kafka kafka) {
    return Cli.words(kafka.flags(FIRING), "--topic", RISING, WATCHING, "--quiet-timeout", "20s");
  }

  /** A restored watch ends the open incident under its id, and carries the streak on to one. */
  public static void assertGoneOn(List<Alert> alerts) {
    assertThat(alerts)
        .extracting(Alert::id, Alert::status, Alert::hotPartition)
        .containsExactlyInAnyOrder(
            tuple(FIRING + "/" + History.START, Alert.Status.RESOLVED, 1),
            tuple(RISING + "/" + RISES, Alert.Status.FIRING, 2),
            tuple(RISING + "/" + RISES, Alert.Status.RESOLVED, 2));
  }

  /** Each topic's id, and the cluster's under the empty name. */
  static Map<String, String> ids(Kafka kafka) {
    Map<String, String> ids = new TreeMap<>();
    ids.put("", Kafka.done(kafka.admin().describeCluster().clusterId()));
    Kafka.done(kafka.admin().describeTopics(TOPICS).allTopicNames())
        .forEach((name, topic) -> ids.put(name, topic.topicId().toString()));
    return ids;
  }

  private static void minute(Kafka kafka, int minute) {
    kafka.produce(History.minutes(FIRING, minute, minute + 1, 600, 12_000, 600, 600));
    kafka.produce(History.minutes(FINISHED, minute, minute + 1, 600, 600, 600, 600));
    kafka.produce(
        Stream.concat(
                History.minutes(RISING, minute, minute + 1, 600, 600, 600, 600),
                History.minutes(RISING, minute, minute + 1, 0, 0, 11_400)
                    .filter(record -> record.timestamp() >= RISES.toEpochMilli()))
            .sorted((one, other) -> one.timestamp().compareTo(other.timestamp())));
  }

  private static void watch(Kafka kafka, Path target, Path scratch) throws IOException {
    Path state = scratch.resolve("state");
    for (boolean killed : List.of(true, false)) {
      Rest rest = new Rest(scratch);
      try (Watch watch =
          new Watch(
              kafka,
              state,
              kafka.flags(FIRING),
              "--topic",
              RISING,
              WATCHING,
              "--parallelism",
              2,
              OpenTransaction.readCommitted(scratch),
              rest.flags())) {
        watch.eventually(
            () -> {
              assertThat(watch.alerts()).hasSize(1);
              assertThat(watch.gauge("lag_records", "topic=\"rides\"", "partition=\"1\""))
                  .contains(23_900.0);
            });
        settle(rest);
        if (killed) {
          watch.stop();
          for (Path job : list(state)) {
            FileUtils.deleteDirectory(job.resolve("tmp").toFile());
          }
          copy(state, target.resolve("state"));
        } else {
          copy(rest.stop(false), target.resolve("savepoint"));
          watch.ended().ok();
        }
      }
    }
  }

  private static void backfill(Kafka kafka, Path target, Path scratch) throws IOException {
    Rest rest = new Rest(scratch);
    Path run = scratch.resolve("run");
    List<String> words =
        Cli.words(
            "backfill",
            "--bootstrap-servers",
            kafka.servers(),
            BACKFILLING,
            "--out",
            run,
            "--parallelism",
            2,
            OpenTransaction.readCommitted(scratch),
            rest.flags("execution.checkpointing.interval: 1s"));
    CompletableFuture<Cli.Result> result = CompletableFuture.supplyAsync(() -> Cli.run(words));
    await()
        .atMost(Kafka.PATIENCE)
        .until(() -> Files.exists(run.resolve("alerts")) && Files.exists(run.resolve("done")));
    settle(rest);
    copy(rest.stop(false), target.resolve("backfill-savepoint"));
    assertThat(result.join().err()).contains("stopped before its end");
    FileUtils.deleteDirectory(run.resolve(".checkpoints").toFile());
    copy(run, target.resolve("backfill-run"));
  }

  /** After a few checkpoints, each reader has handed over all that it can read. */
  private static void settle(Rest rest) {
    long before = StoredData.completed(rest);
    await().atMost(Kafka.PATIENCE).until(() -> StoredData.completed(rest) > before + 4);
  }

  /** Copies a fixture, as if it had been made on this broker, which has had {@link #produce}. */
  public static Path adopt(Path fixture, Kafka kafka, Path target) throws IOException {
    copy(fixture, target);
    Map<String, String> ids = ids(kafka);
    JsonNode old = Json.MAPPER.readTree(target.resolve("ids.json").toFile());
    try (Stream<Path> files = Files.walk(target)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        // All ids have one length, so nothing moves.
        String bytes = Files.readString(file, ISO_8859_1);
        for (Map.Entry<String, String> id : ids.entrySet()) {
          bytes = bytes.replace(old.get(id.getKey()).asText(), id.getValue());
        }
        Files.writeString(file, bytes, ISO_8859_1);
      }
    }
    List<String> watched = List.of(FIRING, RISING);
    Path named = target.resolve("state").resolve(Format1.folderName(old.get("").asText(), watched));
    if (Files.exists(named)) {
      Files.move(named, named.resolveSibling(Format1.folderName(ids.get(""), watched)));
    }
    return target;
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children.toList();
    }
  }

  /** Every file under a folder, with its bytes. */
  public static Map<Path, String> contents(Path folder) throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        contents.put(file, Files.readString(file, ISO_8859_1));
      }
    }
    return contents;
  }

  public static void copy(Path from, Path to) throws IOException {
    FileUtils.copy(
        new org.apache.flink.core.fs.Path(from.toUri()),
        new org.apache.flink.core.fs.Path(to.toUri()),
        false);
  }
}
