package io.hexskew.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.count.PartialCounts;
import io.hexskew.flink.SkewJob;
import io.hexskew.flink.savepoint.KeyedState;
import io.hexskew.flink.savepoint.Savepoint;
import io.hexskew.flink.state.StateSerializer;
import io.hexskew.flink.state.StoredType;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.testing.Cli;
import io.hexskew.testing.History;
import io.hexskew.testing.Inputs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On the savepoint that format 1 left of a job on {@code eta} and {@code rides}. */
class RestoreTest {
  private static final Path FORMAT_1 =
      Path.of("src/test/resources/stored/1/jobs/savepoint").toAbsolutePath();
  private static final List<String> BOTH =
      List.of("--window", "2s", "--topic", "eta", "--topic", "rides");

  @TempDir Path folder;
  private final List<String> said = new ArrayList<>();

  @Test
  void aTopicIsDroppedOnlyWithLeaveInEitherFormat() throws Exception {
    for (String savepoint :
        List.of(FORMAT_1.toString(), restore(FORMAT_1.toString(), false, BOTH))) {
      assertThatThrownBy(() -> restore(savepoint, false, "--topic", "new"))
          .isInstanceOf(InputException.class)
          .hasMessageContainingAll("2 topics", "eta, rides", "--drop-topics");
      assertThatThrownBy(
              () ->
                  restore(
                      savepoint,
                      false,
                      "--window",
                      "2s",
                      "--topic-pattern",
                      ".*",
                      "--exclude-topic",
                      "e.*",
                      "--count",
                      "records"))
          .hasMessageContaining("incidents: eta.");

      said.clear();
      restore(savepoint, true, "--window", "2s", "--topic", "rides");
      assertThat(said.get(0)).startsWith("Dropping").endsWith("eta.");
    }
  }

  @Test
  void anotherWindowIsRefusedBeforeAJobStarts() {
    assertThatThrownBy(() -> restore(FORMAT_1.toString(), true, "--topic", "rides"))
        .hasMessageContaining("rides was made with --window 2s");
  }

  @Test
  void aMissingSavepointIsNamed() {
    assertThatThrownBy(() -> restore(folder.resolve("gone").toString(), true, BOTH))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("gone");
  }

  @Test
  void theCopyHoldsTheLagAndTheOpenWindows() throws Exception {
    Savepoint copy = Savepoint.open(restore(FORMAT_1.toString(), false, BOTH));
    JsonNode before =
        Json.MAPPER.readTree(
            Savepoint.Versioned.of(
                    Savepoint.open(FORMAT_1.toString()).list("lag/rides", "lag").get(0))
                .bytes());

    try (KeyedState<String> lag = keyed(copy, SkewJob.LAG);
        KeyedState<String> score = keyed(copy, SkewJob.SCORE);
        KeyedState<String> merge = keyed(copy, SkewJob.MERGE)) {
      JsonNode after =
          Json.MAPPER.readTree(
              Json.write(lag.of("rides", StateSerializer.value(StoredType.LAG)).value()));
      assertThat(after.at("/groups/dispatch/tracks")).isNotEmpty();
      assertThat(after).isEqualTo(before);
      assertThat(score.of("rides", StateSerializer.byWindow(StoredType.WINDOW_LAG)).values())
          .isNotEmpty()
          .allSatisfy(window -> assertThat(window.groups()).containsOnlyKeys("dispatch"));
      String hot = "rides/" + PartialCounts.bucketOf(History.cell(1));
      assertThat(merge.of(hot, StateSerializer.byWindow(StoredType.COUNTS)).keys()).hasSize(33);
    }
  }

  private static KeyedState<String> keyed(Savepoint savepoint, String uid) throws IOException {
    return savepoint.keyed(uid, StringSerializer.INSTANCE, RestoreTest.class.getClassLoader());
  }

  /** Returns the savepoint that the job would start from. */
  private String restore(String savepoint, boolean mayDrop, Object... flags) throws Exception {
    Configuration job =
        new Configuration()
            .set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint)
            .set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, mayDrop)
            .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, folder.toUri().toString());
    return new Restore(new FlinkHost(job, 1), new Configuration(), said::add)
        .ofWatch(
            Inputs.watch(Instant.now(), "--bootstrap-servers", "127.0.0.1:1", Cli.words(flags)))
        .setting(StateRecoveryOptions.SAVEPOINT_PATH, new Configuration());
  }
}
