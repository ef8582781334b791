package io.hexskew.finding;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.model.ClusterView;
import io.hexskew.model.GroupFinding;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The consumer groups of a topic, as a scan found them.
 *
 * @param at when their lag was measured
 * @param current that was when the range ended, and not long after it
 * @param complete every look-up succeeded, so that no group means that there is none
 */
public record Consumers(
    Instant at, boolean current, boolean complete, List<ClusterView.Consumption> groups) {

  /** A range of the last hour ends a window and a grace before now, and takes a while to read. */
  private static final Duration SOON = Duration.ofMinutes(15);

  /** Null where the scan did not look at this topic's groups. */
  static @Nullable Consumers of(TopicRun run) {
    ClusterView cluster = run.cluster();
    List<ClusterView.Consumption> groups =
        cluster == null ? null : cluster.consumption().get(run.topic());
    if (cluster == null || groups == null) {
      return null;
    }
    Instant end = requireNonNullElse(run.scope().to(), cluster.at());
    boolean current =
        run.scope().from().equals(end)
            || cluster.at().isBefore(end.plus(run.options().window()).plus(SOON));
    return new Consumers(cluster.at(), current, cluster.problems().isEmpty(), groups);
  }

  public List<ClusterView.Consumption> lagging() {
    return groups.stream().filter(ClusterView.Consumption::lagging).toList();
  }

  /** Those that have stopped lately. A job between two checkpoints can look so. */
  public List<ClusterView.Consumption> stopped() {
    return lagging().stream().filter(group -> group.finding() == GroupFinding.STOPPED).toList();
  }

  /** The running groups that lag, the furthest behind first. */
  public List<ClusterView.Consumption> hurt() {
    return lagging().stream()
        .filter(ClusterView.Consumption::running)
        .sorted(Comparator.comparingDouble(group -> -requireNonNullElse(group.seconds(), 0.0)))
        .toList();
  }
}
