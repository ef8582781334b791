package io.hexskew.cluster;

import static io.hexskew.testing.FlinkCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.Window;
import io.hexskew.testing.Bursts;
import io.hexskew.testing.Cli;
import io.hexskew.testing.FlinkCluster;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A session cluster must get back the classes of each job that has ended. */
@Tag("long")
class MetaspaceIT {
  private static final Kafka KAFKA = Kafka.shared();
  private static final int SUBMISSIONS = 20;

  @TempDir Path folder;

  /**
   * The jobs use all that is known to hold on to a class loader: H3 and each compression codec,
   * which are native, and Kafka's clients. Submitted as an upload, they run in the job manager too.
   */
  @Test
  void twentySubmissionsLeaveNoClassLoaderBehind() throws IOException {
    String topic = compressedTopic();
    try (FlinkCluster cluster = new FlinkCluster(folder)) {
      String jar = cluster.upload();
      for (int i = 0; i < SUBMISSIONS; i++) {
        String windows = Kafka.name("windows");
        List<String> flags =
            Cli.words(
                KAFKA.flags(topic), "--window", "1m", "--from", "1h", "--window-topic", windows);
        if (i % 2 == 0) {
          cluster.awaitStatus(
              cluster.submitUploaded(jar, "backfill", flags, "--out", folder.resolve("run-" + i)),
              "FINISHED");
        } else {
          String job = cluster.submitUploaded(jar, "watch", flags);
          eventually(
              () -> assertThat(KAFKA.read(windows, Window.class)).anyMatch(w -> w.events() > 0));
          cluster.cancel(job);
        }
      }

      // Flink holds on to the latest job's for a while.
      eventually(() -> assertThat(jobLoaders(cluster.taskManager())).isLessThan(3));
      eventually(() -> assertThat(jobLoaders(cluster.jobManager())).isLessThan(3));
      try (Stream<Path> files = Files.list(cluster.tmp())) {
        assertThat(files.filter(file -> file.toString().contains("libh3")))
            .as("one for each process")
            .hasSizeBetween(1, 2);
      }
    }
  }

  private static String compressedTopic() {
    String topic = KAFKA.topic("compressed", 4);
    long time = System.currentTimeMillis() - Duration.ofMinutes(10).toMillis();
    for (String codec : List.of("gzip", "snappy", "lz4", "zstd")) {
      try (KafkaProducer<byte[], byte[]> producer =
          KAFKA.producer(Map.of("compression.type", codec))) {
        Bursts.records(topic, time, Bursts.EVEN).map(producer::send).toList().forEach(Kafka::done);
      }
    }
    return topic;
  }

  private static long jobLoaders(Process process) {
    jcmd(process, "GC.run");
    return jcmd(process, "VM.classloader_stats")
        .lines()
        .filter(line -> line.contains("ChildFirstClassLoader"))
        .count();
  }

  private static String jcmd(Process process, String command) {
    return Program.run(
            Path.of(System.getProperty("java.home"), "bin", "jcmd"), process.pid(), command)
        .ok()
        .out();
  }
}
