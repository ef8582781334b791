package io.hexskew.run;

import io.hexskew.model.ClusterView;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run's topics, worst first. The terminal, JSON and the report all show this one order.
 *
 * @param cluster null unless the run is a scan's
 */
public record Ranking(List<RankedTopic> topics, @Nullable ClusterView cluster) {
  private enum Tier {
    SKEWED,
    SKEWED_EARLIER,
    LOOKS_SKEWED,
    NO_VERDICT,
    CALM
  }

  private static final Comparator<RankedTopic> WORST_FIRST =
      Comparator.comparing(Ranking::tier)
          .thenComparing(Comparator.comparingDouble(RankedTopic::worstRatio).reversed())
          .thenComparing(RankedTopic::topic);

  public static Ranking of(RunFolder run) {
    return new Ranking(
        run.topics().stream().map(topic -> RankedTopic.of(run, topic)).sorted(WORST_FIRST).toList(),
        run.cluster());
  }

  public Ranking with(ClusterView view) {
    return new Ranking(topics, view);
  }

  /** The groups that have committed to a skewed topic. */
  public List<ClusterView.Consumption> consumption(RankedTopic topic) {
    return cluster == null
        ? List.of()
        : cluster.consumption().getOrDefault(topic.topic(), List.of());
  }

  /** The broker that leads a topic's hot partition, if that is known. */
  public @Nullable Integer leader(RankedTopic topic) {
    RankedTopic.Hot hot = topic.hot();
    List<Integer> leaders =
        cluster == null ? List.of() : cluster.leaders().getOrDefault(topic.topic(), List.of());
    return hot == null || hot.partition() >= leaders.size() || leaders.get(hot.partition()) < 0
        ? null
        : leaders.get(hot.partition());
  }

  public List<BrokerLoad> brokers() {
    return cluster == null ? List.of() : BrokerLoad.of(topics, cluster);
  }

  private static Tier tier(RankedTopic topic) {
    if (topic.skewed()) {
      return topic.resolved() ? Tier.SKEWED_EARLIER : Tier.SKEWED;
    }
    if (topic.standsOut()) {
      return Tier.LOOKS_SKEWED;
    }
    return topic.findings().noVerdict() == null ? Tier.CALM : Tier.NO_VERDICT;
  }
}
