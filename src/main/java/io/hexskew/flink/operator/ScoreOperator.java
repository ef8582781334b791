package io.hexskew.flink.operator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hexskew.count.WindowSummary;
import io.hexskew.flink.message.Message;
import io.hexskew.flink.message.TopicWatermark;
import io.hexskew.flink.sink.Line;
import io.hexskew.flink.state.StateSerializer;
import io.hexskew.flink.state.StoredType;
import io.hexskew.flink.state.TopicState;
import io.hexskew.flink.state.WindowLag;
import io.hexskew.launch.spec.OptionsByTopic;
import io.hexskew.launch.spec.TopicSubscription;
import io.hexskew.model.Alert;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Notice;
import io.hexskew.model.Words;
import io.hexskew.run.RunLayout;
import io.hexskew.skew.ScoringConfig;
import io.hexskew.skew.WindowEvaluator;
import io.hexskew.skew.WindowSchedule;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keyed by topic, and the one operator that sees all of it. It keeps the state of each {@link
 * WindowEvaluator}.
 */
public final class ScoreOperator extends KeyedProcessFunction<String, Message, Line> {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(ScoreOperator.class);

  /** The accumulator that counts events in published windows, for a progress bar. */
  public static final String PROGRESS = "hexskew-events";

  /** While a topic is stalled, lag is kept for this many windows beyond the grace. */
  static final int LAG_WINDOWS = 32;

  private final TopicSubscription subscription;
  private final OptionsByTopic options;
  private final Clock clock;
  private final LongCounter progress = new LongCounter();

  private transient ValueState<TopicState> stored;
  private transient MapState<Long, WindowSummary> summaries;
  private transient MapState<Long, WindowLag> lag;
  private transient Map<String, TopicWatermark> watermarks;

  /** Null in a backfill, which shows the past: that must not pass for the present. */
  private transient @Nullable GaugesByTopic gauges;

  public ScoreOperator(TopicSubscription subscription, OptionsByTopic options, Clock clock) {
    this.subscription = subscription;
    this.options = options;
    this.clock = clock;
  }

  @Override
  public void open(OpenContext context) {
    stored = getRuntimeContext().getState(StateSerializer.value(StoredType.TOPIC));
    summaries = getRuntimeContext().getMapState(StateSerializer.byWindow(StoredType.SUMMARIES));
    lag = getRuntimeContext().getMapState(StateSerializer.byWindow(StoredType.WINDOW_LAG));
    watermarks = new HashMap<>();
    if (options.live()) {
      StreamingRuntimeContext task = (StreamingRuntimeContext) getRuntimeContext();
      gauges =
          new GaugesByTopic(task.getMetricGroup(), options, clock, task.getProcessingTimeService());
    }
    getRuntimeContext().addAccumulator(PROGRESS, progress);
  }

  @Override
  public void processElement(Message message, Context context, Collector<Line> out)
      throws Exception {
    String topic = message.topic();
    if (message instanceof Message.Summarised summarised) {
      WindowSummary summary = summarised.summary();
      WindowSummary soFar = summaries.get(summary.window());
      summaries.put(
          summary.window(),
          soFar == null ? summary : soFar.plus(summary, config(topic).topCells()));
    } else if (message instanceof Message.Progressed progressed) {
      TopicWatermark watermark = watermarks.computeIfAbsent(topic, unused -> new TopicWatermark());
      if (watermark.advance(progressed.progress())) {
        publishBefore(watermark.floor(), topic, out);
      }
    } else if (message instanceof Message.Noticed noticed) {
      onNotice(noticed.notice(), topic, out);
    } else {
      forget(topic, out);
    }
  }

  private void onNotice(Notice notice, String topic, Collector<Line> out) throws Exception {
    TopicState state = stored.value();
    if (notice instanceof Notice.Opened opened) {
      state = state == null ? TopicState.opening(opened.scope()) : state;
      save(state, evaluator(state));
    } else if (notice instanceof Notice.Waiting && state == null) {
      requireNonNull(gauges).of(topic).showNothing();
    } else if (state == null) {
      LOG.debug("Topic {} was dropped while this was on its way: {}", topic, notice);
    } else if (notice instanceof Notice.Lag report) {
      keepLag(report, config(topic));
    } else if (notice instanceof Notice.Placed placed) {
      stored.update(state.placed(placed.placing(), clock.instant()));
    } else if (notice instanceof Notice.Abandoned abandoned) {
      stored.update(state.abandoned(abandoned.problem()));
    } else {
      WindowEvaluator evaluator = evaluator(state);
      apply(evaluator, notice, topic, out);
      save(state, evaluator);
    }
  }

