package io.hexskew.finding;

import io.hexskew.model.Alert;
import io.hexskew.model.CellCounts;
import io.hexskew.model.ClusterView;
import io.hexskew.model.RecentWindows;
import io.hexskew.model.Rule;
import io.hexskew.model.Scope;
import io.hexskew.model.TopicOptions;
import io.hexskew.model.Window;
import io.hexskew.run.Origin;
import io.hexskew.run.RunFolder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One topic of a run, as far as it fits in memory, and the way to the rest.
 *
 * @param alerts in the order in which they were raised
 * @param problem why the topic could not be read, or not to the end of its range
 * @param cluster null unless the run is a scan's
 */
public record TopicRun(
    Scope scope,
    TopicOptions options,
    Overview overview,
    List<Alert> alerts,
    @Nullable String problem,
    @Nullable ClusterView cluster,
    Origin origin,
    Lines lines) {

  /** Up to so many windows are read only once, which matters in a scan of many topics. */
  private static final int KEPT_WINDOWS = 100;

  /**
   * Streams the topic's windows, oldest first, and its counts by key.
   *
   * @param loads what has been summed from them, by the windows' starts and the basis
   */
  public record Lines(
      Consumer<Consumer<Window>> windows,
      Consumer<Consumer<CellCounts>> cells,
      Map<Map.Entry<Set<Instant>, Alert.Basis>, RangeLoad> loads) {
    public Lines(Consumer<Consumer<Window>> windows, Consumer<Consumer<CellCounts>> cells) {
      this(windows, cells, new HashMap<>());
    }
  }

  public static TopicRun of(RunFolder run, String topic) {
    TopicOptions options = run.manifest().optionsOf(topic);
    RecentWindows.Entry recent = run.recent().topics().get(topic);
    if (recent != null) {
      return ofOneWindow(run, recent, options);
    }
    Lines lines =
        new Lines(
            run.windowCount(topic) <= KEPT_WINDOWS
                ? run.windows(topic)::forEach
                : action -> run.forEachWindow(topic, action),
            action -> run.forEachCells(topic, action));
    return new TopicRun(
        run.scope(topic),
        options,
        Overview.of(lines.windows(), options.rule()),
        run.alerts(topic),
        run.problem(topic),
        run.cluster(),
        run.origin(),
        lines);
  }

  /** As if the run had been made with windows of that size, of which one is enough. */
  private static TopicRun ofOneWindow(
      RunFolder run, RecentWindows.Entry recent, TopicOptions options) {
    Window window = recent.window();
    Rule rule = options.rule();
    Rule once = rule.withAcute(rule.threshold(), rule.ratioThreshold(), 1);
    Lines lines = new Lines(action -> action.accept(window), action -> {});
    return new TopicRun(
        recent.scope(),
        new TopicOptions(
            Duration.between(window.start(), window.end()), options.grace(), once, options.count()),
        Overview.of(lines.windows(), once),
        List.of(),
        null,
        run.cluster(),
        run.origin(),
        lines);
  }

  public String topic() {
    return scope.topic();
  }

  public Rule rule() {
    return options.rule();
  }

  public List<WindowDigest> windows() {
    return overview.windows();
  }

  /** The start of the first window. */
  public Instant start() {
    return windows().isEmpty() ? scope.from() : windows().get(0).start();
  }

  /** The end of the last window. */
  public Instant end() {
    return windows().isEmpty() ? scope.from() : windows().get(windows().size() - 1).end();
  }

  public Duration span() {
    return Duration.between(start(), end());
  }

  /** The ratio from which a sum of its windows is skewed. */
  double limit() {
    return Limits.skewed(rule(), overview.all().byPartition().length);
  }

  /** Streams the windows that start in [from, to). */
  void forEachWindow(Instant from, Instant to, Consumer<Window> action) {
    lines
        .windows()
        .accept(
            window -> {
              if (!window.start().isBefore(from) && window.start().isBefore(to)) {
                action.accept(window);
              }
            });
  }

  /** The load of the whole run, by partition and by key. */
  public RangeLoad load(Alert.Basis basis) {
    return load(start(), end(), basis);
  }

  RangeLoad load(Instant from, Instant to, Alert.Basis basis) {
    return load(
        windows().stream().filter(w -> !w.start().isBefore(from) && w.start().isBefore(to)), basis);
  }

  /** That of some of its windows. Each takes a pass over the run, so it is kept for other views. */
  public RangeLoad load(Stream<WindowDigest> chosen, Alert.Basis basis) {
    Set<Instant> starts = chosen.map(WindowDigest::start).collect(Collectors.toSet());
    return lines
        .loads()
        .computeIfAbsent(
            Map.entry(starts, basis), unused -> RangeLoad.of(this, starts::contains, basis));
  }

  /** The same topic over a part of the run, as if no alert had been raised. */
  TopicRun between(Instant from, Instant to) {
    Lines part = new Lines(action -> forEachWindow(from, to, action), lines.cells());
    return new TopicRun(
        scope,
        options,
        Overview.of(part.windows(), rule()),
        List.of(),
        null,
        cluster,
        origin,
        part);
  }
}
