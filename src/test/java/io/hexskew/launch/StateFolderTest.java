package io.hexskew.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexskew.flink.StoredJobs;
import io.hexskew.flink.format1.Format1;
import io.hexskew.flink.savepoint.Savepoint;
import io.hexskew.launch.spec.TopicSubscription;
import io.hexskew.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On the state that format 1 left of a job on {@code eta} and {@code rides}. */
class StateFolderTest {
  private static final Path FIXTURE = Path.of("src/test/resources/stored/1/jobs");

  @TempDir Path root;
  private final List<String> said = new ArrayList<>();
  private String cluster;
  private Path old;

  @BeforeEach
  void copy() throws IOException {
    StoredJobs.copy(FIXTURE.resolve("state"), root.resolve("state"));
    root = root.resolve("state");
    old = RetainedCheckpoints.children(root).get(0);
    cluster = Json.MAPPER.readTree(FIXTURE.resolve("ids.json").toFile()).get("").asText();
  }

  @Test
  void aFolderOfFormat1IsReadButNotWritten() throws IOException {
    Map<Path, String> before = StoredJobs.contents(old);
    for (int start = 0; start < 2; start++) {
      try (StateFolder state = lock("rides", "new")) {
        assertThat(state.path()).isNotEqualTo(old);
        assertThat(restored(state)).startsWith(old);
      }
    }

    assertThat(StoredJobs.contents(old)).isEqualTo(before);
    assertThat(RetainedCheckpoints.children(root)).hasSize(2);
  }

  @Test
  void aJobKeepsItsFolderAsItsTopicsChange() throws Exception {
    Path checkpoint = checkpoint(7);
    for (TopicSubscription topics :
        List.of(
            TopicSubscription.of("rides"),
            TopicSubscription.of("a", "rides"),
            new TopicSubscription(List.of(), List.of(Pattern.compile("r.*")), List.of(), Set.of()),
            TopicSubscription.of("eta", "rides"))) {
      try (StateFolder state = StateFolder.lock(root, cluster, topics, said::add)) {
        assertThat(restored(state)).isEqualTo(checkpoint);
      }
    }
    assertThat(said).isEmpty();
  }

  @Test
  void aJobThatExcludesAllThatItHadKeepsItsFolder() throws Exception {
    Path checkpoint = checkpoint(7);
    List<Pattern> all = List.of(Pattern.compile(".*"));
    for (List<Pattern> excluded :
        List.of(List.<Pattern>of(), List.of(Pattern.compile("eta|rides")))) {
      TopicSubscription topics = new TopicSubscription(List.of(), all, excluded, Set.of());
      try (StateFolder state = StateFolder.lock(root, cluster, topics, said::add)) {
        assertThat(restored(state)).isEqualTo(checkpoint);
      }
    }
  }

  @Test
  void jobsOnOtherTopicsOrClustersRunSideBySide() throws Exception {
    checkpoint(7);
    try (StateFolder rides = lock("rides");
        StateFolder eta = lock("eta");
        StateFolder elsewhere =
            StateFolder.lock(root, "other", TopicSubscription.of("rides"), said::add)) {
      assertThat(List.of(rides.path(), eta.path(), elsewhere.path())).doesNotHaveDuplicates();
      assertThat(restored(eta)).isNull();
      assertThat(restored(elsewhere)).isNull();
      assertThatThrownBy(() -> lock("fares", "rides")).hasMessageContaining("already watches");
    }
  }

  @Test
  void whenTwoJobsBecomeOneTheTopicsThatStartAfreshAreNamed() throws Exception {
    checkpoint(7);
    lock("fares").close();

    lock("eta", "rides", "fares").close();

    assertThat(said).singleElement().asString().contains("state of fares", "starts afresh");
  }

  @ParameterizedTest
  @ValueSource(strings = {"empty", "cut", "garbled"})
  void aDamagedCheckpointIsNamedAndAnOlderOneIsUsed(String damage) throws Exception {
    Path older = checkpoint(9);
    Path newest = checkpoint(10);
    String bytes = Files.readString(newest.resolve("_metadata"), ISO_8859_1);
    Files.writeString(
        newest.resolve("_metadata"),
        switch (damage) {
          case "empty" -> "";
          case "cut" -> bytes.substring(0, bytes.length() / 2);
          default -> bytes.replace("\"scorer\":{", "\0\0\0\0\0\0\0\0\0\0");
        },
        ISO_8859_1);

    try (StateFolder state = lock("eta", "rides")) {
      assertThat(restored(state)).isEqualTo(older);
      assertThat(state.path().resolve("damaged/run-chk-10/_metadata")).exists();
    }
    assertThat(String.join("\n", said))
        .contains(newest + " is damaged", "older checkpoint " + older);
  }

  @Test
  void startingAfreshForLackOfAWholeCheckpointIsSaid() throws Exception {
    Files.writeString(checkpoint(7).resolve("_metadata"), "rubbish");

    try (StateFolder state = lock("eta", "rides")) {
      assertThat(restored(state)).isNull();
    }
    assertThat(said).last().asString().contains("No whole checkpoint is left");
  }

  /** Leaves a checkpoint in today's format, as a run on both topics would. */
  private Path checkpoint(int number) throws Exception {
    try (StateFolder state = lock("eta", "rides")) {
      Path checkpoint = state.path().resolve("checkpoints/run/chk-" + number);
      Format1.of(Savepoint.open(FIXTURE.resolve("savepoint").toAbsolutePath().toString()))
          .rewrite(new org.apache.flink.core.fs.Path(checkpoint.toUri()), topic -> true, Map.of());
      return checkpoint;
    }
  }

  private StateFolder lock(String... topics) {
    return StateFolder.lock(root, cluster, TopicSubscription.of(topics), said::add);
  }

  private static Path restored(StateFolder state) throws IOException {
    return state
        .prepare()
        .getOptional(StateRecoveryOptions.SAVEPOINT_PATH)
        .map(Path::of)
        .orElse(null);
  }
}
