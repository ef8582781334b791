package io.hexskew.flink.operator;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.lag.LagRound;
import io.hexskew.lag.LagState.Report;
import io.hexskew.model.GroupDiagnosis;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.GroupLag;
import io.hexskew.model.GroupView;
import io.hexskew.model.Words;
import java.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * The gauges of all consumer groups. They show the latest sample while that is fresh, and NaN
 * otherwise. What a sample no longer holds loses its series.
 */
final class LagGauges {
  /** One group on one topic. */
  private record Subscription(String topic, String group, int partitions) {}

  private record Found(String group, GroupFinding finding) {}

  /** Where a group is furthest behind. */
  private record Worst(String group, String topic, String member) {}

  private record Shown(
      long time, Map<Subscription, Report> reports, Map<String, GroupView> groups) {}

  private final long freshFor;
  private final Clock clock;
  private final GaugeScope.Each<String> topics;
  private final GaugeScope.Each<String> groups;
  private final GaugeScope.Each<Subscription> subscriptions =
      new GaugeScope.Each<>(this::registerLag);
  private final GaugeScope.Each<Found> findings = new GaugeScope.Each<>(this::registerFinding);
  private final GaugeScope.Each<Worst> behind = new GaugeScope.Each<>(this::registerWorst);
  private volatile Shown shown = new Shown(0, Map.of(), Map.of());

  LagGauges(MetricGroup operator, long freshFor, Clock clock) {
    this.freshFor = freshFor;
    this.clock = clock;
    topics = new GaugeScope.Each<>(topic -> new GaugeScope(operator, "topic", topic));
    groups = new GaugeScope.Each<>(group -> new GaugeScope(operator, "group", group));
  }

  void show(LagRound round) {
    Map<Subscription, Report> reports = new HashMap<>();
    round
        .topics()
        .forEach(
            (topic, step) -> {
              for (Report report : step.reports()) {
                reports.put(
                    new Subscription(topic, report.lag().group(), step.state().partitions()),
                    report);
              }
            });
    Set<Found> found = new HashSet<>();
    Set<Worst> worst = new HashSet<>();
    for (GroupView view : round.groups().values()) {
      GroupDiagnosis group = view.diagnosis();
      found.add(new Found(group.group(), group.finding()));
      if (group.finding() != GroupFinding.KEEPING_UP && group.topic() != null) {
        worst.add(new Worst(group.group(), group.topic(), requireNonNullElse(group.member(), "")));
      }
    }
    shown = new Shown(round.time(), reports, round.groups());
    topics.show(round.topics().keySet());
    subscriptions.show(reports.keySet());
    groups.show(round.groups().keySet());
    findings.show(found);
    behind.show(worst);
  }

  private GaugeScope registerFinding(Found found) {
    return groups
        .get(found.group)
        .with("finding", Words.name(found.finding), "step", found.finding.step())
        .gauge("group_finding", ofGroup(found.group, group -> 1));
  }

  private GaugeScope registerWorst(Worst worst) {
    return groups
        .get(worst.group)
        .with("topic", worst.topic, "member", worst.member)
        .gauge("group_partition", ofGroup(worst.group, GroupDiagnosis::partition))
        .gauge("group_offset", ofGroup(worst.group, GroupDiagnosis::offset))
        .gauge("group_lag_seconds", ofGroup(worst.group, GroupDiagnosis::seconds))
        .gauge("group_lag_trend", ofGroup(worst.group, LagGauges::trend))
        .gauge("group_members_needed", ofGroup(worst.group, GroupDiagnosis::membersNeeded));
  }

  private GaugeScope registerLag(Subscription of) {
    GaugeScope scope =
        topics
            .get(of.topic)
            .with("group", of.group)
            .gauge("lag_skew", ofLag(of, GroupLag::lagSkew))
            .gauge("lag_straggler_share", fresh(now -> now.reports.get(of), Report::trailingShare))
            .gauge("lag_recovery_half_life_seconds", ofLag(of, GroupLag::recoveryHalfLifeSeconds))
            .gauge("lag_retention_left_seconds", ofLag(of, GroupLag::retentionLeftSeconds))
            .gauge("lag_group_stopped", ofLag(of, LagGauges::stopped));
    for (int partition = 0; partition < of.partitions; partition++) {
      int p = partition;
      scope
          .with("partition", String.valueOf(p))
          .gauge("lag_records", ofLag(of, lag -> at(p, lag.records())))
          .gauge("lag_seconds", ofLag(of, lag -> at(p, lag.seconds())))
          .gauge("lag_straggling", ofLag(of, lag -> flag(at(p, lag.straggling()))));
    }
    return scope;
  }

  private static @Nullable Integer trend(GroupDiagnosis group) {
    if (group.trend() == null) {
      return null;
    }
    return switch (group.trend()) {
      case RISING -> 1;
      case STEADY -> 0;
      case FALLING -> -1;
    };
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

  private interface Figure<T> {
    @Nullable Number of(T subject);
  }

  private DoubleSupplier ofGroup(String group, Figure<GroupDiagnosis> figure) {
    return fresh(now -> now.groups.get(group), view -> figure.of(view.diagnosis()));
  }

  private DoubleSupplier ofLag(Subscription subscription, Figure<GroupLag> figure) {
    return fresh(now -> now.reports.get(subscription), report -> figure.of(report.lag()));
  }

  private <T> DoubleSupplier fresh(Function<Shown, @Nullable T> find, Figure<T> figure) {
    return () -> {
      Shown now = shown;
      T subject = clock.millis() - now.time > freshFor ? null : find.apply(now);
      Number value = subject == null ? null : figure.of(subject);
      return value == null ? Double.NaN : value.doubleValue();
    };
  }
}
