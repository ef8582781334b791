package io.hexskew.flink.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.Alert;
import io.hexskew.model.Rule;
import io.hexskew.run.RunLayout;
import io.hexskew.testing.Evaluated;
import io.hexskew.testing.History;
import io.hexskew.testing.Inputs;
import java.time.Duration;
import java.util.List;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AlertOutboxTest {
  private static final List<Alert> INCIDENT =
      new Evaluated(4, Rule.DEFAULT)
          .windows(3, counts -> counts.add(History.cell(1), 1, 100, 10))
          .windows(3, counts -> counts.even(100))
          .alerts();
  private static final Line FIRING = Line.of(RunLayout.ALERTS, "rides", INCIDENT.get(0));
  private static final Line RESOLVED = Line.of(RunLayout.ALERTS, "rides", INCIDENT.get(1));

  private OneInputStreamOperatorTestHarness<Line, Line> outbox;

  @BeforeEach
  void startAfresh() throws Exception {
    start(null);
  }

  @AfterEach
  void close() throws Exception {
    outbox.close();
  }

  @Test
  void anAlertWaitsForACheckpointThatContainsItAndAWindowDoesNot() throws Exception {
    Line window = new Line(RunLayout.WINDOWS, "rides", "{}");
    outbox.processElement(FIRING, 0);
    outbox.snapshot(1, 0);
    outbox.processElement(RESOLVED, 0);
    outbox.processElement(window, 0);
    assertThat(outbox.extractOutputValues()).containsExactly(window);

    outbox.notifyOfCompletedCheckpoint(1);
    assertThat(outbox.extractOutputValues()).containsExactly(window, FIRING);
  }

  @Test
  void whatWasHeldIsSentInOrderAfterARestore() throws Exception {
    outbox.processElement(FIRING, 0);
    OperatorSubtaskState saved = outbox.snapshot(1, 0);
    close();
    start(saved);
    outbox.processElement(RESOLVED, 0);
    outbox.snapshot(2, 0);
    outbox.notifyOfCompletedCheckpoint(2);

    assertThat(outbox.extractOutputValues()).containsExactly(FIRING, RESOLVED);
  }

  @Test
  void failingCheckpointsDelayAnAlertAndDoNotHideIt() throws Exception {
    outbox.processElement(FIRING, 0);
    outbox.setProcessingTime(59_000);
    outbox.processElement(RESOLVED, 0);
    assertThat(outbox.extractOutputValues()).isEmpty();

    outbox.setProcessingTime(60_001);
    assertThat(outbox.extractOutputValues()).containsExactly(FIRING);
  }

  private void start(OperatorSubtaskState saved) throws Exception {
    outbox =
        new OneInputStreamOperatorTestHarness<>(
            new AlertOutbox(
                Duration.ofMinutes(1),
                Inputs.watch(
                        History.START, "--bootstrap-servers", "localhost:1", "--topic", "rides")
                    .options()));
    outbox.setProcessingTime(0);
    outbox.initializeState(saved);
    outbox.open();
  }
}