  private void apply(WindowEvaluator evaluator, Notice notice, String topic, Collector<Line> out) {
    if (notice instanceof Notice.Gap gap) {
      evaluator.lost(gap);
    } else if (notice instanceof Notice.Doubt doubt) {
      evaluator.doubted(doubt);
    } else if (notice instanceof Notice.PastDay day) {
      evaluator.learned(day);
    } else if (notice instanceof Notice.Resized resized) {
      evaluator.resized(resized);
    } else if (notice instanceof Notice.Missing && subscription.isNamed(topic)) {
      evaluator.missing();
    } else if (notice instanceof Notice.Missing) {
      // A topic that a pattern found may be deleted; that is no fault.
      send(evaluator.close(Alert.Reason.DELETED), out);
    }
  }

  private void publishBefore(long closed, String topic, Collector<Line> out) throws Exception {
    TopicState state = requireNonNull(stored.value());
    WindowEvaluator evaluator = evaluator(state);
    NavigableSet<Long> filled = new TreeSet<>(List.of(WindowSchedule.NONE));
    summaries.keys().forEach(filled::add);
    for (long start; (start = evaluator.due(closed, filled.first())) != WindowSchedule.NONE; ) {
      WindowSummary summary =
          filled.remove(start) ? summaries.get(start) : WindowSummary.empty(start);
      summaries.remove(start);
      WindowEvaluator.Published published = evaluator.publish(summary, takeLag(start));
      out.collect(Line.of(RunLayout.WINDOWS, topic, published.window()));
      send(published.alerts(), out);
      progress.add(published.window().events());
      if (options.live() && published.window().lostRecords()) {
        requireNonNull(gauges).of(topic).noticeLoss();
      }
    }
    Instant to = state.scope().to();
    if (to != null && closed >= to.toEpochMilli() && !state.ended()) {
      out.collect(Line.of(RunLayout.DONE, topic, evaluator.end(state.problem())));
      state = state.closed();
    }
    save(state, evaluator);
  }

  private void keepLag(Notice.Lag report, ScoringConfig config) throws Exception {
    WindowLag soFar = lag.get(report.window());
    lag.put(report.window(), requireNonNullElse(soFar, WindowLag.NONE).with(report.lag()));
    if (soFar == null) {
      dropLagBefore(
          report.window() - config.grace().toMillis() - LAG_WINDOWS * config.windows().size());
    }
  }

  /** The groups' lag in a window. Reports that came too late for an earlier one go with it. */
  private Map<String, GroupLag> takeLag(long window) throws Exception {
    WindowLag reports = requireNonNullElse(lag.get(window), WindowLag.NONE);
    dropLagBefore(window + 1);
    return reports.groups();
  }

  private void dropLagBefore(long time) throws Exception {
    for (Iterator<Long> windows = lag.keys().iterator(); windows.hasNext(); ) {
      if (windows.next() < time) {
        windows.remove();
      }
    }
  }

  private void send(List<Alert> alerts, Collector<Line> out) {
    for (Alert alert : alerts) {
      if (options.live()) {
        // Without the summary, which may name a key.
        LOG.info(
            "{} {} at {}: {}",
            alert.id(),
            Words.name(alert.status()),
            alert.at(),
            Words.name(alert.cause()));
      }
      out.collect(Line.of(RunLayout.ALERTS, alert.topic(), alert));
    }
  }

  private void save(TopicState state, WindowEvaluator evaluator) throws IOException {
    TopicState next = state.with(evaluator.state());
    stored.update(next);
    String topic = state.scope().topic();
    if (gauges != null && next.scorer().missing() && !subscription.isNamed(topic)) {
      gauges.drop(topic);
    } else if (gauges != null) {
      gauges.of(topic).show(evaluator);
    }
  }

  private void forget(String topic, Collector<Line> out) throws IOException {
    TopicState state = stored.value();
    if (state != null) {
      Alert.Reason reason =
          subscription.includes(topic) ? Alert.Reason.DELETED : Alert.Reason.REMOVED;
      send(evaluator(state).close(reason), out);
    }
    stored.clear();
    summaries.clear();
    lag.clear();
    watermarks.remove(topic);
    if (gauges != null) {
      gauges.drop(topic);
    }
  }

  private WindowEvaluator evaluator(TopicState state) {
    return new WindowEvaluator(state.scope(), config(state.scope().topic()), state.scorer());
  }

  private ScoringConfig config(String topic) {
    return options.of(topic).scoring();
  }
}
