package io.hexskew.flink.operator;

import static io.hexskew.testing.History.minute;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.WindowSummary;
import io.hexskew.flink.message.Message;
import io.hexskew.flink.message.Progress;
import io.hexskew.flink.sink.Line;
import io.hexskew.flink.source.PartitionSplit;
import io.hexskew.flink.state.StateMasking;
import io.hexskew.flink.state.TopicState;
import io.hexskew.key.KeyMask;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.format.KeyDecoder;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.Notice;
import io.hexskew.model.Scope;
import io.hexskew.testing.History;
import io.hexskew.testing.Inputs;
import io.hexskew.testing.SetClock;
import io.hexskew.testing.Starts;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that showed keys is resumed with {@code --mask-keys}. */
class MaskingOperatorTest {
  private static final byte[] HOT = "ada@example.com".getBytes(UTF_8);
  private static final long ID = OpaqueKey.idOf(HOT);

  private KeyedOneInputStreamOperatorTestHarness<String, Message, Message> merge;
  private KeyedOneInputStreamOperatorTestHarness<String, Message, Line> score;
  private KafkaInput input;

  @AfterEach
  void close() throws Exception {
    if (merge != null) {
      merge.close();
      score.close();
    }
  }

  /** After a launch at minute 5, the alert on the minutes before is withheld in state. */
  @ParameterizedTest
  @ValueSource(ints = {0, 5})
  void oldTextIsNeitherSentNorCheckpointed(int launch) throws Exception {
    start(launch, null, null);
    for (int m = 0; m < 5; m++) {
      count(m, true);
    }
    reach(3);
    // Half of the buckets close another window, which then waits in the score operator.
    send(Message.Progressed.inEveryBucket("a", progress(4)).limit(16));
    assertThat(sent()).contains("ada@");
    OperatorSubtaskState merged = merge.snapshot(1, 0);
    OperatorSubtaskState scored = score.snapshot(1, 0);
    assertThat(List.of(text(merged), text(scored))).allMatch(state -> state.contains("ada@"));
    close();

    start(launch, merged, scored, "--mask-keys");

    assertThat(text(merge.snapshot(2, 0)) + text(score.snapshot(2, 0)))
        .doesNotContain("@example.com");
    for (int m = 5; m < 16; m++) {
      count(m, m < 8);
    }
    reach(16);
    assertThat(sent())
        .contains("\"resolved\"", input.options().of("a").decoding().mask().of(ID))
        .doesNotContain("@example.com", Long.toHexString(ID), "\"updated\"");
  }

  @Test
  void theExampleOfAKeyKeepsOnlyItsCell() {
    Scope.Keying keying =
        new Scope.Keying(
            "prefixed", "ada:87489e346ffffff".getBytes(UTF_8), "murmur2", 1, "h3", null);
    assertThat(new StateMasking(new KeyMask(HOT)).apply(keying).example())
        .asString(UTF_8)
        .isEqualTo("87489e346ffffff");
  }

  @Test
  void everyStoredFieldIsOfATypeThatMaskingSearchesOrThatHoldsNoKey() {
    Set<Class<?>> types = new HashSet<>();
    Stream.of(TopicState.class, WindowSummary.class, PartialCounts.class, PartitionSplit.class)
        .forEach(stored -> collect(stored, types));
    types.removeIf(
        type ->
            type.isRecord()
                || type.isEnum()
                || type.isPrimitive()
                || Number.class.isAssignableFrom(type));
    assertThat(types)
        .isSubsetOf(
            List.class,
            Map.class,
            SortedMap.class,
            NavigableMap.class,
            String.class,
            Boolean.class,
            Instant.class,
            Duration.class);
  }

  private static void collect(Type type, Set<Class<?>> seen) {
    if (type instanceof ParameterizedType generic) {
      collect(generic.getRawType(), seen);
      Stream.of(generic.getActualTypeArguments()).forEach(argument -> collect(argument, seen));
    } else if (type instanceof Class<?> array && array.isArray()) {
      collect(array.getComponentType(), seen);
    } else if (type instanceof Class<?> plain && seen.add(plain) && plain.isRecord()) {
      Stream.of(plain.getRecordComponents())
          .forEach(field -> collect(field.getGenericType(), seen));
    }
  }

  private void start(
      int launch, OperatorSubtaskState merged, OperatorSubtaskState scored, String... flags)
      throws Exception {
    input =
        Inputs.watch(
            Instant.ofEpochMilli(minute(launch)),
            List.of("--bootstrap-servers", "localhost:1", "--topic", "a"),
            History.MINUTES,
            List.of(flags));
    merge =
        new KeyedOneInputStreamOperatorTestHarness<>(
            MaskingOperator.of(new MergeOperator(input.options(), false), input.options()),
            MergeOperator::key,
            Types.STRING);
    ScoreOperator scoring =
        new ScoreOperator(input.topics(), input.options(), new SetClock(minute(0)));
    score =
        new KeyedOneInputStreamOperatorTestHarness<>(
            MaskingOperator.of(scoring, input.options()), Message::topic, Types.STRING);
    merge.setup(Message.TYPE.createSerializer(new SerializerConfigImpl()));
    merge.initializeState(merged);
    score.initializeState(scored);
    merge.open();
    score.open();
    if (scored == null) {
      send(
          Stream.of(
              new Message.Noticed("a", new Notice.Opened(Starts.live("a", "id", 4).scope()))));
    }
  }

  private void count(int minute, boolean skewed) throws Exception {
    KeyDecoder keys =
        new KeyDecoder(input.options().of("a").decoding(), new SchemaCache(Clock.systemUTC()));
    LocalAggregator reader = new LocalAggregator();
    for (int i = 0; i < 200; i++) {
      byte[] key = skewed && i >= 8 ? HOT : (i + "@example.com").getBytes(UTF_8);
      reader.slot(minute(minute), skewed && i >= 8 ? 3 : i % 4).record(keys.key(key), 10);
    }
    send(reader.drain().stream().map(rows -> new Message.Counted("a", rows)));
  }

  private void reach(int minute) throws Exception {
    send(Message.Progressed.inEveryBucket("a", progress(minute)));
  }

  private static Progress progress(int minute) {
    return new Progress(0, 4, 4, minute(minute));
  }

  private void send(Stream<Message> messages) throws Exception {
    for (Message message : messages.toList()) {
      merge.processElement(message, 0);
    }
    for (Message message : merge.extractOutputValues()) {
      score.processElement(message, 0);
    }
    merge.getOutput().clear();
  }

  private String sent() {
    return score.extractOutputValues().stream().map(Line::json).collect(Collectors.joining("\n"));
  }

  private static String text(OperatorSubtaskState state) throws Exception {
    return new String(InstantiationUtil.serializeObject(state), ISO_8859_1);
  }
}
