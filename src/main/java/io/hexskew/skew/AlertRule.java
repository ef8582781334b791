package io.hexskew.skew;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.Alert;
import io.hexskew.model.Impact;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides, window by window, when an incident opens, changes its severity and ends. */
public final class AlertRule {

  /**
   * @param opened the test that opened the incident; null while there is none
   * @param severe its ratio alone would make it critical
   * @param eased it has stopped being severe once. If it is severe again it stays so, or a daily
   *     peak would page daily
   * @param harm what the open incident does to consumers
   * @param evenSince set while only the wait after a clear step down keeps it open
   * @param resolved when the last incident ended. No later one began before
   */
  public record State(
      AlertConditions conditions,
      @Nullable Detection opened,
      boolean critical,
      boolean severe,
      boolean eased,
      Debounced<Harm> harm,
      @Nullable Long evenSince,
      long resolved) {
    public static final State CALM = calm(AlertConditions.NONE, Long.MIN_VALUE);

    static State calm(AlertConditions conditions, long resolved) {
      return new State(
          conditions, null, false, false, false, Debounced.at(Harm.UNKNOWN), null, resolved);
    }

    /** The windows in a row that breach on records. */
    public long streak() {
      return conditions.records().length();
    }

    public boolean firing() {
      return opened != null;
    }

    public Impact impact() {
      return harm.value().impact();
    }
  }

  /** A change that is published. */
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

  /**
   * What a window shows of the consumers of the hot partition.
   *
   * @param harm null where the job was not running, and so could not look
   * @param first the job has only just begun to look, so what it sees is no change and need not
   *     last for k windows
   */
  record Consumers(@Nullable Harm harm, boolean first) {
    static final Consumers NONE = new Consumers(Harm.UNKNOWN, false);
    static final Consumers UNSEEN = new Consumers(null, true);
  }

  private AlertRule() {}

  /** A step on a topic of whose consumers nothing is known. */
  public static Step step(State before, Observation window, Rule rule) {
    return step(before, window, before.conditions().after(window, rule), Consumers.NONE, rule);
  }

  /** {@code conditions} are those after the window. */
  static Step step(
      State before, Observation window, AlertConditions conditions, Consumers seen, Rule rule) {
    Debounced<Harm> harm = harm(before, window, seen, rule);
    boolean heldBack = rule.requireLag() && harm.value() == Harm.ABSORBED;
    Detection opened = before.opened();
    if (opened == null) {
      Detection found = conditions.opening(window, rule);
      boolean tooSoon = rule.requireLag() && seen.first() && harm.value() == Harm.UNKNOWN;
      if (found == null || heldBack || tooSoon) {
        return new Step(State.calm(conditions, before.resolved()), List.of());
      }
      opened = dated(found, conditions, before);
    } else if (!conditions.keepOpen() || heldBack) {
      Alert.Reason reason =
          conditions.keepOpen()
              ? Alert.Reason.ABSORBED
              : conditions.quiet() ? Alert.Reason.QUIET : Alert.Reason.CLEARED;
      return new Step(
          State.calm(conditions, window.end()),
          List.of(change(Alert.Status.RESOLVED, before, reason)));
    }
    boolean severe = conditions.isSevere(rule) || (before.severe() && !eases(before, conditions));
    State state =
        new State(
            conditions,
            opened,
            harm.value() == Harm.LAGGING || (severe && pagesOnRatio(harm.value(), rule)),
            severe,
            before.eased() || (before.severe() && !severe),
            harm,
            conditions.acute() == null ? window.evenSince() : null,
            before.resolved());
    Alert.Status status = status(before, state);
    return new Step(state, status == null ? List.of() : List.of(change(status, state, null)));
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

  private static Debounced<Harm> harm(State before, Observation window, Consumers seen, Rule rule) {
    if (seen.harm() == null || (before.firing() && window.verdict() == Verdict.INCOMPLETE)) {
      return before.harm();
    }
    // A look-up that fails once must not page.
    boolean news =
        seen.first() && before.harm().value() == Harm.UNKNOWN && seen.harm() != Harm.UNREADABLE;
    return !before.firing() || news
        ? Debounced.at(seen.harm())
        : before.harm().after(seen.harm(), rule.consecutive());
  }

  private static boolean pagesOnRatio(Harm harm, Rule rule) {
    return switch (rule.pageOn()) {
      case LAG -> false;
      case RATIO -> true;
      case LAG_IF_READABLE -> harm == Harm.UNREADABLE;
    };
  }

  /** The acute test has ended for the first time, and not for lack of traffic. */
  private static boolean eases(State before, AlertConditions conditions) {
    return before.conditions().acute() != null
        && conditions.acute() == null
        && !conditions.quiet()
        && !before.eased();
  }

  /** Null where nothing has changed that is published. */
  private static Alert.@Nullable Status status(State before, State after) {
    if (!before.firing()) {
      return Alert.Status.FIRING;
    }
    if (after.critical() != before.critical()) {
      return after.critical() ? Alert.Status.ESCALATED : Alert.Status.UPDATED;
    }
    boolean changed =
        after.impact() != before.impact()
            || (after.evenSince() == null) != (before.evenSince() == null);
    return changed ? Alert.Status.UPDATED : null;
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
