package io.hexskew.flink.operator;

import static io.hexskew.testing.History.minute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.hexskew.count.LocalAggregator;
import io.hexskew.flink.message.Message;
import io.hexskew.flink.message.Progress;
import io.hexskew.flink.sink.Line;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.Alert;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Json;
import io.hexskew.model.Notice;
import io.hexskew.model.Window;
import io.hexskew.run.RunLayout;
import io.hexskew.testing.History;
import io.hexskew.testing.Inputs;
import io.hexskew.testing.SetClock;
import io.hexskew.testing.Starts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The two keyed operators in Flink's harness, fed as two readers would feed them. */
class MergeAndScoreTest {
  private static final KafkaInput INPUT =
      Inputs.watch(
          History.START,
          "--bootstrap-servers",
          "localhost:1",
          History.MINUTES,
          "--topic",
          "a",
          "--topic-pattern",
          "b");

  /** Fails where a message would need Kryo. */
  private static final TypeSerializer<Message> WIRE =
      Message.TYPE.createSerializer(
          new SerializerConfigImpl(new Configuration().set(PipelineOptions.GENERIC_TYPES, false)));

  private final List<Line> lines = new ArrayList<>();
  private KeyedOneInputStreamOperatorTestHarness<String, Message, Message> merge;
  private KeyedOneInputStreamOperatorTestHarness<String, Message, Line> score;

  @BeforeEach
  void startAfresh() throws Exception {
    start(null, null);
  }

  @AfterEach
  void close() throws Exception {
    merge.close();
    score.close();
  }

  @Test
  void aWindowWaitsForEveryReaderOfItsOwnTopic() throws Exception {
    count("a", 0, 30, 0, 0, 0);
    count("b", 0, 9, 9, 9, 9);
    reach("a", 0, 1);
    reach("b", 0, 1);
    reach("b", 1, 1);
    assertThat(windows()).extracting(Window::topic).containsExactly("b");

    count("a", 0, 1, 2, 3, 4);
    reach("a", 1, 1);
    assertThat(windows().get(1).counts()).containsExactly(31, 2, 3, 4);
  }

  @Test
  void openWindowsAndAnIncidentOutliveARestore() throws Exception {
    skew("a", 0, 3);
    count("a", 3, 5, 5, 5, 5);

    restore();
    for (int m = 3; m < 6; m++) {
      count("a", m, 9, 9, 9, 9);
    }
    reach("a", 0, 6);
    assertThat(windows())
        .as("progress is not stored, so the other reader must speak again")
        .hasSize(3);
    reach("a", 1, 6);

    assertThat(windows().get(3).counts()).containsExactly(14, 14, 14, 14);
    String id = "a/" + History.START;
    assertThat(alerts())
        .extracting(Alert::id, Alert::status)
        .containsExactly(tuple(id, Alert.Status.FIRING), tuple(id, Alert.Status.RESOLVED));
  }

  @Test
  void aDeletedTopicsIncidentEndsUnlessTheTopicWasNamed() throws Exception {
    for (String topic : List.of("a", "b")) {
      skew(topic, 0, 3);
      notice(topic, new Notice.Missing(minute(4)));
    }

    assertThat(alerts())
        .filteredOn(alert -> alert.reason() != null)
        .extracting(Alert::topic, Alert::reason)
        .containsExactly(tuple("b", Alert.Reason.DELETED));
  }

  @Test
  void aDroppedTopicLeavesNoState() throws Exception {
    skew("a", 0, 3);
    count("a", 3, 5, 5, 5, 5);

    send(Stream.of("a", "b").flatMap(Message.Dropped::inEveryBucket));

    assertThat(merge.numKeyedStateEntries() + score.numKeyedStateEntries()).isZero();
  }

