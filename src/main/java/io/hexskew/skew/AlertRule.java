package io.hexskew.skew;

import io.hexskew.model.Alert;
import io.hexskew.model.Impact;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides, window by window, when an incident opens, escalates and ends. */
public final class AlertRule {
  /** {@code critical} and {@code since} describe the open incident, if one is {@code firing}. */
  public record State(Streaks rows, boolean firing, boolean critical, long since) {
    public static final State CALM = new State(Streaks.NONE, false, false, 0);
  }

  /** A change that users hear of. */
  public record Change(
      Alert.Status status, Alert.Severity severity, long since, Alert.@Nullable Reason reason) {}

  public record Step(State state, List<Change> changes) {}

  private AlertRule() {}

  public static Step step(State before, Observation window, Rule rule) {
    Streaks rows = before.rows().after(window, rule);
    int k = rule.consecutive();
    State state = new State(rows, before.firing(), before.critical(), before.since());
    List<Change> changes = new ArrayList<>();

    boolean heldBack = rule.requireLag() && window.impact() == Impact.ABSORBED;
    if (!state.firing() && window.verdict() == Verdict.BREACH && rows.breach() >= k && !heldBack) {
      state = new State(rows, true, rows.severe() >= k, rows.breachSince());
      changes.add(change(Alert.Status.FIRING, state, null));
    }
    if (state.firing() && (rows.quiet(rule) || rows.clear() >= k)) {
      Alert.Reason reason = rows.quiet(rule) ? Alert.Reason.QUIET : Alert.Reason.CLEARED;
      changes.add(change(Alert.Status.RESOLVED, state, reason));
      state = new State(rows, false, false, 0);
    }
    if (state.firing() && !state.critical() && (rows.severe() >= k || rows.straining() >= k)) {
      state = new State(rows, true, true, state.since());
      changes.add(change(Alert.Status.ESCALATED, state, null));
    }
    return new Step(state, changes);
  }

  /** Closes the open incident, if there is one, for a reason that no window shows. */
  static Step close(State before, Alert.Reason reason) {
    return new Step(
        State.CALM,
        before.firing() ? List.of(change(Alert.Status.RESOLVED, before, reason)) : List.of());
  }

  /** Every change that these windows, in order, bring to a calm topic. */
  public static List<Change> replay(Iterable<Observation> windows, Rule rule) {
    List<Change> changes = new ArrayList<>();
    State state = State.CALM;
    for (Observation window : windows) {
      Step step = step(state, window, rule);
      changes.addAll(step.changes());
      state = step.state();
    }
    return changes;
  }

  private static Change change(Alert.Status status, State incident, Alert.@Nullable Reason reason) {
    Alert.Severity severity =
        incident.critical() ? Alert.Severity.CRITICAL : Alert.Severity.WARNING;
    return new Change(status, severity, incident.since(), reason);
  }
}
