package io.hexskew.flink.operator;

import io.hexskew.lag.LagRule;
import io.hexskew.lag.LagState;
import io.hexskew.model.GroupLag;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/** The lag gauges of one topic. They show its latest sample while that is fresh, else NaN. */
final class LagGauges {
  private final List<MetricGroup> groups = new ArrayList<>();
  private final LagRule rule;
  private final Clock clock;
  private int partitions;
  private volatile LagState.@Nullable Step shown;

  private interface Figure {
    @Nullable Number of(LagState.Report report);
  }

  LagGauges(MetricGroup operator, String topic, LagRule rule, Clock clock) {
    this.rule = rule;
    this.clock = clock;
    MetricGroup ofTopic = operator.addGroup("topic", topic);
    for (String name : rule.groups()) {
      int g = groups.size();
      MetricGroup in = ofTopic.addGroup("group", name);
      groups.add(in);
      register(in, g, "skew", r -> r.lag().lagSkew());
      register(in, g, "straggler_share", LagState.Report::trailingShare);
      register(in, g, "recovery_half_life_seconds", r -> r.lag().recoveryHalfLifeSeconds());
      register(in, g, "retention_left_seconds", r -> r.lag().retentionLeftSeconds());
      register(in, g, "group_stopped", r -> stopped(r.lag()));
    }
  }

  void show(LagState.Step step) {
    shown = step;
    for (; partitions < step.state().partitions(); partitions++) {
      int p = partitions;
      for (int g = 0; g < groups.size(); g++) {
        MetricGroup in = groups.get(g).addGroup("partition", String.valueOf(p));
        register(in, g, "records", r -> at(p, r.lag().records()));
        register(in, g, "seconds", r -> at(p, r.lag().seconds()));
        register(in, g, "straggling", r -> flag(at(p, r.lag().straggling())));
      }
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

  private void register(MetricGroup in, int group, String name, Figure figure) {
    in.gauge(
        TopicGauges.PREFIX + "lag_" + name,
        (Gauge<Double>)
            () -> {
              LagState.Step step = shown;
              boolean fresh = step != null && clock.millis() - step.time() <= rule.freshFor();
              Number value = step != null && fresh ? figure.of(step.reports().get(group)) : null;
              return value == null ? Double.NaN : value.doubleValue();
            });
  }
}