  @Test
  void aTopicThatGrewAndWasMadeAgainAtItsOldSizeKeepsNoPhantomPartitions() throws Exception {
    notice("a", new Notice.Resized(minute(10), 8));
    notice("a", new Notice.Resized(minute(2), 4));
    reach("a", 0, 20);
    reach("a", 1, 20);

    assertThat(windows()).hasSize(20).allMatch(window -> window.counts().length == 4);
  }

  @Test
  void lagDoesNotPileUpWhileATopicIsStalled() throws Exception {
    List<Long> records = Arrays.asList(1L, null);
    GroupLag lag =
        new GroupLag(
            "g", false, records, List.of(), List.of(), List.of(), null, null, null, null, null,
            null);
    for (int m = 0; m < 500; m++) {
      notice("a", new Notice.Lag(minute(m), lag));
    }
    reach("a", 0, 500);
    reach("a", 1, 500);

    assertThat(windows())
        .filteredOn(window -> window.lag() != null)
        .hasSize(ScoreOperator.LAG_WINDOWS + 1);
    assertThat(windows().get(499).lag()).containsEntry("g", lag);
  }

  private void start(OperatorSubtaskState merged, OperatorSubtaskState scored) throws Exception {
    merge =
        new KeyedOneInputStreamOperatorTestHarness<>(
            new KeyedProcessOperator<>(new MergeOperator(INPUT.options(), false)),
            MergeOperator::key,
            Types.STRING);
    score =
        new KeyedOneInputStreamOperatorTestHarness<>(
            new KeyedProcessOperator<>(
                new ScoreOperator(INPUT.topics(), INPUT.options(), new SetClock(minute(0)))),
            Message::topic,
            Types.STRING);
    merge.setup(WIRE);
    merge.initializeState(merged);
    score.initializeState(scored);
    merge.open();
    score.open();
    for (String topic : List.of("a", "b")) {
      notice(topic, new Notice.Opened(Starts.live(topic, "id", 4).scope()));
    }
  }

  private void restore() throws Exception {
    OperatorSubtaskState merged = merge.snapshot(1, 0);
    OperatorSubtaskState scored = score.snapshot(1, 0);
    close();
    start(merged, scored);
  }

  private void skew(String topic, int from, int to) throws Exception {
    for (int m = from; m < to; m++) {
      count(topic, m, 0, 0, 0, 50);
    }
    reach(topic, 0, to);
    reach(topic, 1, to);
  }

  private void count(String topic, int minute, int... counts) throws Exception {
    LocalAggregator reader = new LocalAggregator();
    for (int p = 0; p < counts.length; p++) {
      for (int i = 0; i < counts[p]; i++) {
        reader.slot(minute(minute), p).record(History.cell(p), 10);
      }
    }
    send(reader.drain().stream().map(rows -> new Message.Counted(topic, rows)));
  }

  private void reach(String topic, int reader, int minute) throws Exception {
    send(Message.Progressed.inEveryBucket(topic, new Progress(reader, 2, 4, minute(minute))));
  }

  private void notice(String topic, Notice notice) throws Exception {
    send(Stream.of(new Message.Noticed(topic, notice)));
  }

  private void send(Stream<Message> messages) throws Exception {
    for (Message message : messages.toList()) {
      merge.processElement(shuffled(message), 0);
    }
    for (Message message : merge.extractOutputValues()) {
      score.processElement(shuffled(message), 0);
    }
    merge.getOutput().clear();
    lines.addAll(score.extractOutputValues());
    score.getOutput().clear();
  }

  private static Message shuffled(Message message) throws Exception {
    return InstantiationUtil.deserializeFromByteArray(
        WIRE, InstantiationUtil.serializeToByteArray(WIRE, message));
  }

  private List<Window> windows() {
    return published(RunLayout.WINDOWS, Window.class);
  }

  private List<Alert> alerts() {
    return published(RunLayout.ALERTS, Alert.class);
  }

  private <T> List<T> published(String kind, Class<T> type) {
    return lines.stream()
        .filter(line -> line.kind().equals(kind))
        .map(line -> Json.read(line.json(), type))
        .toList();
  }
}
