package io.hexskew.skew;

import io.hexskew.count.WindowSummary;
import io.hexskew.lag.Impacts;
import io.hexskew.model.Alert;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Impact;
import io.hexskew.model.Json;
import io.hexskew.model.Notice;
import io.hexskew.model.RunEnd;
import io.hexskew.model.Scope;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Publishes one topic's windows in order and runs the alert rule on them. Knows no Flink. */
public final class WindowEvaluator {
  private final String topic;
  private final ScoringConfig judging;
  private final Scorer scorer;
  private final WindowSchedule calendar;
  private final List<Alert> withheld;
  private Blindspots blindspots;
  private WindowSchedule.Position position;
  private PartitionCounts widths;
  private AlertRule.State rule;
  private Incident incident;
  private @Nullable Window last;
  private boolean missing;
  private long windows;
  private long alerts;

  /** A scored window and the alerts that are to be sent with it, in order. */
  public record Published(Window window, List<Alert> alerts) {}

  public WindowEvaluator(Scope scope, ScoringConfig judging, ScorerState state) {
    this.topic = scope.topic();
    this.judging = judging;
    scorer = new Scorer(topic, judging.windows(), judging.rule(), judging.count());
    long launched = judging.launched() == null ? Long.MAX_VALUE : judging.launched().toEpochMilli();
    calendar =
        new WindowSchedule(judging.windows(), scope, judging.rule().quietTimeout(), launched);
    blindspots = state.blindspots();
    withheld = new ArrayList<>(state.withheld());
    position = state.position();
    widths = state.widths();
    rule = state.rule();
    incident = state.incident();
    last = state.lastWindow();
    missing = state.missing();
    windows = state.windows();
    alerts = state.alerts();
  }

  public ScorerState state() {
    return new ScorerState(
        position,
        widths,
        rule,
        incident,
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
    return rule;
  }

  public void lost(Notice.Gap gap) {
    blindspots = blindspots.with(gap);
  }

  public void doubted(Notice.Doubt doubt) {
    blindspots = blindspots.with(doubt);
  }

  public void learned(Notice.PastDay day) {}

  public void resized(Notice.Resized resized) {
    widths = widths.with(resized);
  }

  /** The topic is gone and may come back, so an open incident stays open. */
  public void missing() {
    missing = true;
  }

  /** The topic is gone for good. Returns the alert that resolves its incident, if one is open. */
  public List<Alert> deleted() {
    missing = true;
    AlertRule.Step step = AlertRule.close(rule, Alert.Reason.DELETED);
    rule = step.state();
    Window window = last;
    return window == null
        ? List.of()
        : announce(
            step.changes().stream().map(c -> incident.alert(c, window, Impact.UNKNOWN)).toList(),
            window);
  }

  /** See {@link WindowSchedule#due}. */
  public long due(long closed, long filled) {
    boolean longLost =
        last != null
            && last.verdict() == Verdict.INCOMPLETE
            && position.next() - position.emptySince() >= judging.rule().quietTimeout().toMillis();
    return calendar.due(position, closed, filled, longLost || rule.rows().quiet(judging.rule()));
  }

  /** Scores the window that is due. {@code lag} is by group. */
  public Published publish(WindowSummary summary, Map<String, GroupLag> lag) {
    long start = summary.window();
    long end = judging.windows().end(start);
    widths = widths.at(start, summary.loads().length);
    int partitions = Math.max(widths.current(), summary.loads().length);
    long events = summary.total(WindowSummary.Load::events);
    Window window =
        scorer.score(
            summary,
            partitions,
            blindspots.of(start, end, events, partitions, judging.rule()),
            lag);
    blindspots = blindspots.from(end);
    position = position.after(window);
    last = window;
    missing = false;
    windows++;
    return new Published(window, announce(step(window, lag.values()), window));
  }

  /** The record that ends the topic's run; {@code problem} says why it ends early, if it does. */
  public RunEnd end(@Nullable String problem) {
    return new RunEnd(Json.SCHEMA, topic, windows, alerts, problem);
  }

  private List<Alert> step(Window window, Collection<GroupLag> lag) {
    incident = incident.after(window);
    SkewScores spread = new SkewScores(window.counts());
    boolean severe = spread.ratioAbove(judging.rule().ratioThreshold());
    Impact impact = Impacts.on(incident.partition(), lag);
    boolean straining = Impacts.straining(spread.hottest(), lag);
    Observation seen =
        new Observation(
            window.start().toEpochMilli(),
            position.next(),
            window.verdict(),
            severe,
            impact,
            straining);
    AlertRule.Step step = AlertRule.step(rule, seen, judging.rule());
    rule = step.state();
    return step.changes().stream().map(change -> incident.alert(change, window, impact)).toList();
  }

  /** Nobody is paged for an incident that was over before launch, unless they asked for history. */
  private List<Alert> announce(List<Alert> raised, Window window) {
    boolean history =
        judging.launched() != null
            && !judging.announceHistory()
            && window.end().isBefore(judging.launched());
    List<Alert> sent = new ArrayList<>();
    for (Alert alert : raised) {
      boolean unheardOf = alert.status() == Alert.Status.FIRING || !withheld.isEmpty();
      if (!unheardOf) {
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
