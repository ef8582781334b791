package io.hexskew.flink.sink;

import io.hexskew.flink.state.StateMasking;
import io.hexskew.flink.state.StateSerializer;
import io.hexskew.flink.state.StoredType;
import io.hexskew.key.KeyMask;
import io.hexskew.launch.spec.OptionsByTopic;
import io.hexskew.model.Alert;
import io.hexskew.model.Json;
import io.hexskew.run.RunLayout;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Holds each alert until the checkpoint that contains it is complete. A job that resumes then knows
 * of every incident that it has sent, and so resolves it, even if its windows are judged
 * differently the second time or its options have changed. Other lines pass at once.
 */
public final class AlertOutbox extends AbstractStreamOperator<Line>
    implements OneInputStreamOperator<Line, Line> {
  private static final long serialVersionUID = 1L;

  private final Duration longestHold;
  private final OptionsByTopic options;

  private transient Deque<Held> held;
  private transient long lastCheckpoint;

  /** Any checkpoint later than {@code after} contains the alert. */
  private record Held(Alert alert, long after, long since) {}

  /** Where checkpoints fail, alerts are sent after {@code longestHold} all the same. */
  public AlertOutbox(Duration longestHold, OptionsByTopic options) {
    this.longestHold = longestHold;
    this.options = options;
  }

  @Override
  public void open() throws Exception {
    held = new ArrayDeque<>();
    lastCheckpoint = Long.MIN_VALUE;
    for (Alert alert : stored().get()) {
      KeyMask mask = options.of(alert.topic()).decoding().mask();
      hold(mask == null ? alert : new StateMasking(mask).apply(alert));
    }
  }

  @Override
  public void processElement(StreamRecord<Line> element) {
    Line line = element.getValue();
    if (line.kind().equals(RunLayout.ALERTS)) {
      hold(Json.read(line.json(), Alert.class));
    } else {
      output.collect(element);
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    stored().update(held.stream().map(Held::alert).toList());
    lastCheckpoint = context.getCheckpointId();
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    send(alert -> alert.after() < checkpoint);
  }

  @Override
  public void finish() {
    send(unused -> true);
  }

  private ListState<Alert> stored() throws Exception {
    return getOperatorStateBackend().getListState(StateSerializer.list(StoredType.OUTBOX));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Flink ends the timer, and fails the task for it.
  private void hold(Alert alert) {
    long now = getProcessingTimeService().getCurrentProcessingTime();
    held.add(new Held(alert, lastCheckpoint, now));
    getProcessingTimeService()
        .registerTimer(now + longestHold.toMillis(), unused -> send(next -> next.since() <= now));
  }

  private void send(Predicate<Held> due) {
    while (!held.isEmpty() && due.test(held.getFirst())) {
      Alert alert = held.removeFirst().alert();
      output.collect(new StreamRecord<>(Line.of(RunLayout.ALERTS, alert.topic(), alert)));
    }
  }
}
