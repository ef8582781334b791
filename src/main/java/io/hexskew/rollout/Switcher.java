package io.hexskew.rollout;

import io.hexskew.routing.Barrier;
import io.hexskew.routing.Move;
import io.hexskew.routing.TopicRoutes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Moves keys: announces a switch with its holds, confirms it, and publishes its fence. Each step is
 * one record, so whoever reads the last one can go on from there.
 */
final class Switcher {
  /** Bounds the record. A group that is further behind than so many switches loses its order. */
  private static final int MOST_BARRIERS = 100;

  private final RoutingStore store;
  private final LiveTopic topic;
  private final RolloutConfig config;
  private final Pacer pacer;
  private TopicRoutes routes;

  Switcher(
      RoutingStore store, LiveTopic topic, RolloutConfig config, Pacer pacer, TopicRoutes routes) {
    this.store = store;
    this.topic = topic;
    this.config = config;
    this.pacer = pacer;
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

  /** Completes a switch that has been announced, if there is one. */
  void finish() throws InterruptedException {
    TopicRoutes.Switch pending = routes.pending();
    if (pending != null) {
      pacer.sleepUntil(Instant.ofEpochMilli(pending.at()));
      // This takes along any producer whose clock is slow.
      publish(routes.switched());
    }
    List<Barrier> barriers = new ArrayList<>(routes.barriers());
    int last = barriers.size() - 1;
    if (last >= 0 && barriers.get(last).fence() == null) {
      pacer.sleep(config.settle());
      Barrier open = barriers.get(last);
      barriers.set(last, open.fencedAt(only(open.givers(), topic.ends())));
      publish(routes.with(null, barriers));
    }
  }

  private void switchTo(int made, Move move) throws InterruptedException {
    Map<Integer, Long> starts = topic.starts();
    Map<Integer, Long> ends = topic.ends();
    List<Barrier> barriers = new ArrayList<>(routes.barriers());
    barriers.removeIf(barrier -> !isStillInTheLog(barrier, starts, ends));
    barriers.subList(0, Math.max(0, barriers.size() + 1 - MOST_BARRIERS)).clear();
    long at = pacer.now().plus(config.ahead()).toEpochMilli();
    barriers.add(
        new Barrier(
            at + config.settle().toMillis(), only(move.takers(), ends), move.givers(), null));
    publish(routes.with(new TopicRoutes.Switch(at, made), barriers));
    finish();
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
