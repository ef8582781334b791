package io.hexskew.routing;

import io.hexskew.routing.internal.Barrier;
import io.hexskew.routing.internal.Move;
import io.hexskew.routing.internal.TopicRoutes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows which of one topic's barriers a group has passed, and so how far a partition may be read.
 */
final class TopicHolds {
  /** What the brokers say about the topic's logs. */
  interface Logs {
    Map<Integer, Long> starts(Set<Integer> partitions);

    /** Open transactions included. A partition that does not exist has no entry. */
    Map<Integer, Long> ends(Set<Integer> partitions);
  }

  /** How long after one member the others may take to seek back, when a group replays. */
  static final long REPLAY_GRACE = 5_000;

  private static final Logger LOG = LoggerFactory.getLogger(OrderedConsumer.class);
  private static final long CHECK_LOGS_EVERY = 5_000;
  private static final long WARN_EVERY = 60_000;

  final GroupMember member;

  private final String group;
  private final Logs logs;
  private @Nullable TopicRoutes routes;
  private List<Hold> holds = List.of();

  /** What this consumer has found out about one barrier. */
  private static final class Hold {
    final Barrier barrier;
    final long seen;
    final Set<Integer> nothingToRead = new HashSet<>();
    boolean passed;
    @Nullable Map<Integer, Long> ownFence;
    long logsChecked;
    long warned;
    long replayed;

    Hold(Barrier barrier, long now) {
      this.barrier = barrier;
      seen = now;
      warned = now;
      logsChecked = now - CHECK_LOGS_EVERY;
      replayed = now - REPLAY_GRACE;
    }
  }

  TopicHolds(GroupMember member, String group, Logs logs) {
    this.member = member;
    this.group = group;
    this.logs = logs;
  }

  /** The first offset that may not be handed out yet. */
  long limit(int partition) {
    long limit = Long.MAX_VALUE;
    for (Hold hold : holds()) {
      if (!hold.passed) {
        limit = Math.min(limit, hold.barrier.holds().getOrDefault(partition, limit));
      }
    }
    return routes != null && member.mayBeStale(routes) && isInAMove(partition, routes) ? 0 : limit;
  }

  /** The source partitions whose commits decide a barrier that is still open. */
  Set<Integer> awaited() {
    Set<Integer> sources = new HashSet<>();
    for (Hold hold : holds()) {
      // Members' own fences differ, and another may still need this one's commit.
      if (!hold.passed || hold.barrier.fence() == null) {
        sources.addAll(hold.barrier.sources());
      }
    }
    return sources;
  }

  boolean hasBarriers() {
    return !holds().isEmpty();
  }

  /** Whether some barrier's fence on this partition lies past the offset. */
  boolean isBeforeAFence(int partition, long offset) {
    return holds().stream()
        .map(hold -> hold.barrier.fence())
        .anyMatch(fence -> fence != null && fence.getOrDefault(partition, 0L) > offset);
  }

  /**
   * The consumer now reads from these positions, so every barrier must be passed anew.
   *
   * @param sought by a seek, of which the commits of the other members show nothing yet
   */
  void reopen(Map<Integer, Long> positions, boolean sought) {
    for (Hold hold : holds()) {
      hold.passed = hold.barrier.isReleased(group);
      Map<Integer, Long> held = hold.barrier.holds();
      if (sought
          && !positions.keySet().containsAll(hold.barrier.sources())
          && positions.entrySet().stream()
              .anyMatch(at -> at.getValue() <= held.getOrDefault(at.getKey(), -1L))) {
        hold.replayed = now();
      }
    }
  }

  /** Compares the group's commits with the barriers, oldest first. */
  void judge(Map<Integer, Long> commits) {
    List<Barrier> open = new ArrayList<>();
    for (Hold hold : holds()) {
      // A key may have moved twice with no record in between.
      if (!hold.passed && open.stream().noneMatch(hold.barrier::follows)) {
        hold.passed = now() - hold.replayed >= REPLAY_GRACE && isDrained(hold, commits);
      }
      if (!hold.passed) {
        open.add(hold.barrier);
      }
    }
  }

  private boolean isDrained(Hold hold, Map<Integer, Long> commits) {
    Map<Integer, Long> fence = fence(hold);
    if (fence == null) {
      return false;
    }
    Map<Integer, Long> unreached = new TreeMap<>(fence);
    unreached.entrySet().removeIf(end -> commits.getOrDefault(end.getKey(), 0L) >= end.getValue());
    if (!unreached.isEmpty() && now() - hold.logsChecked >= CHECK_LOGS_EVERY) {
      hold.logsChecked = now();
      hold.nothingToRead.addAll(gone(unreached));
    }
    unreached.keySet().removeAll(hold.nothingToRead);
    if (!unreached.isEmpty() && now() - hold.warned >= WARN_EVERY) {
      hold.warned = now();
      LOG.warn(
          "Partitions {} of {} took over keys, and are held until the group has committed {}."
              + " hexskew rollout --release ends that, and gives up the order of those keys",
          hold.barrier.holds().keySet(),
          member.topic,
          unreached);
    }
    return unreached.isEmpty();
  }

  private @Nullable Map<Integer, Long> fence(Hold hold) {
    if (hold.barrier.fence() != null) {
      return hold.barrier.fence();
    }
    if (hold.ownFence == null && now() - hold.seen > hold.barrier.fenceWithin()) {
      hold.ownFence = logs.ends(hold.barrier.sources());
    }
    return hold.ownFence;
  }

  /** The partitions whose records up to the fence have expired, or whose log was made anew. */
  private Set<Integer> gone(Map<Integer, Long> fence) {
    Map<Integer, Long> ends = logs.ends(fence.keySet());
    Map<Integer, Long> starts = logs.starts(ends.keySet());
    Set<Integer> gone = new HashSet<>();
    fence.forEach(
        (partition, wanted) -> {
          if (starts.getOrDefault(partition, 0L) >= wanted
              || ends.getOrDefault(partition, 0L) < wanted) {
            gone.add(partition);
          }
        });
    return gone;
  }

  /** Each new record shows that the rollout lives, and so voids a fence of this consumer's own. */
  @SuppressWarnings("ReferenceEquality") // Asked at every poll; a new record is a new object.
  private List<Hold> holds() {
    TopicRoutes newest = member.routes();
    if (newest != routes) {
      Map<Barrier, Hold> fenced = new HashMap<>();
      for (Hold hold : holds) {
        if (hold.barrier.fence() != null) {
          fenced.put(hold.barrier, hold);
        }
      }
      routes = newest;
      holds = new ArrayList<>();
      for (Barrier barrier :
          newest == null ? Collections.<Barrier>emptyList() : newest.barriers()) {
        Hold hold = fenced.getOrDefault(barrier, new Hold(barrier, now()));
        hold.passed |= barrier.isReleased(group);
        holds.add(hold);
      }
    }
    return holds;
  }

  /** A rollback makes a move's sources take keys. */
  private static boolean isInAMove(int partition, TopicRoutes routes) {
    for (Move move : routes.moves()) {
      if (move.targets().contains(partition) || move.sources().contains(partition)) {
        return true;
      }
    }
    return false;
  }

  private long now() {
    return member.millis.getAsLong();
  }
}
