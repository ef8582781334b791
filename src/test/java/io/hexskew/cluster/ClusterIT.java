package io.hexskew.cluster;

import static io.hexskew.testing.FlinkCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.hexskew.flink.StoredJobs;
import io.hexskew.model.Alert;
import io.hexskew.model.Cause;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import io.hexskew.testing.Bursts;
import io.hexskew.testing.Cli;
import io.hexskew.testing.FlinkCluster;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.OpenTransaction;
import io.hexskew.testing.Prometheus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The job jar, the job files and the scripts, on a real standalone cluster. */
@Tag("long")
class ClusterIT {
  private static final Kafka KAFKA = Kafka.shared();
  private static FlinkCluster cluster;

  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path home) throws IOException {
    cluster = new FlinkCluster(home);
  }

  @AfterAll
  static void stop() throws IOException {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void anAlertReachesItsTopicAndPrometheusAndOutlastsAnUpgrade() throws IOException {
    String topic = KAFKA.topic("rides.eu-west", 4);
    String retired = KAFKA.topic("retired", 4);
    String alerts = Kafka.name("alerts");
    List<String> watch =
        Cli.words(
            "watch",
            "--config",
            "jobs/live.yaml",
            KAFKA.flags(topic),
            Bursts.FLAGS,
            "--alert-topic",
            alerts,
            "--exactly-once");
    String cov = "h3_partition_skew_cov{topic='" + topic + "'}";
    String paging = "ALERTS{alertname='PartitionSkew', alertstate='firing', topic='" + topic + "'}";
    try (Prometheus prometheus = new Prometheus(folder, cluster.metricsPort());
        Bursts traffic = new Bursts(KAFKA, topic)) {
      String job = FlinkCluster.jobId(cluster.run("scripts/submit", watch, "--topic", retired));
      eventually(
          () -> {
            traffic.more(Bursts.SKEWED);
            assertThat(KAFKA.read(alerts, Alert.class)).isNotEmpty();
            assertThat(prometheus.values(cov)).containsExactly(Math.sqrt(3));
            assertThat(prometheus.query(paging)).hasSize(1);
          });
      Alert firing = KAFKA.read(alerts, Alert.class).get(0);
      assertThat(firing.hotPartition()).isEqualTo(3);
      assertThat(firing.cause()).isEqualTo(Cause.HOT_CELL);

      Cli.Result dropping = cluster.run("scripts/upgrade", job, watch);
      assertThat(dropping.refused())
          .contains("incidents: " + retired + ".", "--drop-topics", "runs on unchanged");
      assertThat(cluster.status(job)).isEqualTo("RUNNING");

      String upgraded =
          cluster
              .run("scripts/upgrade", job, "--drop-topics", watch, "--parallelism", 3)
              .ok()
              .out()
              .strip();
      assertThat(cluster.status(job)).isEqualTo("FINISHED");
      eventually(
          () -> {
            traffic.more(Bursts.EVEN);
            assertThat(prometheus.values(cov)).containsExactly(0.0);
            assertThat(KAFKA.read(alerts, Alert.class))
                .extracting(Alert::id, Alert::status)
                .containsExactly(
                    tuple(firing.id(), Alert.Status.FIRING),
                    tuple(firing.id(), Alert.Status.RESOLVED));
          });
      assertThat(prometheus.values("count(last_over_time(" + cov + "[1h]))")).containsExactly(1.0);
      assertThat(prometheus.values("changes(ALERTS_FOR_STATE{alertname='PartitionSkew'}[1h])"))
          .as("it fired once")
          .containsExactly(0.0);
      assertThat(prometheus.ruleErrors()).isEmpty();
      cluster.cancel(upgraded);
    }
    assertThat(cluster.logs()).contains(topic + "/").doesNotContain("maxAllowedWatermark");
  }

  @Test
  void aBackfillLeavesTheSameRunAsAnEmbeddedOne() throws IOException {
    String topic = KAFKA.topic("history", 4);
    long start = Instant.parse("2024-03-04T00:00:00Z").toEpochMilli();
    KAFKA.produce(
        IntStream.range(0, 300)
            .boxed()
            .flatMap(
                i ->
                    Bursts.records(
                        topic,
                        start + i * 60_000L,
                        List.of(10, i % 7, 5, i % 100 < 40 ? 200 : 8))));
    List<String> flags =
        Cli.words(
            "--config", "jobs/backfill.yaml", KAFKA.flags(topic), "--to", "2024-03-04T05:00:00Z");
    Path there = folder.resolve("cluster");
    Path here = folder.resolve("embedded");

    assertThat(cluster.flink("info", cluster.jar(), "backfill", flags, "--out", there).ok().out())
        .contains("Execution Plan");
    Cli.Result result = cluster.flink("run", cluster.jar(), "backfill", flags, "--out", there).ok();
    RunFolder embedded = Cli.backfill(here, flags);

    assertThat(embedded.alerts(topic)).hasSize(6);
    assertThat(result.out()).contains(topic, "Run: " + there);
    assertThat(lines(there))
        .containsKeys(RunLayout.WINDOWS, RunLayout.ALERTS)
        .isEqualTo(lines(here));
  }

  @Test
  void aMistakeIsASentenceAndStatusTwo() {
    Cli.Result result =
        cluster.flink("run", cluster.jar(), "watch", KAFKA.flags("rides"), "--window", "soon");

    assertThat(result.refused()).contains("--window takes");
    assertThat(result.out()).doesNotContain("\tat ");
  }

  /**
   * The jar of format 1 is not at hand, so a script answers for its job with the fixture. All else
   * goes to Flink's real command line.
   */
  @Test
  void aJobOfFormat1IsUpgradedAndItsSavepointSubmitted() throws IOException {
    try (Kafka kafka = new Kafka(Map.of())) {
      StoredJobs.produce(kafka).forEach(OpenTransaction::close);
      Path savepoint =
          StoredJobs.adopt(
                  Path.of("src/test/resources/stored/1/jobs"), kafka, folder.resolve("old"))
              .resolve("savepoint");
      Map<Path, String> before = StoredJobs.contents(savepoint);
      Path flink =
          Files.writeString(
              Files.createDirectory(folder.resolve("bin")).resolve("flink"),
              """
              #!/usr/bin/env bash
              case $1 in
                savepoint | stop) echo "Savepoint completed. Path: SAVEPOINT" ;;
                *) unset FLINK_HOME; exec "REAL" "$@" ;;
              esac
              """
                  .replace("SAVEPOINT", savepoint.toUri().toString())
                  .replace("REAL", cluster.commandLine().toString()));
      assertThat(flink.toFile().setExecutable(true)).isTrue();

      for (List<String> script :
          List.of(
              Cli.words("env", "FLINK_HOME=" + folder, "scripts/upgrade", "a".repeat(32)),
              Cli.words("scripts/submit", "--fromSavepoint", savepoint))) {
        String alerts = Kafka.name("alerts");
        Cli.Result result =
            cluster.run(
                script,
                List.of("watch", "--parallelism", 3, "--alert-topic", alerts),
                StoredJobs.watching(kafka));

        assertThat(result.ok().err()).contains("is of format 1");
        eventually(() -> StoredJobs.assertGoneOn(kafka.read(alerts, Alert.class)));
        cluster.cancel(result.out().replaceAll("(?s).*(\\p{XDigit}{32})\\s*", "$1"));
      }
      assertThat(StoredJobs.contents(savepoint)).isEqualTo(before);
    }
  }

  /** The sorted lines under each top-level name of a run. Part files are named at random. */
  private static Map<String, List<String>> lines(Path run) throws IOException {
    Map<String, List<String>> lines = new TreeMap<>();
    try (Stream<Path> files = Files.walk(run)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        lines
            .computeIfAbsent(run.relativize(file).getName(0).toString(), name -> new ArrayList<>())
            .addAll(Files.readAllLines(file));
      }
    }
    lines.remove("report.html");
    lines.values().forEach(Collections::sort);
    return lines;
  }
}
