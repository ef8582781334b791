package io.hexskew.flink.operator;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.WindowSummary;
import io.hexskew.flink.sink.Line;
import io.hexskew.model.Alert;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Json;
import io.hexskew.model.Notice;
import io.hexskew.model.Scope;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import io.hexskew.run.RunLayout;
import io.hexskew.skew.ScorerState;
import io.hexskew.skew.ScoringConfig;
import io.hexskew.skew.WindowEvaluator;
import io.hexskew.skew.WindowSchedule;
import java.io.IOException;
import java.time.Clock;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one operator that sees a whole topic. It keeps the state and time of a {@link
 * WindowEvaluator}.
 */
public final class ScoreOperator extends AbstractStreamOperator<Line>
    implements OneInputStreamOperator<ScorerInput, Line> {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(ScoreOperator.class);

  /** The accumulator that counts events in published windows, for a progress bar. */
  public static final String PROGRESS = "hexskew-events";

  private final Scope scope;
  private final ScoringConfig judging;
  private final LongCounter progress = new LongCounter();
  private transient ValueState<String> ledger;
  private transient MapState<Long, WindowSummary> summaries;
  private transient MapState<Long, Map<String, String>> lag;
  private transient WindowEvaluator judge;
  private transient @Nullable TopicGauges gauges;
  private transient boolean ended;

  public ScoreOperator(Scope scope, ScoringConfig judging) {
    this.scope = scope;
    this.judging = judging;
  }

  @Override
  public void open() throws Exception {
    // The topic is the only key that this operator ever sees.
    setCurrentKey(scope.topic());
    ledger = getRuntimeContext().getState(new ValueStateDescriptor<>("ledger", String.class));
    summaries =
        getRuntimeContext()
            .getMapState(new MapStateDescriptor<>("summaries", Long.class, WindowSummary.class));
    lag =
        getRuntimeContext()
            .getMapState(
                new MapStateDescriptor<>("lag", Types.LONG, Types.MAP(Types.STRING, Types.STRING)));
    judge =
        new WindowEvaluator(
            scope,
            judging,
            ledger.value() == null
                ? ScorerState.opening(scope)
                : Json.read(ledger.value(), ScorerState.class));
    getRuntimeContext().addAccumulator(PROGRESS, progress);
    // A backfill shows the past, which must not pass for the present.
    gauges =
        judging.live()
            ? new TopicGauges(getMetricGroup(), scope.topic(), judging, Clock.systemUTC())
            : null;
    save();
  }

  @Override
  public void processElement(StreamRecord<ScorerInput> element) throws Exception {
    WindowSummary summary = element.getValue().summary();
    if (summary != null) {
      WindowSummary soFar = summaries.get(summary.window());
      summaries.put(
          summary.window(), soFar == null ? summary : soFar.plus(summary, judging.topCells()));
    } else {
      take(Json.read(requireNonNull(element.getValue().notice()), Notice.class));
    }
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    long to = scope.to() == null ? Long.MAX_VALUE : scope.to().toEpochMilli();
    long closed = judging.windows().start(Math.min(mark.getTimestamp(), to - 1) + 1);
    NavigableSet<Long> filled = new TreeSet<>();
    summaries.keys().forEach(filled::add);
    filled.add(WindowSchedule.NONE);
    for (long start; (start = judge.due(closed, filled.first())) != WindowSchedule.NONE; ) {
      publish(filled.remove(start) ? summaries.get(start) : WindowSummary.empty(start));
    }
    if (closed == to && !ended) {
      ended = true;
      emit(Line.of(RunLayout.DONE, scope.topic(), judge.end(null)));
    }
    save();
  }

  private void take(Notice notice) throws Exception {
    if (notice instanceof Notice.Lag report) {
      Map<String, String> groups =
          new HashMap<>(Objects.requireNonNullElse(lag.get(report.window()), Map.of()));
      groups.put(report.lag().group(), Json.write(report.lag()));
      lag.put(report.window(), groups);
      return;
    }
    if (notice instanceof Notice.Gap gap) {
      judge.lost(gap);
    } else if (notice instanceof Notice.Resized resized) {
      judge.resized(resized);
    } else {
      judge.missing();
    }
    save();
  }

  private void publish(WindowSummary summary) throws Exception {
    summaries.remove(summary.window());
    WindowEvaluator.Published published = judge.publish(summary, takeLag(summary.window()));
    Window window = published.window();
    emit(Line.of(RunLayout.WINDOWS, scope.topic(), window));
    published.alerts().forEach(alert -> emit(Line.of(RunLayout.ALERTS, scope.topic(), alert)));
    progress.add(window.events());
    if (gauges != null && window.lostRecords()) {
      gauges.noticeLoss();
    }
  }

  /** The groups' lag in a window. Reports that came too late for an earlier one go with it. */
  private Map<String, GroupLag> takeLag(long window) throws Exception {
    Map<String, GroupLag> groups = new TreeMap<>();
    for (Iterator<Map.Entry<Long, Map<String, String>>> reports = lag.iterator();
        reports.hasNext(); ) {
      Map.Entry<Long, Map<String, String>> report = reports.next();
      if (report.getKey() == window) {
        report
            .getValue()
            .forEach((group, json) -> groups.put(group, Json.read(json, GroupLag.class)));
      }
      if (report.getKey() <= window) {
        reports.remove();
      }
    }
    return groups;
  }

  private void emit(Line line) {
    if (judging.live() && line.kind().equals(RunLayout.ALERTS)) {
      Alert alert = Json.read(line.json(), Alert.class);
      LOG.info(
          "{} {} at {}: {}", alert.id(), Words.name(alert.status()), alert.at(), alert.summary());
    }
    output.collect(new StreamRecord<>(line));
  }

  private void save() throws IOException {
    ledger.update(Json.write(judge.state()));
    if (gauges != null) {
      gauges.show(judge.lastWindow(), judge.rule());
    }
  }
}
