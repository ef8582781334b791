package io.hexskew.rollout;

import io.hexskew.routing.internal.Barrier;
import io.hexskew.routing.internal.Move;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Moves keys, through the {@link Phase}s of a switch. Whoever reads the last record can go on from
 * there, and no machine's clock is compared with another's.
 *
 * <p>A moved key's new records lie at or after the holds, which are read before the switch, and its
 * old ones before the fence, which is read after every acknowledgement. No two partitions can wait
 * for each other: in one switch none is both source and target, and a switch begins only after the
 * fence of the one before, so its holds lie at or after every earlier fence.
 */
final class Switcher {
  /** Bounds the record. A group that is further behind than so many switches loses its order. */
  private static final int MOST_BARRIERS = 100;

  /** A rollout that is this late with its next record counts as dead. */
  private static final Duration OVERDUE = Duration.ofSeconds(30);

  private final Announcer announcer;
  private final LiveTopic topic;
  private final Holds holds;
  private final RolloutConfig config;
  private final Pacer pacer;

  Switcher(Announcer announcer, LiveTopic topic, Holds holds, RolloutConfig config, Pacer pacer) {
    this.announcer = announcer;
    this.topic = topic;
    this.holds = holds;
    this.config = config;
    this.pacer = pacer;
  }

  /** Every client that is still there has read the last record, and knows which keys move. */
  void check() throws InterruptedException {
    announcer.step(Phase.CHECK, announcer.routes());
  }

  /**
   * Makes the next move. Returns the end offsets past which none of its keys may go the old way.
   */
  Map<Integer, Long> forward() throws InterruptedException {
    TopicRoutes routes = announcer.routes();
    return switchTo(routes.made() + 1, routes.moves().get(routes.made()));
  }

  /** Undoes as many of the last moves as one switch can. */
  void back() throws InterruptedException {
    Set<Integer> sources = new HashSet<>();
    Set<Integer> targets = new HashSet<>();
    int made = announcer.routes().made();
    for (; made > 0; made--) {
      Move undo = announcer.routes().moves().get(made - 1).reversed();
      if (!Collections.disjoint(undo.sources(), targets)
          || !Collections.disjoint(undo.targets(), sources)) {
        break;
      }
      sources.addAll(undo.sources());
      targets.addAll(undo.targets());
    }
    switchTo(made, new Move(sources, targets));
  }

  /** Ends the switch that an earlier run left open, whether its keys had moved or not. */
  void finishOpenSwitch() throws InterruptedException {
    List<Barrier> barriers = announcer.routes().barriers();
    if (!barriers.isEmpty() && barriers.get(barriers.size() - 1).fence() == null) {
      switchAndFence(announcer.routes().made());
    }
  }

  private Map<Integer, Long> switchTo(int made, Move move) throws InterruptedException {
    Map<Integer, Long> starts = topic.starts();
    Map<Integer, Long> ends = topic.ends();
    List<Barrier> barriers = new ArrayList<>(announcer.routes().barriers());
    barriers.removeIf(barrier -> !isStillInTheLog(barrier, starts, ends));
    barriers.subList(0, Math.max(0, barriers.size() + 1 - MOST_BARRIERS)).clear();
    Duration within = announcer.roster().longestTimeout().plus(config.settle()).plus(OVERDUE);
    barriers.add(new Barrier(within.toMillis(), only(move.targets(), ends), move.sources(), null));
    Instant announced;
    do {
      // A process that was suspended here may have been given up by the consumers.
      announced = pacer.now();
      announcer.step(Phase.HOLD, announcer.routes().withBarriers(barriers));
    } while (pacer.hasPassed(announced.plus(OVERDUE)));
    return switchAndFence(made);
  }

  private Map<Integer, Long> switchAndFence(int made) throws InterruptedException {
    announcer.step(Phase.SWITCH, announcer.routes().withMade(made));
    pacer.sleep(config.settle());
    TopicRoutes routes = announcer.routes();
    List<Barrier> barriers = new ArrayList<>(routes.barriers());
    Barrier open = barriers.remove(barriers.size() - 1);
    Map<Integer, Long> all = announcer.ends();
    Map<Integer, Long> ends = only(open.sources(), all);
    barriers.add(open.fencedAt(holds.fence(routes, ends, all.size())));
    announcer.publish(routes.withBarriers(barriers));
    return ends;
  }

  private static boolean isStillInTheLog(
      Barrier barrier, Map<Integer, Long> starts, Map<Integer, Long> ends) {
    Map<Integer, Long> fence = barrier.fence();
    return fence == null
        || fence.entrySet().stream()
            .anyMatch(
                end ->
                    starts.getOrDefault(end.getKey(), 0L) < end.getValue()
                        && end.getValue() <= ends.getOrDefault(end.getKey(), 0L));
  }

  private static Map<Integer, Long> only(Set<Integer> partitions, Map<Integer, Long> offsets) {
    Map<Integer, Long> chosen = new TreeMap<>();
    partitions.forEach(partition -> chosen.put(partition, offsets.getOrDefault(partition, 0L)));
    return chosen;
  }
}
