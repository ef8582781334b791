package io.hexskew.flink.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.flink.SkewJob;
import io.hexskew.flink.savepoint.KeyedState;
import io.hexskew.flink.savepoint.Savepoint;
import io.hexskew.flink.source.SourceState;
import io.hexskew.model.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every value in a savepoint of format 2 is restored, at the place that changed-since-2 gives. */
class StoredFieldsTest {
  private static final Path STORED = Path.of("src/test/resources/stored").toAbsolutePath();

  record Saved(long offset, List<String> names, @Nullable String note) {}

  @ParameterizedTest
  @ValueSource(
      strings = {
        "savepoint",
        "jobs/savepoint",
        "jobs/backfill-savepoint",
        "jobs/state/eta-eb88d541/checkpoints/01cafb5f28efe08ac81d6147fc3824c5/chk-7"
      })
  void everyFieldOfFormat2IsRestored(String name) throws Exception {
    Path folder = STORED.resolve("2").resolve(name);
    List<JsonNode> saved = documentsIn(folder);
    List<Map<String, String>> restored =
        restore(Savepoint.open(folder.toString())).stream().map(StoredFields::of).toList();
    assertThat(restored).hasSizeGreaterThan(30).hasSameSizeAs(saved);

    StoredFields format2 = new StoredFields(2);
    for (JsonNode document : saved) {
      Map<String, String> expected = format2.moved(document);
      if (restored.stream()
          .noneMatch(fields -> fields.entrySet().containsAll(expected.entrySet()))) {
        List<String> lost =
            restored.stream()
                .map(fields -> lost(expected, fields))
                .min((a, b) -> a.size() - b.size())
                .orElseThrow();
        assertThat(lost.stream().limit(20)).as("saved, and not restored").isEmpty();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'offset':7,'names':[],'note':null,'position':7}",
        "{'names':[],'note':null}",
        "{'offset':7,'note':null}",
        "{'offset':null,'names':[],'note':null}",
        "{'offset':7.5,'names':[],'note':null}"
      })
  void anUnknownOrMissingFieldIsRefusedInEveryFormat(String json) {
    for (int format = 2; format <= JsonSerializer.FORMAT; format++) {
      int version = format;
      assertThatThrownBy(() -> new JsonSerializer<>(Saved.class).deserialize(version, bytes(json)))
          .isInstanceOf(IOException.class);
    }
  }

  @Test
  void onlyFormat2IsMigratedAndMayLeaveNullOut() throws IOException {
    JsonSerializer<Saved> serializer =
        new JsonSerializer<>(
            Saved.class,
            List.of(new Migration(Saved.class, json -> Migration.rename(json, "at", "offset"))));
    Saved saved = new Saved(7, List.of(), null);
    assertThat(serializer.deserialize(2, bytes("{'at':7,'names':[]}"))).isEqualTo(saved);
    assertThat(serializer.deserialize(3, serializer.serialize(saved))).isEqualTo(saved);
    assertThatThrownBy(() -> serializer.deserialize(3, bytes("{'offset':7,'names':[]}")))
        .hasMessageContaining("note");
  }

  private static byte[] bytes(String json) {
    return json.replace('\'', '"').getBytes(UTF_8);
  }

  private static List<String> lost(Map<String, String> expected, Map<String, String> actual) {
    return expected.entrySet().stream()
        .filter(field -> !actual.entrySet().contains(field))
        .map(Object::toString)
        .toList();
  }

  /** Finds the JSON by its frame of version and length, so no code under test takes part. */
  private static List<JsonNode> documentsIn(Path folder) throws IOException {
    List<JsonNode> documents = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        byte[] bytes = Files.readAllBytes(file);
        String text = new String(bytes, ISO_8859_1);
        for (int at = text.indexOf("{\""); at >= 0; at = text.indexOf("{\"", at + 1)) {
          ByteBuffer frame = ByteBuffer.wrap(bytes, at - 8, 8);
          if (frame.getInt() == 2) {
            documents.add(Json.MAPPER.readTree(bytes, at, frame.getInt()));
          }
        }
      }
    }
    return documents;
  }

  private static List<JsonNode> restore(Savepoint savepoint) throws Exception {
    List<JsonNode> state = new ArrayList<>();
    state.add(
        saveAgain(
            SourceState.ENUMERATOR,
            savepoint.enumerator(SkewJob.COUNT).read(SourceState.ENUMERATOR)));
    for (Savepoint.Versioned split : savepoint.splits(SkewJob.COUNT)) {
      state.add(saveAgain(SourceState.SPLIT, split.read(SourceState.SPLIT)));
    }
    for (String uid : List.of(SkewJob.MERGE, SkewJob.LAG, SkewJob.SCORE)) {
      try (KeyedState<String> keyed =
          savepoint.keyed(uid, StringSerializer.INSTANCE, Savepoint.class.getClassLoader())) {
        values(keyed, StoredType.TOPIC, state);
        values(keyed, StoredType.LAG, state);
        byWindow(keyed, StoredType.COUNTS, state);
        byWindow(keyed, StoredType.SUMMARIES, state);
        byWindow(keyed, StoredType.WINDOW_LAG, state);
      }
    }
    return state;
  }

  private static <T> void values(KeyedState<String> keyed, StoredType<T> type, List<JsonNode> state)
      throws Exception {
    for (String key : keyed.keys(StateSerializer.value(type))) {
      state.add(saveAgain(type.json(), keyed.of(key, StateSerializer.value(type)).value()));
    }
  }

  private static <T> void byWindow(
      KeyedState<String> keyed, StoredType<T> type, List<JsonNode> state) throws Exception {
    for (String key : keyed.keys(StateSerializer.byWindow(type))) {
      for (T value : keyed.of(key, StateSerializer.byWindow(type)).values()) {
        state.add(saveAgain(type.json(), value));
      }
    }
  }

  /** After a round through today's format. */
  private static <T> JsonNode saveAgain(JsonSerializer<T> json, T value) throws IOException {
    return Json.MAPPER.readTree(
        json.serialize(json.deserialize(JsonSerializer.FORMAT, json.serialize(value))));
  }
}
