package io.hexskew.skew;

import static java.util.Objects.requireNonNull;

import io.hexskew.lag.Impacts;
import io.hexskew.model.Alert;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Impact;
import io.hexskew.model.Json;
import io.hexskew.model.Placing;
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
    Recovery recovery,
    AlertRule.State rule,
    CauseEvidence evidence,
    @Nullable Incident incident) {
  static final Alerter CALM =
      new Alerter(LoadHistory.NONE, Recovery.NONE, AlertRule.State.CALM, CauseEvidence.NONE, null);

  record Step(Alerter next, List<Alert> alerts) {}

  /** {@code counts} are the window's own. */
  Step after(Window window, PooledCounts counts, Placing placing, ScoringConfig config) {
    Rule settings = config.rule();
    WindowLoad.Measured measured =
        WindowLoad.measure(
            history,
            recovery,
            window.start().toEpochMilli(),
            window.end().toEpochMilli(),
            window.counts(),
            window.bytes(),
            window.verdict() == Verdict.INCOMPLETE,
            settings);
    boolean straining = Impacts.straining(measured.load().records().hottest(), groups(window));
    Observation seen = Observation.of(measured.load(), straining, settings);
    AlertConditions conditions = rule.conditions().after(seen, settings);
    CauseEvidence pooled =
        evidence.after(counts, seen, rule.conditions(), conditions, measured.history(), settings);

    Incident found = Incident.of(incident, conditions, pooled, counts, placing, settings);
    Incident subject = found == null ? incident : found;
    AlertRule.Consumers consumers = consumers(subject, window, config);
    AlertRule.Step step = AlertRule.step(rule, seen, conditions, consumers, settings);
    AlertRule.State state = step.state();
    List<AlertRule.Change> changes = step.changes();
    if (changes.isEmpty() && found != null && incident != null && found.differsFrom(incident)) {
      changes = List.of(AlertRule.change(Alert.Status.UPDATED, state, null));
    }
    Alerter next =
        new Alerter(
            measured.history(),
            measured.recovery(),
            state,
            rule.firing() && !conditions.keepOpen() ? pooled.afterIncident() : pooled,
            state.firing() ? subject : null);
    Impact impact =
        state.firing() || consumers.harm() == null ? state.impact() : consumers.harm().impact();
    return new Step(
        next,
        changes.stream()
            .map(c -> next.alert(c, requireNonNull(subject), window, impact, settings))
            .toList());
  }

  /** Ends the open incident, if there is one, and forgets the topic. */
  Step closed(Alert.Reason reason, Window last, Rule settings) {
    return new Step(
        CALM,
        AlertRule.close(rule, reason).changes().stream()
            .map(c -> CALM.alert(c, requireNonNull(incident), last, Impact.UNKNOWN, settings))
            .toList());
  }

  Alerter with(LoadHistory learned) {
    return new Alerter(learned, recovery, rule, evidence, incident);
  }

  Alerter withoutEvidence() {
    return new Alerter(history, recovery, rule, CauseEvidence.NONE, incident);
  }

  @Nullable Instant evenSince() {
    return rule.evenSince() == null ? null : Instant.ofEpochMilli(rule.evenSince());
  }

  private static AlertRule.Consumers consumers(
      @Nullable Incident incident, Window window, ScoringConfig config) {
    Instant launched = config.launched();
    if (incident == null
        || (window.lag() == null && launched != null && !window.end().isAfter(launched))) {
      return AlertRule.Consumers.UNSEEN;
    }
    long firstLooks = config.rule().consecutive() * config.windows().size();
    return new AlertRule.Consumers(
        Harm.on(incident.explanation().partition(), groups(window)),
        launched != null && window.start().isBefore(launched.plusMillis(firstLooks)));
  }

  private Alert alert(
      AlertRule.Change change, Incident subject, Window window, Impact impact, Rule settings) {
    Explanation why = subject.explanation();
    Instant since = Instant.ofEpochMilli(change.since());
    Instant evenSince = evenSince();
    List<Alert.LaggingGroup> groups = lagging(why.partition(), window);
    AlertText text = new AlertText(window.topic(), why, settings);
    String summary =
        change.reason() != null
            ? text.ended(change.reason(), Duration.between(since, window.end()))
            : evenSince != null
                ? text.recovering(evenSince, groups)
                : text.open(change.kind(), impact, groups) + AlertText.caveat(window);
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
        evenSince,
        change.reason(),
        why.partition(),
        why.cause(),
        subject.remedy(),
        why.placedBy(),
        why.splitBy(),
        why.place(),
        impact,
        groups,
        summary,
        window);
  }

  /** The groups that lag on a partition in a window. */
  public static List<Alert.LaggingGroup> lagging(int partition, Window window) {
    return groups(window).stream()
        .filter(group -> Harm.on(partition, List.of(group)) == Harm.LAGGING)
        .map(
            group ->
                new Alert.LaggingGroup(
                    group.group(), group.seconds().get(partition), group.finding(), group.member()))
        .toList();
  }

  private static Collection<GroupLag> groups(Window window) {
    return window.lag() == null ? List.of() : window.lag().values();
  }
}
