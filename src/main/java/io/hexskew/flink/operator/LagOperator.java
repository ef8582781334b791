package io.hexskew.flink.operator;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.flink.message.Message;
import io.hexskew.flink.state.StateSerializer;
import io.hexskew.flink.state.StoredType;
import io.hexskew.kafka.lag.LagSampler;
import io.hexskew.lag.LagRound;
import io.hexskew.lag.LagState;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.TopicSpec;
import io.hexskew.model.Notice;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Keyed by topic. Tells a {@link LagSampler} which topics there are, passes its reports to the
 * scorer and to gauges, and checkpoints its state. It runs in one subtask, since a group spans
 * topics and is asked for once.
 */
public final class LagOperator extends AbstractStreamOperator<Message>
    implements OneInputStreamOperator<Message, Message> {
  private static final long serialVersionUID = 1L;
  private static final long POLL = 50;

  private final KafkaInput input;

  private transient ValueState<LagState> stored;
  private transient LagGauges gauges;
  private transient @Nullable LagSampler sampler;

  public LagOperator(KafkaInput input) {
    this.input = input;
  }

  /** The only messages that this operator takes. */
  public static boolean opensOrDropsTopic(Message message) {
    return (message instanceof Message.Noticed noticed && noticed.notice() instanceof Notice.Opened)
        || (message instanceof Message.Dropped && message.bucket() == 0);
  }

  @Override
  public void open() {
    stored = getRuntimeContext().getState(StateSerializer.value(StoredType.LAG));
    long freshFor = LagSampler.rule(input.options().defaults(), List.of()).freshFor();
    gauges = new LagGauges(getMetricGroup(), freshFor, Clock.systemUTC());
  }

  @Override
  public void processElement(StreamRecord<Message> element) throws IOException {
    String topic = element.getValue().topic();
    TopicSpec spec = input.options().of(topic);
    if (!spec.groups().isEmpty()
        && element.getValue() instanceof Message.Noticed noticed
        && noticed.notice() instanceof Notice.Opened opened) {
      started()
          .watch(
              topic,
              requireNonNullElse(stored.value(), LagState.opening(opened.scope().partitions())));
    } else {
      stored.clear();
      if (sampler != null) {
        sampler.forget(topic);
      }
    }
  }

  @Override
  public void close() throws Exception {
    if (sampler != null) {
      sampler.close();
    }
    super.close();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Flink ends the timer, and fails the task for it.
  private LagSampler started() {
    if (sampler == null) {
      LagSampler started = new LagSampler(input, Clock.systemUTC());
      sampler = started;
      getProcessingTimeService()
          .scheduleWithFixedDelay(
              now -> {
                Optional<LagRound> round = started.poll();
                if (round.isPresent()) {
                  pass(round.get());
                }
              },
              0,
              POLL);
    }
    return sampler;
  }

  private void pass(LagRound round) throws IOException {
    gauges.show(round);
    for (Map.Entry<String, LagState.Step> sampled : round.topics().entrySet()) {
      String topic = sampled.getKey();
      LagState.Step step = sampled.getValue();
      setCurrentKey(topic);
      stored.update(step.state());
      long window = input.options().of(topic).scoring().windows().start(step.time());
      for (LagState.Report report : step.reports()) {
        output.collect(
            new StreamRecord<>(new Message.Noticed(topic, new Notice.Lag(window, report.lag()))));
      }
    }
  }
}
