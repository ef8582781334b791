package io.hexskew.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.testing.Cli;
import io.hexskew.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What scripts/upgrade does when the old job has stopped and the new one does not start. */
class UpgradeScriptTest {
  private static final String OLD = "a".repeat(32);
  private static final String NEW = "b".repeat(32);

  @TempDir Path folder;

  @Test
  void anOutageOfKafkaIsWaitedOut() throws IOException {
    Cli.Result result = upgrade("Cannot connect to Kafka: no broker answered within 12 s.");

    assertThat(result.ok().out().strip()).isEqualTo(NEW);
    assertThat(result.err()).contains("no broker answered", "Trying again");
  }

  @Test
  void anyOtherFailureSaysHowToGoBack() throws IOException {
    Cli.Result result = upgrade("Cannot write to topic hexskew-alerts: not authorized.");

    assertThat(result.status()).isOne();
    assertThat(result.err())
        .contains("not authorized", "nothing is watching")
        .contains("scripts/submit --fromSavepoint file:/saved watch");
  }

  /** Flink's command line is a script, whose first real submission fails with these words. */
  private Cli.Result upgrade(String failure) throws IOException {
    Path flink =
        Files.writeString(
            Files.createDirectory(folder.resolve("bin")).resolve("flink"),
            """
            #!/usr/bin/env bash
            case "$*" in
              savepoint* | stop*) echo "Savepoint completed. Path: file:/saved" ;;
              *"--target none"*) echo "No ExecutorFactory found"; exit 1 ;;
              run*)
                mkdir "$0.failed" 2>/dev/null && echo "FAILURE" >&2 && exit 1
                echo "Job has been submitted with JobID NEW" ;;
            esac
            """
                .replace("FAILURE", failure)
                .replace("NEW", NEW));
    assertThat(flink.toFile().setExecutable(true)).isTrue();
    return Program.run(
        List.of("env", "FLINK_HOME=" + folder, "HEXSKEW_JAR=" + flink),
        List.of("scripts/upgrade", OLD, "watch", "--topic", "rides"));
  }
}
