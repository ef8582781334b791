package io.hexskew.skew;

import static java.util.Objects.requireNonNull;

import io.hexskew.lag.Impacts;
import io.hexskew.model.Alert;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Impact;
import io.hexskew.model.Json;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns one topic's windows into alerts: the rule decides, and pooled counts explain.
 *
 * @param incident present while the rule is firing
 */
public record Alerter(
    LoadHistory history,
    AlertRule.State rule,
    CauseEvidence evidence,
    @Nullable Incident incident) {
  public static final Alerter CALM =
      new Alerter(LoadHistory.NONE, AlertRule.State.CALM, CauseEvidence.NONE, null);

  record Step(Alerter next, List<Alert> alerts) {}

  /** An alerter without history or incident, whose rows of windows stand so far. */
  public static Alerter calm(Streaks rows) {
    AlertRule.State state = AlertRule.State.calm(AlertConditions.of(rows, null), Long.MIN_VALUE);
    return new Alerter(LoadHistory.NONE, state, CauseEvidence.NONE, null);
  }

  /** An alerter without history, which has an acute incident on records open. */
  public static Alerter firing(Streaks rows, long since, boolean critical, Explanation why) {
    Detection open = new Detection(Alert.Kind.ACUTE, why.basis(), why.partition(), since, false);
    AlertRule.State state =
        new AlertRule.State(
            AlertConditions.of(rows, open),
            open,
            critical,
            false,
            Debounced.at(Impact.UNKNOWN),
            Long.MIN_VALUE);
    return new Alerter(
        LoadHistory.NONE, state, CauseEvidence.NONE, new Incident(why, Debounced.at(why.cause())));
  }

  /** {@code counts} are the window's own. */
  Step after(Window window, PooledCounts counts, Rule settings) {
    boolean incomplete = window.verdict() == Verdict.INCOMPLETE;
    WindowLoad.Measured measured =
        WindowLoad.measure(
            history,
            window.start().toEpochMilli(),
            window.end().toEpochMilli(),
            window.counts(),
            window.bytes(),
            incomplete,
            settings);
    boolean straining = Impacts.straining(measured.load().records().hottest(), groups(window));
    Observation seen = Observation.of(measured.load(), straining, settings);
    AlertConditions conditions = rule.conditions().after(seen, settings);
    CauseEvidence pooled = evidence.afterRow(counts, seen, rule.conditions(), conditions, settings);
    pooled =
        incomplete
            ? pooled
            : pooled.afterBlock(counts, history.held(), measured.history(), settings);

    Incident found = Incident.of(incident, conditions, pooled, counts, settings);
    Incident subject = found == null ? incident : found;
    Impact impact = subject == null ? Impact.UNKNOWN : impact(subject, window, settings);
    AlertRule.Step step = AlertRule.step(rule, seen, conditions, impact, settings);
    AlertRule.State state = step.state();
    List<AlertRule.Change> changes = step.changes();
    boolean changed = found != null && incident != null && found.differsFrom(incident);
    if (changed && changes.isEmpty() && settings.testsLasting()) {
      changes = List.of(AlertRule.change(Alert.Status.UPDATED, state, null));
    }
    Impact told = state.firing() && settings.testsLasting() ? state.impact().value() : impact;
    return new Step(
        new Alerter(measured.history(), state, pooled, state.firing() ? subject : null),
        changes.stream()
            .map(c -> alert(c, requireNonNull(subject), window, told, settings))
            .toList());
  }

  /** Ends the open incident, if there is one, and forgets the topic. */
  Step deleted(Window last, Rule settings) {
    return new Step(
        CALM,
        AlertRule.close(rule, Alert.Reason.DELETED).changes().stream()
            .map(change -> alert(change, requireNonNull(incident), last, Impact.UNKNOWN, settings))
            .toList());
  }

  /** A group that straggled for a good part of the window lags, even if not at its very end. */
  private static Impact impact(Incident incident, Window window, Rule rule) {
    int hot = incident.explanation().partition();
    return rule.testsLasting() && Impacts.straining(hot, groups(window))
        ? Impact.LAGGING
        : Impacts.on(hot, groups(window));
  }

  private static Alert alert(
      AlertRule.Change change, Incident incident, Window window, Impact impact, Rule settings) {
    Explanation why = incident.explanation();
    Instant since = Instant.ofEpochMilli(change.since());
    List<Alert.LaggingGroup> groups = lagging(why.partition(), window);
    AlertText text = new AlertText(window.topic(), why, settings);
    return new Alert(
        Json.SCHEMA,
        window.topic() + "/" + since,
        change.status(),
        window.topic(),
        change.severity(),
        change.kind(),
        why.basis(),
        since,
        change.opened().sinceAtLeast(),
        window.end(),
        change.reason(),
        why.partition(),
        why.cause(),
        why.place(),
        impact,
        groups,
        change.reason() == null
            ? text.open(change.kind(), impact, groups) + AlertText.caveat(window)
            : text.ended(change.reason(), Duration.between(since, window.end())),
        window);
  }

  /** The groups that lag on a partition in a window. */
  public static List<Alert.LaggingGroup> lagging(int partition, Window window) {
    return groups(window).stream()
        .filter(
            group ->
                Impacts.on(partition, List.of(group)) == Impact.LAGGING
                    || Impacts.straining(partition, List.of(group)))
        .map(group -> new Alert.LaggingGroup(group.group(), group.seconds().get(partition)))
        .toList();
  }

  private static Collection<GroupLag> groups(Window window) {
    return window.lag() == null ? List.of() : window.lag().values();
  }
}
