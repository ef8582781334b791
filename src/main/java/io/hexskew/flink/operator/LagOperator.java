package io.hexskew.flink.operator;

import static java.util.Objects.requireNonNull;

import io.hexskew.flink.state.JsonSerializer;
import io.hexskew.kafka.lag.LagSampler;
import io.hexskew.kafka.lag.LagSpec;
import io.hexskew.lag.LagState;
import io.hexskew.model.Json;
import io.hexskew.model.Notice;
import java.time.Clock;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Passes a {@link LagSampler}'s reports to the scorer and to gauges, and checkpoints its state. It
 * has an input only to share the barriers and the lifetime of its topic's source.
 */
public final class LagOperator extends AbstractStreamOperator<ScorerInput>
    implements OneInputStreamOperator<ScorerInput, ScorerInput> {
  private static final long serialVersionUID = 1L;
  private static final long POLL = 50;

  /** Ahead of every window, so the counts alone decide when one is published. */
  private static final Watermark NEVER_BEHIND = new Watermark(Long.MAX_VALUE - 1);

  private static final JsonSerializer<LagState> JSON = new JsonSerializer<>(LagState.class);

  private final LagSpec spec;
  private final int partitions;
  private transient @Nullable ListState<byte[]> saved;
  private transient @Nullable LagState state;
  private transient @Nullable LagSampler sampler;

  public LagOperator(LagSpec spec, int partitions) {
    this.spec = spec;
    this.partitions = partitions;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    saved =
        context
            .getOperatorStateStore()
            .getListState(
                new ListStateDescriptor<>(
                    "lag", PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
    state = LagState.opening(partitions);
    for (byte[] bytes : saved.get()) {
      state = SimpleVersionedSerialization.readVersionAndDeSerialize(JSON, bytes);
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Flink ends the timer, and fails the task for it.
  public void open() {
    LagGauges gauges =
        new LagGauges(getMetricGroup(), spec.topic(), spec.rule(), Clock.systemUTC());
    LagState restored = requireNonNull(state);
    gauges.show(restored.unreadable(0, spec.rule()));
    LagSampler started = new LagSampler(spec, restored);
    sampler = started;
    started.start();
    getProcessingTimeService().scheduleWithFixedDelay(now -> pass(started.poll(), gauges), 0, POLL);
  }

  @Override
  public void processElement(StreamRecord<ScorerInput> ignored) {}

  @Override
  public void processWatermark(Watermark mark) {
    output.emitWatermark(NEVER_BEHIND);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    byte[] bytes =
        SimpleVersionedSerialization.writeVersionAndSerialize(JSON, requireNonNull(state));
    requireNonNull(saved).update(List.of(bytes));
  }

  @Override
  public void close() throws Exception {
    if (sampler != null) {
      sampler.close();
    }
    super.close();
  }

  private void pass(LagState.@Nullable Step step, LagGauges gauges) {
    if (step == null) {
      return;
    }
    state = step.state();
    gauges.show(step);
    long window = spec.rule().windows().start(step.time());
    for (LagState.Report report : step.reports()) {
      Notice notice = new Notice.Lag(window, report.lag());
      output.collect(new StreamRecord<>(new ScorerInput(null, Json.write(notice))));
    }
  }
}
