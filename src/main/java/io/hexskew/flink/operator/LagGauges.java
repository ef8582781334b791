package io.hexskew.flink.operator;

import io.hexskew.lag.LagRule;
import io.hexskew.lag.LagState;
import io.hexskew.model.GroupLag;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/** The lag gauges of one topic. They show its latest sample while that is fresh, else NaN. */
final class LagGauges {
  private final MetricGroup ofTopic;
  private final LagRule rule;
  private final Clock clock;
  private final Map<String, Group> groups = new HashMap<>();
  private volatile LagState.@Nullable Step shown;

  private interface Figure {
    @Nullable Number of(LagState.Report report);
  }

  private final class Group {
    final String name;
    final MetricGroup metrics;
    int partitions;

    Group(String name) {
      this.name = name;
      metrics = ofTopic.addGroup("group", name);
      register(metrics, name, "skew", r -> r.lag().lagSkew());
      register(metrics, name, "straggler_share", LagState.Report::trailingShare);
      register(metrics, name, "recovery_half_life_seconds", r -> r.lag().recoveryHalfLifeSeconds());
      register(metrics, name, "retention_left_seconds", r -> r.lag().retentionLeftSeconds());
      register(metrics, name, "group_stopped", r -> stopped(r.lag()));
    }

    void widenTo(int count) {
      for (; partitions < count; partitions++) {
        int p = partitions;
        MetricGroup in = metrics.addGroup("partition", String.valueOf(p));
        register(in, name, "records", r -> at(p, r.lag().records()));
        register(in, name, "seconds", r -> at(p, r.lag().seconds()));
        register(in, name, "straggling", r -> flag(at(p, r.lag().straggling())));
      }
    }
  }

  LagGauges(MetricGroup operator, String topic, LagRule rule, Clock clock) {
    this.rule = rule;
    this.clock = clock;
    ofTopic = operator.addGroup("topic", topic);
  }

  void show(LagState.Step step) {
    shown = step;
    for (LagState.Report report : step.reports()) {
      groups.computeIfAbsent(report.lag().group(), Group::new).widenTo(step.state().partitions());
    }
  }

  /** A group counts as running only once some partition can be judged. */
  private static @Nullable Integer stopped(GroupLag lag) {
    boolean judged = lag.straggling().contains(true) || lag.straggling().contains(false);
    return lag.stopped() || judged ? flag(lag.stopped()) : null;
  }

  private static @Nullable Integer flag(@Nullable Boolean set) {
    return set == null ? null : Integer.valueOf(set ? 1 : 0);
  }

  private static <T> @Nullable T at(int partition, List<@Nullable T> values) {
    return partition < values.size() ? values.get(partition) : null;
  }

  private void register(MetricGroup in, String group, String name, Figure figure) {
    in.gauge("h3_partition_skew_lag_" + name, (Gauge<Double>) () -> read(group, figure));
  }

  private double read(String group, Figure figure) {
    LagState.Step step = shown;
    if (step == null || clock.millis() - step.time() > rule.freshFor()) {
      return Double.NaN;
    }
    return step.reports().stream()
        .filter(report -> report.lag().group().equals(group))
        .findFirst()
        .map(figure::of)
        .map(Number::doubleValue)
        .orElse(Double.NaN);
  }
}
