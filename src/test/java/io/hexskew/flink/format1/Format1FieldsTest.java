package io.hexskew.flink.format1;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hexskew.count.PartialCounts;
import io.hexskew.flink.SkewJob;
import io.hexskew.flink.savepoint.KeyedState;
import io.hexskew.flink.savepoint.Savepoint;
import io.hexskew.flink.source.EnumeratorState;
import io.hexskew.flink.source.PartitionSplit;
import io.hexskew.flink.source.SourceState;
import io.hexskew.flink.state.StateSerializer;
import io.hexskew.flink.state.StoredFields;
import io.hexskew.flink.state.StoredType;
import io.hexskew.flink.state.TopicState;
import io.hexskew.model.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every value that a watch of format 1 saved is in the copy that today's job starts from. */
class Format1FieldsTest {
  @TempDir Path folder;
  private Savepoint old;
  private Savepoint copy;

  @ParameterizedTest
  @ValueSource(strings = {"savepoint", "jobs/savepoint"})
  void everyFieldIsRestored(String name) throws Exception {
    old = Savepoint.open(Path.of("src/test/resources/stored/1", name).toAbsolutePath().toString());
    Format1 format1 = Format1.of(old);
    // A topic that is no longer watched is copied too, so that the job resolves its incident.
    format1.rewrite(new org.apache.flink.core.fs.Path(folder.toUri()), unused -> false, Map.of());
    copy = Savepoint.open(folder.toString());

    assertThat(format1.topics()).isNotEmpty();
    for (String topic : format1.topics()) {
      SavedTopic saved = SavedTopic.read(old, topic, new PojoLoader());
      assertLedger(saved);
      assertCounts(saved);
      assertLag(saved);
      assertSplits(topic);
    }
  }

  private void assertLedger(SavedTopic saved) throws Exception {
    ObjectNode ledger = Json.MAPPER.valueToTree(saved.ledger());
    if (saved.ledger().lastWindow() != null) {
      ledger.set("last_window", Json.MAPPER.readTree(saved.ledger().lastWindow()));
    }
    if (!saved.ledger().rule().firing()) {
      ledger.remove("incident");
      ledger.withObjectProperty("rule").remove("since");
    }
    try (KeyedState<String> score = keyed(SkewJob.SCORE)) {
      TopicState state = score.of(saved.name(), StateSerializer.value(StoredType.TOPIC)).value();
      assertHolds(state, Json.MAPPER.createObjectNode().set("ledger", ledger));
      assertThat(state.scorer().alerter().rule().firing())
          .isEqualTo(saved.ledger().rule().firing());
      assertThat(score.of(saved.name(), StateSerializer.byWindow(StoredType.SUMMARIES)).keys())
          .hasSameSizeAs(saved.summaries());
    }
  }

  /** Cell 0 counted records without a cell, 1 bytes and 2 late records. */
  private void assertCounts(SavedTopic saved) throws Exception {
    assertThat(saved.counts()).isNotEmpty();
    try (KeyedState<String> merge = keyed(SkewJob.MERGE)) {
      for (Pojos.Counts rows : saved.counts()) {
        PartialCounts counts =
            merge
                .of(saved.name() + "/" + rows.bucket(), StateSerializer.byWindow(StoredType.COUNTS))
                .get(rows.window());
        Map<String, Long> restored = new HashMap<>();
        for (int i = 0; i < counts.cellKeys().size(); i++) {
          restored.put(
              counts.cellKeys().ids()[i] + "@" + counts.cellKeys().partitions()[i],
              counts.cellKeys().events()[i]);
        }
        List.of(counts.loads())
            .forEach(
                load -> {
                  restored.put("0@" + load.partition(), load.unkeyed());
                  restored.put("1@" + load.partition(), load.bytes());
                  restored.put("2@" + load.partition(), load.late());
                });
        for (int i = 0; i < rows.cells().length; i++) {
          assertThat(restored)
              .containsEntry(rows.cells()[i] + "@" + rows.partitions()[i], rows.amounts()[i]);
        }
      }
    }
  }

  private void assertLag(SavedTopic saved) throws Exception {
    try (KeyedState<String> lag = keyed(SkewJob.LAG);
        KeyedState<String> score = keyed(SkewJob.SCORE)) {
      for (byte[] framed : old.list("lag/" + saved.name(), "lag")) {
        assertHolds(
            lag.of(saved.name(), StateSerializer.value(StoredType.LAG)).value(),
            Json.MAPPER.readTree(Savepoint.Versioned.of(framed).bytes()));
      }
      for (Map.Entry<Long, Map<String, String>> window : saved.windowLag().entrySet()) {
        for (Map.Entry<String, String> group : window.getValue().entrySet()) {
          assertHolds(
              score
                  .of(saved.name(), StateSerializer.byWindow(StoredType.WINDOW_LAG))
                  .get(window.getKey())
                  .groups()
                  .get(group.getKey()),
              Json.MAPPER.readTree(group.getValue()));
        }
      }
    }
  }

  private void assertSplits(String topic) throws Exception {
    Lanes lanes = Lanes.read(old, "count/" + topic);
    EnumeratorState source = copy.enumerator(SkewJob.COUNT).read(SourceState.ENUMERATOR);
    assertThat(source.topics().get(topic))
        .isEqualTo(new EnumeratorState.Counting(lanes.window(), lanes.count(), Long.MAX_VALUE));
    List<PartitionSplit> splits =
        source.unassigned().stream()
            .filter(split -> split.topic().scope().topic().equals(topic))
            .toList();
    assertThat(splits).hasSize(lanes.byId().get(0).partitions());
    for (PartitionSplit split : splits) {
      Lanes.Lane lane = lanes.byId().get(split.id());
      assertThat(split.topic().scope().from().toEpochMilli()).isEqualTo(lane.range().from());
      assertThat(split.topic().scope().openStart()).isEqualTo(lane.range().open());
      assertThat(split.seen().topicId()).isEqualTo(lane.topicId());
      assertThat(split.seen().time()).isEqualTo(lane.seen());
      assertThat(split.seen().floor()).isLessThanOrEqualTo(lane.floor());
      assertThat(split.positions())
          .extracting(
              at -> at.partition(),
              at -> at.offset(),
              at -> at.clock().floor(),
              at -> at.clock().lost())
          .containsExactlyElementsOf(
              lane.cursors().stream()
                  .map(at -> tuple(at.partition(), at.offset(), at.floor(), at.lost()))
                  .toList());
    }
  }

  private static void assertHolds(Object restored, JsonNode saved) throws IOException {
    assertThat(StoredFields.of(Json.MAPPER.readTree(Json.write(restored))))
        .containsAllEntriesOf(new StoredFields(1).moved(saved));
  }

  private KeyedState<String> keyed(String uid) throws IOException {
    return copy.keyed(uid, StringSerializer.INSTANCE, getClass().getClassLoader());
  }
}
