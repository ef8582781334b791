package io.hexskew.skew;

import static io.hexskew.skew.PooledCounts.EMPTY;

import io.hexskew.count.Busy;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Interval;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * The counts on which the cause of an incident is judged, kept from before it opens. Each test has
 * one pool, which holds records and bytes. They cannot share one: the acute test must forget all
 * that came before its streak, and the lasting test must not.
 *
 * @param acute the breaching windows of the present streak, or of the acute test that holds
 * @param differing the latest breaches in a row that show another problem, and are not in that pool
 * @param lasting the windows since the topic's load was last calm in sum. It is halved once it
 *     holds as many records as the lasting test does
 */
public record CauseEvidence(PooledCounts acute, int differing, PooledCounts lasting) {
  static final CauseEvidence NONE = new CauseEvidence(EMPTY, 0, EMPTY);

  /** Another partition takes over as the hot one where it has this many times the load. */
  static final double DISPLACES = 1.5;

  /** A cause has changed where its part of the hot partition's records has by this much. */
  private static final double SHIFT = 0.4;

  /** The acute pool is halved at so many windows, so that the past fades. */
  private static final int ACUTE_WINDOWS = 288;

  /** A burst weighs no more than so many ordinary windows. */
  private static final double MOST_WEIGHT = 3;

  /** {@code before} and {@code after} are the tests on either side of the window. */
  CauseEvidence after(
      PooledCounts counts,
      Observation window,
      AlertConditions before,
      AlertConditions after,
      LoadHistory history,
      Rule rule) {
    PooledCounts day = lastingAfter(counts, window, before, after, history, rule);
    Basis basis = after.records().isActive() ? Basis.RECORDS : Basis.BYTES;
    if (!after.streak(basis).isActive()) {
      return new CauseEvidence(EMPTY, 0, day);
    }
    if (!window.reading(basis).counts()) {
      return new CauseEvidence(acute, window.verdict().judged() ? 0 : differing, day);
    }
    if (before.streak(basis).held() == null) {
      boolean begins = after.streak(basis).length() == 1;
      return new CauseEvidence(begins ? counts : acute.plus(counts), 0, day);
    }
    int hot = PartitionLoads.busiest(acute.loads(basis));
    boolean moved = displaces(counts.loads(basis), hot);
    if (acute.parts() == 0 || !(moved || shifted(counts, hot))) {
      return new CauseEvidence(acute.fadedAt(ACUTE_WINDOWS).plus(counts), 0, day);
    }
    if (differing + 1 < rule.consecutive()) {
      return new CauseEvidence(acute, differing + 1, day);
    }
    return new CauseEvidence(counts, 0, moved || day.parts() == 0 ? day : counts);
  }

  /** A problem that is over must not colour the next one. */
  CauseEvidence afterIncident() {
    return new CauseEvidence(acute, differing, EMPTY);
  }

  /** Whether some other partition has far more of the load than this one. */
  static boolean displaces(long[] loads, int partition) {
    return PartitionLoads.at(loads, PartitionLoads.busiest(loads))
        > DISPLACES * PartitionLoads.at(loads, partition);
  }

  private PooledCounts lastingAfter(
      PooledCounts counts,
      Observation window,
      AlertConditions before,
      AlertConditions after,
      LoadHistory history,
      Rule rule) {
    if (history.blocks().isEmpty() && history.open() == null) {
      return EMPTY;
    }
    if (counts.total() == 0 || window.verdict() == Verdict.INCOMPLETE) {
      return lasting;
    }
    List<LoadBlock> blocks = history.blocks();
    long spanned = blocks.stream().mapToLong(block -> PartitionLoads.total(block.records())).sum();
    boolean full = blocks.size() == LoadHistory.BLOCKS && lasting.total() >= spanned;
    PooledCounts part = capped(counts, blocks);
    PooledCounts sum = (full ? lasting.scaled(0.5, lasting.parts() / 2 + 1) : lasting).plus(part);
    Detection held = after.lasting();
    if (held == null) {
      double ratio =
          Math.max(PartitionLoads.ratio(sum.events()), PartitionLoads.ratio(sum.bytes()));
      return ratio <= rule.calmRatio() ? EMPTY : sum;
    }
    boolean moved = before.lasting() != null && held.movedFrom(before.lasting());
    return moved && PartitionLoads.busiest(sum.loads(held.basis())) != held.partition()
        ? part
        : sum;
  }

  private static PooledCounts capped(PooledCounts window, List<LoadBlock> blocks) {
    double[] ordinary =
        blocks.stream()
            .mapToDouble(block -> (double) PartitionLoads.total(block.records()) / block.parts())
            .sorted()
            .toArray();
    double weight =
        blocks.isEmpty() ? 1 : MOST_WEIGHT * ordinary[ordinary.length / 2] / window.total();
    return weight >= 1 ? window : window.scaled(weight, 1);
  }

  private boolean shifted(PooledCounts counts, int hot) {
    return shifted(counts, hot, pool -> PartitionLoads.at(pool.unkeyed(), hot))
        || shifted(counts, hot, pool -> PartitionLoads.at(pool.nullIsland(), hot))
        || shifted(counts, hot, pool -> pool.busiestOn(hot).map(Busy::events).orElse(0L));
  }

  /** A sampled window has shifted only if all of its interval has. */
  private boolean shifted(PooledCounts counts, int hot, ToLongFunction<PooledCounts> part) {
    long records = part.applyAsLong(counts);
    Interval share = counts.interval(Busy.cell(0, hot, records));
    long low = share == null ? records : Math.round(share.low() * counts.total());
    long high = share == null ? records : Math.round(share.high() * counts.total());
    double pooled = acute.partOf(hot, part.applyAsLong(acute));
    return counts.partOf(hot, low) > pooled + SHIFT || counts.partOf(hot, high) < pooled - SHIFT;
  }
}
