package io.hexskew.flink.format1;

import io.hexskew.count.PartialCounts;
import io.hexskew.flink.message.Message;
import io.hexskew.flink.operator.MergeOperator;
import io.hexskew.flink.savepoint.KeyedState;
import io.hexskew.flink.savepoint.Savepoint;
import io.hexskew.flink.state.JsonSerializer;
import io.hexskew.flink.state.StateSerializer;
import io.hexskew.flink.state.StoredType;
import io.hexskew.flink.state.TopicState;
import io.hexskew.flink.state.WindowLag;
import io.hexskew.lag.LagState;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Json;
import io.hexskew.model.Scope;
import io.hexskew.model.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.jspecify.annotations.Nullable;

/**
 * What the operators of one topic held in format 1.
 *
 * @param ledger null where the scorer had finished, or not begun
 * @param counts the open windows
 * @param summaries the buckets that had closed in windows that had not
 * @param windowLag by window, each group's report in JSON
 */
record SavedTopic(
    String name,
    List<Pojos.Counts> counts,
    Pojos.@Nullable Ledger ledger,
    List<Pojos.Summary> summaries,
    Map<Long, Map<String, String>> windowLag,
    @Nullable LagState lag) {

  static SavedTopic read(Savepoint savepoint, String name, PojoLoader pojos) throws Exception {
    LagState lag = null;
    for (byte[] framed : savepoint.list("lag/" + name, "lag")) {
      lag = Savepoint.Versioned.of(framed).read(new JsonSerializer<>(LagState.class));
    }
    try (KeyedState<Integer> merge =
            savepoint.keyed("merge/" + name, IntSerializer.INSTANCE, pojos);
        KeyedState<String> score =
            savepoint.keyed("score/" + name, StringSerializer.INSTANCE, pojos)) {
      Object ledger =
          score
              .of(name, new ValueStateDescriptor<>("ledger", pojos.copyOf(Pojos.Ledger.class)))
              .value();
      List<Pojos.Summary> summaries = new ArrayList<>();
      score
          .of(
              name,
              new MapStateDescriptor<>("summaries", Long.class, pojos.copyOf(Pojos.Summary.class)))
          .values()
          .forEach(
              summary -> summaries.add(Json.MAPPER.convertValue(summary, Pojos.Summary.class)));
      Map<Long, Map<String, String>> windowLag = new HashMap<>();
      score
          .of(
              name,
              new MapStateDescriptor<>("lag", Types.LONG, Types.MAP(Types.STRING, Types.STRING)))
          .entries()
          .forEach(window -> windowLag.put(window.getKey(), window.getValue()));
      return new SavedTopic(
          name,
          merge.reducedWindows(pojos.copyOf(Pojos.Counts.class)).stream()
              .map(rows -> Json.MAPPER.convertValue(rows, Pojos.Counts.class))
              .toList(),
          Json.MAPPER.convertValue(ledger, Pojos.Ledger.class),
          summaries,
          windowLag,
          lag);
    }
  }

  /** Puts it all into the state of today's operators. */
  void writeTo(
      KeyedState<String> merge, KeyedState<String> score, KeyedState<String> lags, Scope scope)
      throws Exception {
    for (Pojos.Counts rows : counts) {
      PartialCounts converted = Conversions.counts(rows);
      merge
          .of(
              MergeOperator.key(new Message.Counted(name, converted)),
              StateSerializer.byWindow(StoredType.COUNTS))
          .put(rows.window(), converted);
    }
    TopicState opening = TopicState.opening(scope);
    score
        .of(name, StateSerializer.value(StoredType.TOPIC))
        .update(ledger == null ? opening : opening.with(Conversions.scorer(ledger)));
    for (Pojos.Summary summary : summaries) {
      score
          .of(name, StateSerializer.byWindow(StoredType.SUMMARIES))
          .put(summary.window(), Conversions.summary(summary));
    }
    for (Map.Entry<Long, Map<String, String>> window : windowLag.entrySet()) {
      WindowLag reports = WindowLag.NONE;
      for (String json : window.getValue().values()) {
        reports = reports.with(Conversions.read(json, GroupLag.class));
      }
      score.of(name, StateSerializer.byWindow(StoredType.WINDOW_LAG)).put(window.getKey(), reports);
    }
    if (lag != null) {
      lags.of(name, StateSerializer.value(StoredType.LAG)).update(lag);
    }
  }

  /** The events of the last window that was published. */
  long recentEvents() {
    return ledger == null || ledger.lastWindow() == null
        ? 0
        : Json.read(ledger.lastWindow(), Window.class).events();
  }
}
