package io.hexskew.skew;

import io.hexskew.count.WindowSummary;
import io.hexskew.flink.sink.Line;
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
import io.hexskew.run.RunLayout;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Publishes one topic's windows in order and runs the alert rule on them. Knows no Flink. */
public final class WindowEvaluator {
  private final String topic;
  private final ScoringConfig judging;
  private final Scorer scorer;
  private final WindowSchedule calendar;
  private final List<Notice.Gap> gaps;
  private final List<String> withheld;
  private WindowSchedule.Position position;
  private PartitionCounts widths;
  private AlertRule.State rule;
  private Incident incident;
  private @Nullable Window last;
  private @Nullable String lastJson;
  private long windows;
  private long alerts;

  public WindowEvaluator(Scope scope, ScoringConfig judging, ScorerState ledger) {
    this.topic = scope.topic();
    this.judging = judging;
    scorer = new Scorer(topic, judging.windows(), judging.rule(), judging.count());
    long launched = judging.launched() == null ? Long.MAX_VALUE : judging.launched().toEpochMilli();
    calendar =
        new WindowSchedule(judging.windows(), scope, judging.rule().quietTimeout(), launched);
    gaps = new ArrayList<>(List.of(ledger.gaps()));
    withheld = new ArrayList<>(List.of(ledger.withheld()));
    position = ledger.position();
    widths = ledger.widths();
    rule = ledger.rule();
    incident = ledger.incident();
    lastJson = ledger.lastWindow();
    last = lastJson == null ? null : Json.read(lastJson, Window.class);
    windows = ledger.windows();
    alerts = ledger.alerts();
  }

  public ScorerState ledger() {
    return new ScorerState(
        position,
        widths,
        rule,
        incident,
        gaps.toArray(Notice.Gap[]::new),
        withheld.toArray(String[]::new),
        lastJson,
        windows,
        alerts);
  }

  public @Nullable Window lastWindow() {
    return last;
  }

  public AlertRule.State rule() {
    return rule;
  }

  public void lost(Notice.Gap gap) {
    gaps.add(gap);
  }

  public void resized(Notice.Resized resized) {
    widths = widths.with(resized);
  }

  public void missing() {
    last = null;
    lastJson = null;
  }

  /** See {@link WindowSchedule#due}. */
  public long due(long closed, long filled) {
    boolean longLost =
        last != null
            && last.verdict() == Verdict.INCOMPLETE
            && position.next() - position.emptySince() >= judging.rule().quietTimeout().toMillis();
    return calendar.due(position, closed, filled, longLost || rule.rows().quiet(judging.rule()));
  }

  /** Scores the window that is due, and hands it and its alerts to {@code out}. */
  public Window publish(WindowSummary summary, Map<String, GroupLag> lag, Consumer<Line> out) {
    long start = summary.window();
    gaps.removeIf(gap -> gap.to() <= start);
    boolean incomplete = gaps.stream().anyMatch(gap -> gap.from() <= start);
    widths = widths.at(start, summary.loads().length);
    Window window =
        scorer.score(summary, Math.max(widths.current(), summary.loads().length), incomplete, lag);
    position = position.after(window);
    last = window;
    lastJson = Json.write(window);
    windows++;
    out.accept(new Line(RunLayout.WINDOWS, topic, lastJson));
    announce(step(window, lag.values()), window, out);
    return window;
  }

  public Line closingLine() {
    return Line.of(RunLayout.DONE, topic, new RunEnd(Json.SCHEMA, topic, windows, alerts, null));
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
  private void announce(List<Alert> raised, Window window, Consumer<Line> out) {
    boolean history =
        judging.launched() != null
            && !judging.announceHistory()
            && window.end().isBefore(judging.launched());
    for (Alert alert : raised) {
      boolean unheardOf = alert.status() == Alert.Status.FIRING || !withheld.isEmpty();
      if (!unheardOf) {
        send(Json.write(alert), out);
      } else if (alert.status() == Alert.Status.RESOLVED) {
        withheld.clear();
      } else {
        withheld.add(Json.write(alert));
      }
    }
    if (!history) {
      withheld.forEach(alert -> send(alert, out));
      withheld.clear();
    }
  }

  private void send(String alert, Consumer<Line> out) {
    alerts++;
    out.accept(new Line(RunLayout.ALERTS, topic, alert));
  }
}
