package io.hexskew.finding;

import io.hexskew.model.ClusterView;
import io.hexskew.model.Remedy;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells apart the two ways in which records with no key pile up on changing partitions. Producers
 * stay on a random one for long, or they stay longest on those of a slow broker.
 */
final class StickyBatches {
  private final TopicRun run;
  private final List<WindowDigest> uneven;

  /** Looks at the windows that start in [from, to). */
  StickyBatches(TopicRun run, Instant from, Instant to) {
    this.run = run;
    uneven =
        run.windows().stream()
            .filter(w -> !w.start().isBefore(from) && w.start().isBefore(to))
            .filter(w -> w.verdict().judged() && w.ratio() >= run.limit())
            .toList();
  }

  /** No partition is the hottest in most of the uneven windows. */
  boolean moves() {
    return uneven.size() >= run.rule().consecutive()
        && uneven.stream()
            .collect(Collectors.groupingBy(w -> w.spread().hottest(), Collectors.counting()))
            .values()
            .stream()
            .allMatch(windows -> 2 * windows <= uneven.size());
  }

  /** The last partition to be hot. */
  int latest() {
    return uneven.get(uneven.size() - 1).spread().hottest();
  }

  /** When that one was. */
  SkewedRange latestRange() {
    int first = uneven.size() - 1;
    while (first > 0 && uneven.get(first - 1).spread().hottest() == latest()) {
      first--;
    }
    return new SkewedRange(uneven.get(first).start(), uneven.get(uneven.size() - 1).end(), false);
  }

  /** Null where the counts show neither. */
  @Nullable Remedy remedy(String stepForBatches) {
    ClusterView cluster = run.cluster();
    Integer broker = cluster == null ? null : leadingTheHotOnes(cluster);
    if (broker != null) {
      return new Remedy(
          "broker %s leads all the busiest partitions, and sticky batches favour a slow broker"
              .formatted(broker),
          "check broker %s, and use Kafka's default partitioner of 3.3 or later".formatted(broker),
          null);
    }
    return moves()
        ? new Remedy(
            "the hot partition moves, as records with no key come in long sticky batches",
            stepForBatches,
            null)
        : null;
  }

  /** The broker whose partitions, two at least, each have clearly more records than any other. */
  private @Nullable Integer leadingTheHotOnes(ClusterView cluster) {
    List<Integer> leaders = cluster.leaders().getOrDefault(run.topic(), List.of());
    PartitionTotals records = run.overview().all();
    if (records.busiest() >= leaders.size()) {
      return null;
    }
    int broker = leaders.get(records.busiest());
    LongSummaryStatistics own = new LongSummaryStatistics();
    LongSummaryStatistics others = new LongSummaryStatistics();
    for (int p = 0; p < leaders.size(); p++) {
      (leaders.get(p) == broker ? own : others).accept(records.at(p));
    }
    boolean hot =
        own.getMin() > others.getMax()
            && own.getMin() > run.rule().calmRatio() * others.getAverage();
    return broker >= 0 && own.getCount() > 1 && others.getCount() > 0 && hot ? broker : null;
  }
}
