package io.hexskew.flink.operator;

import io.hexskew.model.Alert;
import io.hexskew.model.Impact;
import io.hexskew.model.TopCell;
import io.hexskew.model.Window;
import io.hexskew.model.Words;
import io.hexskew.skew.AlertRule;
import io.hexskew.skew.Alerter;
import io.hexskew.skew.CauseWords;
import io.hexskew.skew.Detection;
import io.hexskew.skew.Explanation;
import io.hexskew.skew.WindowEvaluator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * What a notification says of one topic's open incident. A topic has none of these until its first
 * incident, and all read NaN while none is open. They outlast a stall, as the incident does.
 *
 * <p>Words reach Prometheus as the labels of a gauge that reads 1 while they hold. Flink cannot
 * remove a gauge, so no label holds a figure or a key, which would add series without end.
 */
final class IncidentGauges {
  /** A topic whose hot cell roams further than this is told by its position alone. */
  static final int MOST_PLACES = 16;

  private final MetricGroup topic;
  private final Set<Labelled> registered = new HashSet<>();
  private final Set<String> places = new HashSet<>();
  private volatile @Nullable Open open;

  /** {@code labels} alternates names and values. */
  private record Labelled(String name, List<String> labels) {}

  private record Open(
      Explanation why, @Nullable String place, long since, Impact impact, List<Labelled> words) {}

  IncidentGauges(MetricGroup topic) {
    this.topic = topic;
  }

  void showNone() {
    open = null;
  }

  void show(WindowEvaluator evaluator) {
    AlertRule.State rule = evaluator.rule();
    Detection opened = rule.opened();
    Explanation why = evaluator.incident();
    if (opened == null || why == null) {
      showNone();
      return;
    }
    Open before = open;
    String place =
        before != null && before.why.cellId() == why.cellId() ? before.place : why.place();
    List<Labelled> words = new ArrayList<>(List.of(cause(opened, why)));
    if (place != null && (places.contains(place) || places.size() < MOST_PLACES)) {
      places.add(place);
      words.add(new Labelled("place", List.of("place", place)));
    }
    Window window = evaluator.lastWindow();
    if (window != null) {
      for (Alert.LaggingGroup group : Alerter.lagging(why.partition(), window)) {
        words.add(new Labelled("group", List.of("group", group.group())));
      }
    }
    if (registered.isEmpty()) {
      registerFigures();
    }
    words.stream().filter(registered::add).forEach(this::registerWords);
    open = new Open(why, place, opened.since(), rule.impact().value(), words);
  }

  private static Labelled cause(Detection opened, Explanation why) {
    CauseWords words = new CauseWords(why);
    return new Labelled(
        "cause",
        List.of(
            "kind", Words.name(opened.kind()),
            "basis", Words.name(why.basis()),
            "cause", Words.name(why.cause()),
            "reason", words.reason(),
            "step", words.step()));
  }

  private void registerFigures() {
    register(topic, "since_seconds", now -> now.since / 1000.0);
    register(topic, "partition", now -> now.why.partition());
    register(topic, "share", now -> now.why.share());
    register(topic, "ratio", now -> now.why.ratio());
    register(topic, "lagging", now -> TopicGauges.lagging(now.impact));
    register(topic, "lat", now -> ofCell(now, TopCell::lat));
    register(topic, "lng", now -> ofCell(now, TopCell::lng));
  }

  private static double ofCell(Open now, ToDoubleFunction<TopCell> figure) {
    TopCell cell = now.why.cell();
    return cell == null ? Double.NaN : figure.applyAsDouble(cell);
  }

  private void registerWords(Labelled words) {
    MetricGroup group = topic;
    for (int i = 0; i < words.labels.size(); i += 2) {
      group = group.addGroup(words.labels.get(i), words.labels.get(i + 1));
    }
    register(group, words.name, now -> now.words.contains(words) ? 1 : Double.NaN);
  }

  private void register(MetricGroup in, String name, ToDoubleFunction<Open> value) {
    in.gauge(
        TopicGauges.PREFIX + "incident_" + name,
        (Gauge<Double>)
            () -> {
              Open now = open;
              return now == null ? Double.NaN : value.applyAsDouble(now);
            });
  }
}
