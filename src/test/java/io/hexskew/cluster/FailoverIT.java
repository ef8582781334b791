package io.hexskew.cluster;

import static io.hexskew.testing.FlinkCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.hexskew.model.Alert;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import io.hexskew.testing.Cli;
import io.hexskew.testing.FlinkCluster;
import io.hexskew.testing.Flow;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Minio;
import io.hexskew.testing.OpenTransaction;
import io.hexskew.testing.Results;
import io.hexskew.testing.ZooKeeper;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.IOUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The settings of jobs/flink-deployment.yaml in application clusters whose job manager is killed.
 * MinIO stands in for S3, and ZooKeeper for the leader election of Kubernetes.
 */
@Tag("long")
class FailoverIT {
  private static JsonNode deployment;
  private static ZooKeeper zooKeeper;
  private static Minio minio;

  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path home) throws IOException {
    deployment =
        new YAMLMapper().readTree(Path.of("jobs", "flink-deployment.yaml").toFile()).get("spec");
    zooKeeper = new ZooKeeper(home);
    minio = new Minio(home);
  }

  @AfterAll
  static void stop() throws Exception {
    IOUtils.closeAll(minio, zooKeeper);
  }

  @Test
  void aWatchIsSubmittedWhileKafkaIsAwayAndKeepsItsIncident() throws IOException {
    try (Kafka kafka = new Kafka(Map.of())) {
      String topic = kafka.topic("rides", 4);
      String idle = kafka.topic("idle", 4);
      Map<String, String> settings = settings(kafka, topic + ";" + idle);
      settings.putAll(
          Map.of("hexskew.window", "2s", "hexskew.grace", "4s", "hexskew.window-topic", "windows"));
      kafka.broker().close();

      try (FlinkCluster cluster = application(settings, deployment.at("/job/args/0").asText())) {
        eventually(
            () -> assertThat(cluster.logs()).contains("The job starts, and waits for Kafka"));
        eventually(() -> cluster.awaitStatus(cluster.onlyJob(), "RUNNING"));
        kafka.broker().start();
        try (Flow traffic = new Flow(kafka, topic, 0, 0, 0, 1)) {
          eventually(() -> assertThat(kafka.read("hexskew-alerts", Alert.class)).isNotEmpty());
          String job = cluster.onlyJob();
          cluster.checkpoint(job);
          assertThat(minio.list(Minio.BUCKET + "/hexskew/checkpoints")).contains(job);

          cluster.killTaskManager();
          cluster.restartJobManager();
          cluster.startTaskManager();
          cluster.awaitStatus(job, "RUNNING");
          traffic.change(1, 1, 1, 1);

          eventually(() -> assertThat(kafka.read("hexskew-alerts", Alert.class)).hasSize(2));
          List<Alert> alerts = kafka.read("hexskew-alerts", Alert.class);
          assertThat(alerts)
              .extracting(Alert::id, Alert::status)
              .containsExactly(
                  tuple(alerts.get(0).id(), Alert.Status.FIRING),
                  tuple(alerts.get(0).id(), Alert.Status.RESOLVED));
          assertThat(kafka.read("windows", Window.class)).extracting(Window::topic).contains(idle);
        }
      }
    }
  }

  /** A transaction holds it half way, with its incident open, until the job manager is back. */
  @Test
  void aBackfillIntoS3EndsAsAnUndisturbedOneDoes() throws IOException {
    Kafka kafka = Kafka.shared();
    String topic = kafka.topic("history", 4);
    String out = Minio.BUCKET + "/runs/monday";
    kafka.produce(History.minutes(topic, 0, 10, 50, 1000, 50, 50));
    OpenTransaction held =
        new OpenTransaction(kafka, Kafka.record(topic, 0, History.minute(10), "held"));
    kafka.produce(History.minutes(topic, 10, 20, 100, 100, 100, 100));
    List<String> flags =
        Cli.words(
            History.MINUTES,
            List.of("--to", Instant.ofEpochMilli(History.minute(20))),
            OpenTransaction.readCommitted(folder));

    try (FlinkCluster cluster =
        application(settings(kafka, topic), "backfill", flags, "--out", out)) {
      eventually(() -> assertThat(minio.list(out + "/" + RunLayout.ALERTS)).isNotEmpty());
      cluster.restartJobManager();
      cluster.awaitStatus(cluster.onlyJob(), "RUNNING");
      held.close();
      assertThat(cluster.awaitEnd()).as("the job manager's exit status").isZero();
    }

    RunFolder run = RunFolder.open(minio.download(out, folder.resolve("downloaded")));
    RunFolder undisturbed = Cli.backfill(folder.resolve("whole"), kafka.flags(topic), flags);
    assertThat(run.alerts(topic))
        .extracting(Alert::status)
        .containsExactly(Alert.Status.FIRING, Alert.Status.RESOLVED);
    assertThat(Results.json(run.alerts(topic))).isEqualTo(Results.json(undisturbed.alerts(topic)));
    assertThat(run.windows(topic)).hasSize(20);
    assertThat(Results.json(run.windows(topic)))
        .isEqualTo(Results.json(undisturbed.windows(topic)));
  }

  private FlinkCluster application(Map<String, String> settings, Object... args)
      throws IOException {
    assertThat(deployment.toString()).contains("flink-" + minio.plugIn().getFileName());
    return FlinkCluster.application(folder, settings, List.of(minio.plugIn()), args);
  }

  private static Map<String, String> settings(Kafka kafka, String topics) {
    Map<String, String> settings = new HashMap<>(minio.settings());
    deployment
        .get("flinkConfiguration")
        .properties()
        .forEach(setting -> settings.put(setting.getKey(), setting.getValue().asText()));
    settings.remove("metrics.reporter.prom.port");
    settings.putAll(
        Map.of(
            "hexskew.bootstrap-servers",
            kafka.servers(),
            "hexskew.topic",
            topics,
            "execution.checkpointing.interval",
            "2s",
            "high-availability.type",
            "zookeeper",
            "high-availability.cluster-id",
            Kafka.name("cluster"),
            "high-availability.zookeeper.quorum",
            zooKeeper.address(),
            "high-availability.zookeeper.client.tolerate-suspended-connections",
            "true",
            "high-availability.zookeeper.client.session-timeout",
            Kafka.PATIENCE.dividedBy(15).toMillis() + "ms"));
    return settings;
  }
}
