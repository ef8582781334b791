package io.hexskew.rollout;

import io.hexskew.model.Words;
import io.hexskew.routing.OrderedConsumer;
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
import java.util.function.Consumer;

/**
 * Moves keys in three records: the holds, the switch and the fence. Whoever reads the last one can
 * go on from there. Only their order counts, and no machine's clock is compared with another's.
 */
final class Switcher {
  /** Bounds the record. A group that is further behind than so many switches loses its order. */
  private static final int MOST_BARRIERS = 100;

  /** Between the holds and the switch, so that every consumer knows the one before the other. */
  private static final Duration LEAD = OrderedConsumer.REFRESH.plusMillis(100);

  /** A rollout that is this late with its next record counts as dead. */
  private static final Duration OVERDUE = Duration.ofSeconds(10);

  /** Records that still go the old way after this many times {@code --settle} always will. */
  private static final int MOST_SETTLES = 10;

  private final RoutingStore store;
  private final LiveTopic topic;
  private final RolloutConfig config;
  private final Pacer pacer;
  private final Consumer<String> say;
  private TopicRoutes routes;
  private boolean hasStrays;

  Switcher(
      RoutingStore store,
      LiveTopic topic,
      RolloutConfig config,
      Pacer pacer,
      Consumer<String> say,
      TopicRoutes routes) {
    this.store = store;
    this.topic = topic;
    this.config = config;
    this.pacer = pacer;
    this.say = say;
    this.routes = routes;
  }

  /** As last published. */
  TopicRoutes routes() {
    return routes;
  }

  void publish(TopicRoutes next) {
    store.publish(next);
    routes = next;
  }

  /** Makes the next move. */
  void forward() throws InterruptedException {
    switchTo(routes.made() + 1, routes.moves().get(routes.made()));
  }

  /** Undoes as many of the last moves as one switch can, and returns what it moved. */
  Move back() throws InterruptedException {
    Set<Integer> givers = new HashSet<>();
    Set<Integer> takers = new HashSet<>();
    int made = routes.made();
    for (; made > 0; made--) {
      Move undo = routes.moves().get(made - 1).reversed();
      if (!Collections.disjoint(undo.givers(), takers)
          || !Collections.disjoint(undo.takers(), givers)) {
        break;
      }
      givers.addAll(undo.givers());
      takers.addAll(undo.takers());
    }
    Move all = new Move(givers, takers);
    switchTo(made, all);
    return all;
  }

  /** Publishes the last barrier's fence if it has none, once the old route has fallen quiet. */
  void fence() throws InterruptedException {
    List<Barrier> barriers = new ArrayList<>(routes.barriers());
    int last = barriers.size() - 1;
    if (last < 0 || barriers.get(last).fence() != null) {
      return;
    }
    Barrier open = barriers.get(last);
    for (int waits = 1; !settles(open.givers()) && !hasStrays; waits++) {
      if (waits == MOST_SETTLES) {
        hasStrays = true;
        say.accept(
            "After %s, records of moved keys still go the old way. Those are not kept in order."
                .formatted(Words.span(config.settle().multipliedBy(MOST_SETTLES))));
        break;
      }
      // Keeps the consumers waiting.
      publish(routes);
    }
    barriers.set(last, open.fencedAt(only(open.givers(), topic.ends())));
    publish(routes.withBarriers(barriers));
  }

  /**
   * Waits, and tells whether moved keys stayed off these partitions in the second half of the wait.
   * A producer's queue for a hot partition can be long, and so can a broker's absence.
   */
  private boolean settles(Set<Integer> givers) throws InterruptedException {
    Duration half = config.settle().dividedBy(2);
    pacer.sleep(half);
    Map<Integer, Long> midway = only(givers, topic.ends());
    pacer.sleep(half);
    return topic.sample(midway).misplaced(routes) == 0;
  }

  private void switchTo(int made, Move move) throws InterruptedException {
    Map<Integer, Long> starts = topic.starts();
    Map<Integer, Long> ends = topic.ends();
    List<Barrier> barriers = new ArrayList<>(routes.barriers());
    barriers.removeIf(barrier -> !isStillInTheLog(barrier, starts, ends));
    barriers.subList(0, Math.max(0, barriers.size() + 1 - MOST_BARRIERS)).clear();
    long within = LEAD.plus(config.settle()).plus(OVERDUE).toMillis();
    barriers.add(new Barrier(within, only(move.takers(), ends), move.givers(), null));
    Instant announced;
    do {
      // A process that was suspended here may have been given up by the consumers.
      announced = pacer.now();
      publish(routes.withBarriers(barriers));
      pacer.sleep(LEAD);
    } while (pacer.hasPassed(announced.plus(OVERDUE)));
    publish(routes.withMade(made));
    fence();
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
