package io.hexskew.skew;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.Alert;
import io.hexskew.model.Impact;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides, window by window, when an incident opens, changes its severity and ends. */
public final class AlertRule {
  /**
   * @param opened the finding that opened the incident; null while there is none
   * @param eased the incident has been critical and then a warning. If it is critical again and its
   *     consumers are unknown it stays so, or a daily peak would page daily
   * @param impact what the open incident does to consumers
   * @param resolved when the last incident ended. No later one began before
   */
  public record State(
      AlertConditions conditions,
      @Nullable Detection opened,
      boolean critical,
      boolean eased,
      Debounced<Impact> impact,
      long resolved) {
    public static final State CALM = calm(AlertConditions.NONE, Long.MIN_VALUE);

    static State calm(AlertConditions conditions, long resolved) {
      return new State(conditions, null, false, false, Debounced.at(Impact.UNKNOWN), resolved);
    }

    public Streaks rows() {
      return conditions.rows();
    }

    public boolean firing() {
      return opened != null;
    }
  }

  /** A change that users hear of. */
  public record Change(
      Alert.Status status,
      Alert.Severity severity,
      Detection opened,
      Alert.@Nullable Reason reason) {
    public Alert.Kind kind() {
      return opened.kind();
    }

    public Alert.Basis basis() {
      return opened.basis();
    }

    public long since() {
      return opened.since();
    }
  }

  public record Step(State state, List<Change> changes) {}

  private AlertRule() {}

  /** A step on a topic of whose consumers nothing is known. */
  public static Step step(State before, Observation window, Rule rule) {
    return step(before, window, before.conditions().after(window, rule), Impact.UNKNOWN, rule);
  }

  /**
   * {@code conditions} are those after the window, and {@code impact} is on the hot partition in
   * it.
   */
  static Step step(
      State before, Observation window, AlertConditions conditions, Impact impact, Rule rule) {
    if (before.firing() && !conditions.keepOpen()) {
      Alert.Reason reason = conditions.quiet() ? Alert.Reason.QUIET : Alert.Reason.CLEARED;
      return new Step(
          State.calm(conditions, window.end()),
          List.of(change(Alert.Status.RESOLVED, before, reason)));
    }
    List<Change> changes = new ArrayList<>();
    State open = before;
    if (!before.firing()) {
      Detection found = conditions.opening(window, rule);
      if (found == null || (rule.requireLag() && impact == Impact.ABSORBED)) {
        return new Step(State.calm(conditions, before.resolved()), List.of());
      }
      boolean critical =
          rule.testsLasting()
              ? isCritical(before, conditions, impact, rule)
              : conditions.isSevere(rule);
      open =
          new State(
              conditions,
              dated(found, conditions, before),
              critical,
              false,
              Debounced.at(impact),
              before.resolved());
      changes.add(change(Alert.Status.FIRING, open, null));
    }
    Debounced<Impact> steady =
        window.verdict() == Verdict.INCOMPLETE
            ? open.impact()
            : open.impact().after(impact, rule.consecutive());
    boolean critical =
        rule.testsLasting()
            ? isCritical(open, conditions, steady.value(), rule)
            : open.critical()
                || conditions.isSevere(rule)
                || conditions.rows().straining() >= rule.consecutive();
    boolean eased = open.eased() || (open.critical() && !critical);
    State state = new State(conditions, open.opened(), critical, eased, steady, open.resolved());
    if (critical && !open.critical()) {
      changes.add(change(Alert.Status.ESCALATED, state, null));
    } else if (rule.testsLasting()
        && (critical != open.critical() || steady.value() != open.impact().value())) {
      changes.add(change(Alert.Status.UPDATED, state, null));
    }
    return new Step(state, changes);
  }

  /** Closes the open incident, if there is one, for a reason that no window shows. */
  static Step close(State before, Alert.Reason reason) {
    return new Step(
        State.CALM,
        before.firing() ? List.of(change(Alert.Status.RESOLVED, before, reason)) : List.of());
  }

  static Change change(Alert.Status status, State incident, Alert.@Nullable Reason reason) {
    Alert.Severity severity =
        incident.critical() ? Alert.Severity.CRITICAL : Alert.Severity.WARNING;
    return new Change(status, severity, requireNonNull(incident.opened()), reason);
  }

  /** Consumers decide, where they are known. Otherwise only an acute test makes it critical. */
  private static boolean isCritical(
      State before, AlertConditions conditions, Impact impact, Rule rule) {
    boolean eases =
        before.conditions().acute() != null
            && conditions.acute() == null
            && !conditions.quiet()
            && !before.eased();
    return switch (impact) {
      case LAGGING -> true;
      case ABSORBED -> false;
      case UNKNOWN -> conditions.isSevere(rule) || (before.critical() && !eases);
    };
  }

  /** The skew began when the earliest test says, but not before the last incident's end. */
  private static Detection dated(Detection found, AlertConditions conditions, State before) {
    Detection lasting = conditions.lasting();
    Detection earliest = lasting != null && lasting.since() < found.since() ? lasting : found;
    return new Detection(
        found.kind(),
        found.basis(),
        found.partition(),
        Math.max(earliest.since(), before.resolved()),
        earliest.sinceAtLeast() && earliest.since() >= before.resolved());
  }
}
