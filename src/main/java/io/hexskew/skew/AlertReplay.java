package io.hexskew.skew;

import io.hexskew.model.Alert;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the job's alert rule over recorded or predicted windows, oldest first, as if nothing were
 * known of consumers. It keeps the changes and a day of history, never the windows.
 */
public final class AlertReplay {
  private final Rule rule;
  private final List<AlertRule.Change> changes = new ArrayList<>();
  private LoadHistory history = LoadHistory.NONE;
  private Recovery recovery = Recovery.NONE;
  private AlertRule.State state = AlertRule.State.CALM;

  public AlertReplay(Rule rule) {
    this.rule = rule;
  }

  public WindowLoad add(Window window) {
    return step(
        window.start().toEpochMilli(),
        window.end().toEpochMilli(),
        window.counts(),
        window.bytes(),
        window.verdict() == Verdict.INCOMPLETE);
  }

  /** The arrays are copied, so a caller may fill them again. */
  public Verdict add(
      long start, long end, long[] counts, long @Nullable [] bytes, boolean incomplete) {
    return step(start, end, counts.clone(), bytes == null ? null : bytes.clone(), incomplete)
        .verdict(rule);
  }

  public List<AlertRule.Change> changes() {
    return List.copyOf(changes);
  }

  /** How many incidents have opened. */
  public int incidents() {
    return (int) changes.stream().filter(change -> change.status() == Alert.Status.FIRING).count();
  }

  /** Whether an incident is open after the latest window. */
  public boolean firing() {
    return state.firing();
  }

  private WindowLoad step(
      long start, long end, long[] counts, long @Nullable [] bytes, boolean incomplete) {
    WindowLoad.Measured measured =
        WindowLoad.measure(history, recovery, start, end, counts, bytes, incomplete, rule);
    history = measured.history();
    recovery = measured.recovery();
    AlertRule.Step step = AlertRule.step(state, Observation.of(measured.load(), rule), rule);
    state = step.state();
    changes.addAll(step.changes());
    return measured.load();
  }
}
