package io.hexskew.finding;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hexskew.model.ClusterView;
import io.hexskew.run.RunFolder;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run's topics by the harm that they do. The terminal, JSON and the report all show this order.
 *
 * @param cluster null unless the run is a scan's
 * @param runs what the findings were made from, for a view that shows more
 */
public record Ranking(List<Finding> topics, @Nullable ClusterView cluster, TopicRuns runs) {

  private enum Tier {
    HURTS,
    SKEWED,
    SKEWED_EARLIER,
    WORTH_A_LOOK,
    NO_VERDICT,
    CALM
  }

  /** By load and not by ratio, or a topic of a few records would lead. */
  private static final Comparator<Finding> WORST_FIRST =
      Comparator.comparing(Ranking::tier)
          .thenComparingDouble(topic -> -secondsBehind(topic))
          .thenComparingDouble(topic -> -topic.figures().excess())
          .thenComparing(Finding::topic);

  public static Ranking of(RunFolder run) {
    TopicRuns runs = new TopicRuns(run);
    return new Ranking(
        run.topics().stream().map(runs::of).map(Finding::of).sorted(WORST_FIRST).toList(),
        run.cluster(),
        runs);
  }

  public Finding topic(String name) {
    return topics.stream().filter(topic -> topic.topic().equals(name)).findFirst().orElseThrow();
  }

  /** The broker that leads a topic's hot partition, if that is known. */
  public @Nullable Integer leader(Finding topic) {
    Finding.Hot hot = topic.hot();
    List<Integer> leaders =
        cluster == null ? List.of() : cluster.leaders().getOrDefault(topic.topic(), List.of());
    return hot == null || hot.partition() >= leaders.size() || leaders.get(hot.partition()) < 0
        ? null
        : leaders.get(hot.partition());
  }

  public List<BrokerLoad> brokers() {
    return cluster == null ? List.of() : BrokerLoad.of(topics, cluster);
  }

  /** Whether a topic needs a line of its own however many there are. */
  static boolean standsOut(Finding topic) {
    return tier(topic).compareTo(Tier.WORTH_A_LOOK) <= 0;
  }

  private static double secondsBehind(Finding topic) {
    return topic.hurts()
        ? requireNonNullElse(requireNonNull(topic.consumers()).hurt().get(0).seconds(), 0.0)
        : 0;
  }

  private static Tier tier(Finding topic) {
    if (topic.hurts()) {
      return Tier.HURTS;
    }
    if (topic.skewed()) {
      return topic.skewedNow() ? Tier.SKEWED : Tier.SKEWED_EARLIER;
    }
    if (topic.hot() != null
        || topic.state() == Finding.State.RISING
        || !topic.emptyPartitions().isEmpty()
        || (topic.consumers() != null && !topic.consumers().stopped().isEmpty())) {
      return Tier.WORTH_A_LOOK;
    }
    return topic.noVerdict() == null ? Tier.CALM : Tier.NO_VERDICT;
  }
}
