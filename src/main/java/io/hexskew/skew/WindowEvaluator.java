package io.hexskew.skew;

import io.hexskew.count.PartitionLoad;
import io.hexskew.count.WindowSummary;
import io.hexskew.model.Alert;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Json;
import io.hexskew.model.Notice;
import io.hexskew.model.Placing;
import io.hexskew.model.RunEnd;
import io.hexskew.model.Scope;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Publishes one topic's windows in order and runs the alert rule on them. Knows no Flink. */
public final class WindowEvaluator {
  private final String topic;
  private final Placing placing;
  private final ScoringConfig config;
  private final WindowSchedule schedule;
  private final List<Alert> withheld;
  private Blindspots blindspots;
  private WindowSchedule.Position position;
  private PartitionCounts widths;
  private Alerter alerter;
  private @Nullable Window last;
  private boolean missing;
  private long windows;
  private long alerts;

  /** A scored window and the alerts that are to be sent with it, in order. */
  public record Published(Window window, List<Alert> alerts) {}

  public WindowEvaluator(Scope scope, ScoringConfig config, ScorerState state) {
    this.topic = scope.topic();
    placing = scope.placing();
    this.config = config;
    long launched = config.launched() == null ? Long.MAX_VALUE : config.launched().toEpochMilli();
    schedule = new WindowSchedule(config.windows(), scope, config.rule().quietTimeout(), launched);
    blindspots = state.blindspots();
    withheld = new ArrayList<>(state.withheld());
    position = state.position();
    widths = state.widths();
    alerter = state.alerter();
    last = state.lastWindow();
    missing = state.missing();
    windows = state.windows();
    alerts = state.alerts();
  }

  public ScorerState state() {
    return new ScorerState(
        position,
        widths,
        alerter,
        blindspots,
        List.copyOf(withheld),
        last,
        missing,
        windows,
        alerts);
  }

  /** Null before the first window, and while the topic does not exist. */
  public @Nullable Window lastWindow() {
    return missing ? null : last;
  }

  public AlertRule.State rule() {
    return alerter.rule();
  }

  /** Where the open incident is and why; null while there is none. */
  public @Nullable Explanation incident() {
    Incident open = alerter.incident();
    return open == null ? null : open.explanation();
  }

  /** Null unless the open incident is recovering after a clear step down. */
  public @Nullable Instant evenSince() {
    return alerter.evenSince();
  }

  /**
   * The figure that the lasting test compares with {@code lasting-ratio}: the most fair shares that
   * one partition takes both in most of the span's blocks and in their sum. NaN with too few.
   */
  public double lastingRatio(Alert.Basis basis) {
    return alerter.history().lastingRatio(basis, config.rule());
  }

  public void lost(Notice.Gap gap) {
    blindspots = blindspots.with(gap);
  }

  public void doubted(Notice.Doubt doubt) {
    blindspots = blindspots.with(doubt);
  }

  /** Takes the day before the first window as history. It is ignored once there is a window. */
  public void learned(Notice.PastDay day) {
    if (last == null && config.rule().testsLasting()) {
      LoadHistory history = LoadHistory.learned(day, config.windows().size(), config.rule());
      alerter = alerter.with(history);
    }
  }

  public void resized(Notice.Resized resized) {
    widths = widths.with(resized);
  }

  /** The topic is gone and may come back, so an open incident stays open. */
  public void missing() {
    missing = true;
  }

  /**
   * The topic is deleted or removed. Returns the alert that resolves its incident, if one is open.
   */
  public List<Alert> close(Alert.Reason reason) {
    missing = true;
    return last == null ? List.of() : announce(alerter.closed(reason, last, config.rule()), last);
  }

  /** See {@link WindowSchedule#due}. */
  public long due(long closed, long filled) {
    boolean longLost =
        last != null
            && last.verdict() == Verdict.INCOMPLETE
            && position.next() - position.emptySince() >= config.rule().quietTimeout().toMillis();
    // An open incident needs the empty windows that will end it.
    boolean quiet = rule().conditions().isIdle(config.rule()) && !rule().firing();
    return schedule.due(position, closed, filled, longLost || quiet);
  }

  /** Scores the window that is due. {@code lag} is by group. */
  public Published publish(WindowSummary summary, Map<String, GroupLag> lag) {
    long start = summary.window();
    long end = config.windows().end(start);
    widths = widths.at(start, summary.partitions());
    int partitions = Math.max(widths.current(), summary.partitions());
    long events = summary.total(PartitionLoad::events);
    long since = placing.since() == null ? Long.MIN_VALUE : placing.since().toEpochMilli();
    Placing counted = start >= since ? placing : Placing.UNKNOWN;
    Scorer scorer = new Scorer(topic, config.windows(), config.rule(), config.count(), counted);
    Window window =
        scorer.score(
            summary, partitions, blindspots.of(start, end, events, partitions, config.rule()), lag);
    blindspots = blindspots.from(end);
    position = position.after(window);
    last = window;
    missing = false;
    windows++;
    // Counts of keys and counts of what took their role cannot be pooled.
    if (start >= since && start - config.windows().size() < since) {
      alerter = alerter.withoutEvidence();
    }
    return new Published(
        window,
        announce(
            alerter.after(window, PooledCounts.of(summary, partitions), counted, config), window));
  }

  /** The record that ends the topic's run; {@code problem} says why it ends early, if it does. */
  public RunEnd end(@Nullable String problem) {
    return new RunEnd(Json.SCHEMA, topic, windows, alerts, problem);
  }

  /** Nobody is paged for an incident that was over before launch, unless they asked for history. */
  private List<Alert> announce(Alerter.Step step, Window window) {
    alerter = step.next();
    boolean history =
        config.launched() != null
            && !config.announceHistory()
            && window.end().isBefore(config.launched());
    List<Alert> sent = new ArrayList<>();
    for (Alert alert : step.alerts()) {
      boolean unsent = alert.status() == Alert.Status.FIRING || !withheld.isEmpty();
      if (!unsent) {
        sent.add(alert);
      } else if (alert.status() == Alert.Status.RESOLVED) {
        withheld.clear();
      } else {
        withheld.add(alert);
      }
    }
    if (!history) {
      sent.addAll(withheld);
      withheld.clear();
    }
    alerts += sent.size();
    return sent;
  }
}
