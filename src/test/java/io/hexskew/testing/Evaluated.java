package io.hexskew.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.WindowSummary;
import io.hexskew.finding.Finding;
import io.hexskew.finding.Overview;
import io.hexskew.finding.TopicRun;
import io.hexskew.key.CountedKey;
import io.hexskew.key.format.KeyDecoder;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert;
import io.hexskew.model.CountMode;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Json;
import io.hexskew.model.Placing;
import io.hexskew.model.Rule;
import io.hexskew.model.Scope;
import io.hexskew.model.TopicOptions;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.run.Origin;
import io.hexskew.skew.ScorerState;
import io.hexskew.skew.ScoringConfig;
import io.hexskew.skew.WindowEvaluator;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A topic that goes through the job's evaluator without Flink, one window after another. */
public final class Evaluated {
  public static final String TOPIC = "rides";
  public static final Duration WINDOW = Duration.ofMinutes(5);

  private static final int TOP_CELLS = 10;

  private final Scope scope;
  private final ScoringConfig config;
  private final List<Window> windows = new ArrayList<>();
  private final List<Alert> alerts = new ArrayList<>();
  private WindowEvaluator evaluator;
  private long next;

  /** Starts at the epoch, with windows of five minutes. */
  public Evaluated(int partitions, Rule rule) {
    this(partitions, rule, WINDOW, 0);
  }

  public Evaluated(int partitions, Rule rule, Duration window, long from) {
    this(partitions, rule, window, from, Placing.UNKNOWN);
  }

  public Evaluated(int partitions, Rule rule, Duration window, long from, Placing placing) {
    Instant start = Instant.ofEpochMilli(from);
    List<Scope.Width> widths = List.of(new Scope.Width(start, partitions));
    scope =
        new Scope(TOPIC, start, null, true, true, widths, 0, null, Placing.UNKNOWN, 0, List.of())
            .placed(null, placing);
    config =
        new ScoringConfig(
            Tumbling.of(window), Duration.ZERO, rule, TOP_CELLS, CountMode.RECORDS, null, false);
    evaluator = new WindowEvaluator(scope, config, ScorerState.opening(scope));
    next = from;
  }

  /** Where the Java client puts a cell's key in hex. */
  public static int murmur2(long cell, int partitions) {
    return KnownPartitioner.MURMUR2.partition(Cells.hex(cell).getBytes(UTF_8), cell, partitions);
  }

  /** The records of one window. */
  public final class Counts {
    private final LocalAggregator counted = new LocalAggregator();

    /** Adds records of {@code size} bytes each. */
    public void add(long cell, int partition, long records, int size) {
      LocalAggregator.Slot slot = counted.slot(next, partition);
      for (long i = 0; i < records; i++) {
        slot.record(cell, size);
      }
    }

    /** Adds records with a key that is no cell, where the Java client puts it. */
    public void add(String text, long records, int size) {
      byte[] key = text.getBytes(UTF_8);
      add(
          text,
          KnownPartitioner.MURMUR2.partition(key, Cells.NONE, scope.partitions()),
          records,
          size);
    }

    public void add(String text, int partition, long records, int size) {
      CountedKey key = KeyDecoder.plain(text.getBytes(UTF_8));
      for (long i = 0; i < records; i++) {
        slot(partition).record(key, size);
      }
    }

    /** So many records of 100 bytes on each partition, in ten cells of its own. */
    public void even(long each) {
      for (int p = 0; p < scope.partitions(); p++) {
        for (int i = 0; i < 10; i++) {
          add(History.cell(10 * p + i), p, (each + i) / 10, 100);
        }
      }
    }

    public LocalAggregator.Slot slot(int partition) {
      return counted.slot(next, partition);
    }
  }

  public Evaluated windows(int count, Consumer<Counts> fill) {
    return windows(count, Map.of(), fill);
  }

  public Evaluated windows(int count, Map<String, GroupLag> lag, Consumer<Counts> fill) {
    for (int i = 0; i < count; i++, next += config.windows().size()) {
      Counts counts = new Counts();
      fill.accept(counts);
      WindowSummary summary =
          counts.counted.drain().stream()
              .map(rows -> WindowSummary.of(rows, TOP_CELLS))
              .reduce(WindowSummary.empty(next), (a, b) -> a.plus(b, TOP_CELLS));
      WindowEvaluator.Published published = evaluator.publish(summary, lag);
      windows.add(published.window());
      alerts.addAll(published.alerts());
    }
    return this;
  }

  /** Goes on from the evaluator's state as a checkpoint stores it. */
  public Evaluated restored() {
    return restored(Json.read(Json.write(evaluator.state()), ScorerState.class));
  }

  public Evaluated restored(ScorerState state) {
    evaluator = new WindowEvaluator(scope, config, state);
    return this;
  }

  public WindowEvaluator evaluator() {
    return evaluator;
  }

  public List<Window> windows() {
    return windows;
  }

  public List<Alert> alerts() {
    return alerts;
  }

  public List<Alert> firings() {
    return alerts.stream().filter(alert -> alert.status() == Alert.Status.FIRING).toList();
  }

  /** Each alert as "status severity kind basis cause partition@time", timed from the start. */
  public List<String> story() {
    return alerts.stream()
        .map(
            a ->
                "%s %s %s %s %s %s@%s"
                    .formatted(
                        Words.name(a.status()),
                        Words.name(a.severity()),
                        Words.name(a.kind()),
                        Words.name(a.basis()),
                        Words.name(a.reason() == null ? a.cause() : a.reason()),
                        a.hotPartition(),
                        Words.span(Duration.between(scope.from(), a.at()))))
        .toList();
  }

  public Finding findings() {
    return findings(null);
  }

  public Finding findings(@Nullable String problem) {
    Duration window = Duration.ofMillis(config.windows().size());
    return Finding.of(
        new TopicRun(
            scope,
            new TopicOptions(window, Duration.ZERO, config.rule(), CountMode.RECORDS),
            Overview.of(windows::forEach, config.rule()),
            alerts,
            problem,
            null,
            Origin.UNKNOWN,
            new TopicRun.Lines(windows::forEach, cells -> {})));
  }
}
