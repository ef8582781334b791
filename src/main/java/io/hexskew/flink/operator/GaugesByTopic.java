package io.hexskew.flink.operator;

import io.hexskew.launch.spec.OptionsByTopic;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.metrics.MetricGroup;

/**
 * The gauges of the topics that a subtask scores, and the tombstones of those that it has dropped.
 */
final class GaugesByTopic {
  /**
   * Series that merely vanish mean a lost job to the alert rules. So a dropped topic leaves two
   * that read NaN, for long enough to be scraped.
   */
  static final Duration TOMBSTONE = Duration.ofMinutes(2);

  private final MetricGroup operator;
  private final OptionsByTopic options;
  private final Clock clock;
  private final ProcessingTimeService timers;
  private final Map<String, TopicGauges> watched = new HashMap<>();
  private final Map<String, GaugeScope> tombstones = new HashMap<>();

  GaugesByTopic(
      MetricGroup operator, OptionsByTopic options, Clock clock, ProcessingTimeService timers) {
    this.operator = operator;
    this.options = options;
    this.clock = clock;
    this.timers = timers;
  }

  TopicGauges of(String topic) {
    GaugeScope tombstone = tombstones.remove(topic);
    if (tombstone != null) {
      tombstone.remove();
    }
    return watched.computeIfAbsent(
        topic, unused -> new TopicGauges(scope(topic), options.of(topic).scoring(), clock));
  }

  /** The job no longer watches the topic. */
  @SuppressWarnings("FutureReturnValueIgnored") // Flink ends the timer with the task.
  void drop(String topic) {
    watched.remove(topic);
    scope(topic).remove();
    GaugeScope tombstone =
        scope(topic)
            .gauge(TopicGauges.STALLED, () -> Double.NaN)
            .gauge(TopicGauges.LAST_WINDOW_END, () -> Double.NaN);
    tombstones.put(topic, tombstone);
    timers.registerTimer(
        timers.getCurrentProcessingTime() + TOMBSTONE.toMillis(),
        time -> {
          if (tombstones.remove(topic, tombstone)) {
            tombstone.remove();
          }
        });
  }

  private GaugeScope scope(String topic) {
    return new GaugeScope(operator, "topic", topic);
  }
}
