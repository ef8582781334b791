package io.hexskew.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.demo.Broker;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.Alert;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.EveryCommand;
import io.hexskew.testing.FlinkCluster;
import io.hexskew.testing.Inputs;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both jobs start from typed settings, in a process that has no picocli. */
@Tag("long")
class WithoutCliIT {
  private static final Kafka KAFKA = Kafka.shared();

  @TempDir Path folder;

  /** Takes a folder with the settings of two jobs, and an alert topic. */
  static final class Jobs {
    public static void main(String[] args) throws Exception {
      Path folder = Path.of(args[0]);
      FlinkHost host = new FlinkHost(new Configuration(), 1);
      KafkaInput history =
          SerializationUtils.deserialize(Files.readAllBytes(folder.resolve("history")));
      KafkaInput live = SerializationUtils.deserialize(Files.readAllBytes(folder.resolve("live")));
      try (KafkaAdmin admin = KafkaAdmin.connect(history.access())) {
        Backfill.ofTopics(admin, history)
            .run(host, new OutFolder(folder.resolve("run").toString()), List.of(), null);
      }
      new LiveJob(live, new KafkaOutputs(args[1], null, false), System.out::println)
          .runEmbedded(host, folder.resolve("state"), Integer.parseInt(args[2]));
    }
  }

  @Test
  void aBackfillAndAWatchFindTheSkew() throws IOException {
    String topic = KAFKA.topic("typed", 4);
    String alerts = Kafka.name("alerts");
    EveryCommand.skew(KAFKA, topic);
    List<String> flags = Cli.words(KAFKA.flags(topic), "--from", "1h", "--alert-topic", alerts);
    Files.write(folder.resolve("history"), SerializationUtils.serialize(Inputs.backfill(flags)));
    Files.write(
        folder.resolve("live"), SerializationUtils.serialize(Inputs.watch(Instant.now(), flags)));
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.contains("picocli"))
            .collect(Collectors.joining(File.pathSeparator));
    Path log = folder.resolve("log");

    Process jobs =
        Program.start(
            new ProcessBuilder(
                Cli.words(
                    Path.of(System.getProperty("java.home"), "bin", "java"),
                    List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + folder),
                    List.of("-cp", classPath, Jobs.class.getName()),
                    List.of(folder, alerts, Broker.freePort()))),
            log);
    try {
      FlinkCluster.eventually(
          () -> assertThat(KAFKA.read(alerts, Alert.class)).as(Files.readString(log)).isNotEmpty());
    } finally {
      Program.kill(jobs);
    }

    assertThat(RunFolder.open(folder.resolve("run")).alerts(topic)).isNotEmpty();
  }
}
