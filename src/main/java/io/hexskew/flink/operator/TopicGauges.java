package io.hexskew.flink.operator;

import io.hexskew.lag.Impacts;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Impact;
import io.hexskew.model.TopCell;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.skew.AlertRule;
import io.hexskew.skew.ScoringConfig;
import io.hexskew.skew.SkewScores;
import io.hexskew.skew.WindowEvaluator;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One topic's gauges. They show its last window while that is fresh, and NaN otherwise. Cells
 * appear by rank, never as labels, so the number of series does not depend on the traffic.
 */
final class TopicGauges {
  static final String STALLED = "stalled";
  static final String LAST_WINDOW_END = "last_window_end_seconds";

  private static final long LEAST_SLACK = 3_000;
  private static final long MOST_SLACK = 60_000;

  private final GaugeScope group;
  private final IncidentGauges incident;
  private final Clock clock;
  private final long windowMillis;
  private final long freshFor;
  private final int topCells;
  private final GaugeScope.Each<Integer> partitions =
      new GaugeScope.Each<>(this::registerPartition);
  private boolean hasCellGauges;
  private volatile @Nullable Shown shown;
  private volatile double lossNoticed = Double.NaN;

  private record Shown(
      Window window, AlertRule.State rule, double lastingRatio, double lastingBytesRatio) {}

  TopicGauges(GaugeScope topic, ScoringConfig judging, Clock clock) {
    group = topic;
    incident = new IncidentGauges(group);
    this.clock = clock;
    windowMillis = judging.windows().size();
    // The next window is due one window and the grace after the last one's end.
    freshFor =
        windowMillis
            + judging.grace().toMillis()
            + Math.max(LEAST_SLACK, Math.min(windowMillis, MOST_SLACK));
    registerScores();
    registerRule();
    topCells = judging.topCells();
    group
        .gauge(STALLED, () -> fresh() == null ? 1 : 0)
        .gauge(LAST_WINDOW_END, this::lastWindowEnd)
        .gauge("loss_noticed_seconds", () -> lossNoticed);
  }

  /** A job that catches up passes its incomplete windows between two scrapes, and while stale. */
  void noticeLoss() {
    lossNoticed = clock.millis() / 1000.0;
  }

  /** The topic is to be judged, and cannot be yet. */
  void showNothing() {
    shown = null;
  }

  void show(WindowEvaluator evaluator) {
    Window window = evaluator.lastWindow();
    incident.show(evaluator);
    // Most of a topic's series are these, and most topics of a cluster have no cells.
    if (!hasCellGauges
        && window != null
        && window.topCells() != null
        && !window.topCells().isEmpty()) {
      hasCellGauges = true;
      IntStream.rangeClosed(1, topCells).forEach(this::registerTopCell);
    }
    shown =
        window == null
            ? null
            : new Shown(
                window,
                evaluator.rule(),
                evaluator.lastingRatio(Basis.RECORDS),
                evaluator.lastingRatio(Basis.BYTES));
    if (window != null) {
      partitions.show(
          IntStream.range(0, window.counts().length).boxed().collect(Collectors.toSet()));
    }
  }

  private GaugeScope registerPartition(int p) {
    GaugeScope partition = group.with("partition", String.valueOf(p));
    register(
        partition,
        "partition_rate",
        s ->
            p < s.window.counts().length
                ? s.window.counts()[p] * 1000.0 / windowMillis
                : Double.NaN);
    return partition;
  }

  private void registerScores() {
    ofWindow("cov", Window::cov);
    ofWindow("gini", Window::gini);
    ofWindow("ratio", Window::ratio);
    ofWindow("disparity", Window::disparity);
    ofWindow("bytes_cov", Window::bytesCov);
    ofWindow("bytes_ratio", Window::bytesRatio);
    ofWindow("top_cell_share", Window::topCellShare);
    ofWindow("top_key_share", Window::topKeyShare);
    ofWindow("events", Window::events);
    ofWindow("active_cells", Window::activeCells);
    ofWindow("unkeyed", Window::unkeyed);
    ofWindow("late", Window::late);
    ofWindow("thin", w -> w.verdict() == Verdict.THIN ? 1 : 0);
    ofWindow("incomplete", w -> w.verdict() == Verdict.INCOMPLETE ? 1 : 0);
    ofWindow("hot_partition", w -> w.events() == 0 ? null : new SkewScores(w.counts()).hottest());
  }

  private void registerRule() {
    register(group, "streak", s -> s.rule.streak());
    register(group, "firing", s -> s.rule.firing() ? 1 : 0);
    register(group, "critical", s -> s.rule.critical() ? 1 : 0);
    register(group, "lasting_ratio", Shown::lastingRatio);
    register(group, "lasting_bytes_ratio", Shown::lastingBytesRatio);
    ofWindow("lagging", window -> lagging(impact(window)));
  }

  private void registerTopCell(int rank) {
    GaugeScope ranked = group.with("rank", String.valueOf(rank));
    Map<String, ToDoubleFunction<TopCell>> figures =
        Map.of(
            "cell_share",
            TopCell::share,
            "cell_lat",
            TopCell::lat,
            "cell_lng",
            TopCell::lng,
            "cell_partition",
            TopCell::partition);
    figures.forEach(
        (name, figure) ->
            register(
                ranked,
                name,
                s -> {
                  List<TopCell> top = s.window.topCells();
                  return top == null || top.size() < rank
                      ? Double.NaN
                      : figure.applyAsDouble(top.get(rank - 1));
                }));
  }

  private static Impact impact(Window window) {
    Collection<GroupLag> groups =
        window.lag() == null || window.events() == 0 ? List.of() : window.lag().values();
    return Impacts.on(new SkewScores(window.counts()).hottest(), groups);
  }

  static double lagging(Impact impact) {
    return switch (impact) {
      case LAGGING -> 1;
      case ABSORBED -> 0;
      case UNKNOWN -> Double.NaN;
    };
  }

  private interface Figure {
    @Nullable Number of(Window window);
  }

  private void ofWindow(String name, Figure figure) {
    register(
        group,
        name,
        s -> {
          Number value = figure.of(s.window);
          return value == null ? Double.NaN : value.doubleValue();
        });
  }

  private void register(GaugeScope in, String name, ToDoubleFunction<Shown> value) {
    in.gauge(
        name,
        () -> {
          Shown now = fresh();
          return now == null ? Double.NaN : value.applyAsDouble(now);
        });
  }

  private double lastWindowEnd() {
    Shown last = shown;
    return last == null ? Double.NaN : last.window.end().toEpochMilli() / 1000.0;
  }

  private @Nullable Shown fresh() {
    Shown last = shown;
    return last != null && clock.millis() - last.window.end().toEpochMilli() <= freshFor
        ? last
        : null;
  }
}
