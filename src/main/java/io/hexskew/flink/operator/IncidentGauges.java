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
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a notification says of one topic's open incident. These outlast a stall, as the incident
 * does. A topic has the figures from its first incident on, and they read NaN while none is open.
 *
 * <p>Words reach Prometheus as the labels of a gauge that exists while they hold. No label holds a
 * figure or a key: each new value would be a new series.
 */
final class IncidentGauges {
  private final GaugeScope topic;
  private final GaugeScope.Each<Labelled> labelled = new GaugeScope.Each<>(this::registerWords);
  private boolean hasFigures;
  private volatile @Nullable Open open;

  /** {@code labels} alternates names and values. */
  private record Labelled(String name, List<String> labels) {}

  private record Open(
      Explanation why,
      @Nullable String place,
      long since,
      @Nullable Instant evenSince,
      Impact impact) {}

  IncidentGauges(GaugeScope topic) {
    this.topic = topic;
  }

  void show(WindowEvaluator evaluator) {
    AlertRule.State rule = evaluator.rule();
    Detection opened = rule.opened();
    Explanation why = evaluator.incident();
    if (opened == null || why == null) {
      open = null;
      labelled.show(Set.of());
      return;
    }
    Open before = open;
    String place =
        before != null && before.why.cellId() == why.cellId() ? before.place : why.place();
    Set<Labelled> words = new HashSet<>(List.of(cause(opened, why)));
    if (place != null) {
      words.add(new Labelled("place", List.of("place", place)));
    }
    Window window = evaluator.lastWindow();
    if (window != null) {
      for (Alert.LaggingGroup group : Alerter.lagging(why.partition(), window)) {
        words.add(new Labelled("group", List.of("group", group.group())));
      }
    }
    if (!hasFigures) {
      hasFigures = true;
      registerFigures();
    }
    labelled.show(words);
    open = new Open(why, place, opened.since(), evaluator.evenSince(), rule.impact());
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
    register("since_seconds", now -> now.since / 1000.0);
    register(
        "even_since_seconds",
        now -> now.evenSince == null ? Double.NaN : now.evenSince.getEpochSecond());
    register("partition", now -> now.why.partition());
    register("share", now -> now.why.share());
    register("ratio", now -> now.why.ratio());
    register("lagging", now -> TopicGauges.lagging(now.impact));
    register("lat", now -> ofCell(now, TopCell::lat));
    register("lng", now -> ofCell(now, TopCell::lng));
  }

  private static double ofCell(Open now, ToDoubleFunction<TopCell> figure) {
    TopCell cell = now.why.cell();
    return cell == null ? Double.NaN : figure.applyAsDouble(cell);
  }

  private GaugeScope registerWords(Labelled words) {
    return topic.with(words.labels.toArray(String[]::new)).gauge("incident_" + words.name, () -> 1);
  }

  private void register(String name, ToDoubleFunction<Open> value) {
    topic.gauge(
        "incident_" + name,
        () -> {
          Open now = open;
          return now == null ? Double.NaN : value.applyAsDouble(now);
        });
  }
}
