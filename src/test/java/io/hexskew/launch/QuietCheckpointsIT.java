package io.hexskew.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Kafka;
import io.hexskew.testing.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class QuietCheckpointsIT {
  @TempDir Path folder;

  /** At this interval a checkpoint is always under way when the job ends. */
  @Test
  void aScanThatSucceedsPrintsNothingOfItsCheckpoints() throws IOException {
    Kafka kafka = Kafka.shared();
    String topic = kafka.topic("scanned", 4);
    kafka.produce(History.minutes(topic, 0, 10, 50, 50, 50, 50));
    Path job =
        Files.writeString(folder.resolve("job.yaml"), "execution.checkpointing.interval: 10 ms\n");

    try (Launched scan =
        new Launched(
            Launched.release(),
            folder,
            Cli.words("scan", kafka.flags(topic), "--from", History.START, "--config", job))) {
      Cli.Result result = scan.ended();
      result.ok();
      assertThat(result.out()).contains(topic);
      assertThat(result.err()).doesNotContainIgnoringCase("checkpoint");
    }
  }
}
