package io.hexskew.flink.operator;

import io.hexskew.flink.message.Message;
import io.hexskew.flink.sink.Line;
import io.hexskew.flink.state.StateMasking;
import io.hexskew.flink.state.StateSerializer;
import io.hexskew.flink.state.StoredType;
import io.hexskew.key.KeyMask;
import io.hexskew.launch.spec.OptionsByTopic;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.api.common.state.State;
import org.apache.flink.api.common.state.StateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.util.function.BiConsumerWithException;

/**
 * Runs a keyed function, after masking the keys in the state that it restores. So a topic that was
 * not masked before neither sends nor checkpoints its old text, even while it gets no records.
 */
public final class MaskingOperator<O> extends KeyedProcessOperator<String, Message, O> {
  private static final long serialVersionUID = 1L;

  private final OptionsByTopic options;
  private final List<StoredType<? extends Record>> values;
  private final List<StoredType<? extends Record>> byWindow;

  private MaskingOperator(
      KeyedProcessFunction<String, Message, O> function,
      OptionsByTopic options,
      List<StoredType<? extends Record>> values,
      List<StoredType<? extends Record>> byWindow) {
    super(function);
    this.options = options;
    this.values = values;
    this.byWindow = byWindow;
  }

  public static MaskingOperator<Message> of(MergeOperator merge, OptionsByTopic options) {
    return new MaskingOperator<>(merge, options, List.of(), List.of(StoredType.COUNTS));
  }

  public static MaskingOperator<Line> of(ScoreOperator score, OptionsByTopic options) {
    return new MaskingOperator<>(
        score, options, List.of(StoredType.TOPIC), List.of(StoredType.SUMMARIES));
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    for (StoredType<? extends Record> type : values) {
      maskValue(type);
    }
    for (StoredType<? extends Record> type : byWindow) {
      maskWindows(type);
    }
  }

  private <T extends Record> void maskValue(StoredType<T> type) throws Exception {
    forMaskedTopics(
        StateSerializer.value(type),
        (masking, state) -> state.update(masking.apply(state.value())));
  }

  private <T extends Record> void maskWindows(StoredType<T> type) throws Exception {
    forMaskedTopics(
        StateSerializer.byWindow(type),
        (masking, state) -> {
          for (Map.Entry<Long, T> window : state.entries()) {
            window.setValue(masking.apply(window.getValue()));
          }
        });
  }

  private <S extends State> void forMaskedTopics(
      StateDescriptor<S, ?> descriptor, BiConsumerWithException<StateMasking, S, Exception> action)
      throws Exception {
    this.<String>getKeyedStateBackend()
        .applyToAllKeys(
            VoidNamespace.INSTANCE,
            VoidNamespaceSerializer.INSTANCE,
            descriptor,
            (key, state) -> {
              // The merge operator's key has a bucket after the topic.
              KeyMask mask = options.of(StringUtils.substringBefore(key, '/')).decoding().mask();
              if (mask != null) {
                action.accept(new StateMasking(mask), state);
              }
            });
  }
}
