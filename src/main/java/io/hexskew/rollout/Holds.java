package io.hexskew.rollout;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.Words;
import io.hexskew.routing.internal.Barrier;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Limits how long groups that use the ordered consumer are held at a barrier: it places fences,
 * estimates and waits.
 */
final class Holds {
  /** A fence is looked for in this many offsets, and then in eight times as many before them. */
  private static final long FIRST_RANGE = 500;

  /** The partitions stay held during the search, so it ends here. */
  private static final long LONGEST_RANGE = 32_000;

  private static final Duration LOOK_EVERY = Duration.ofMillis(200);

  private final Announcer announcer;
  private final LiveTopic topic;
  private final RolloutConfig config;
  private final Pacer pacer;

  /**
   * @param unread by source partition, the offsets that the group has yet to commit; empty before
   *     the fence is published
   */
  record Open(String group, Barrier barrier, Map<Integer, Long> unread) {}

  Holds(Announcer announcer, LiveTopic topic, RolloutConfig config, Pacer pacer) {
    this.announcer = announcer;
    this.topic = topic;
    this.config = config;
    this.pacer = pacer;
  }

  /**
   * Lowers each end offset to just past the last record that {@code routes} place elsewhere, so
   * that no group waits for a commit on a partition that gave no key. The search stops at the
   * lowest commit, which no running group needs to pass, and which is safe for any other.
   */
  Map<Integer, Long> fence(TopicRoutes routes, Map<Integer, Long> ends, int partitions) {
    Map<Integer, Long> fence = new TreeMap<>(ends);
    Map<Integer, Long> floor = new HashMap<>(ends);
    Map<Integer, Long> starts = topic.starts();
    for (Map<Integer, Long> commits : topic.commits(announcer.roster().groups()).values()) {
      floor.replaceAll((p, lowest) -> Math.min(lowest, reached(p, commits, starts)));
    }
    for (long range = FIRST_RANGE; range <= LONGEST_RANGE && !floor.isEmpty(); range *= 8) {
      Map<Integer, Long> from = new HashMap<>();
      for (Map.Entry<Integer, Long> lowest : floor.entrySet()) {
        long end = requireNonNull(fence.get(lowest.getKey()));
        from.put(lowest.getKey(), Math.max(lowest.getValue(), end - range));
      }
      Map<Integer, Long> found = new HashMap<>();
      topic.scan(
          from,
          fence,
          record -> {
            if (record.isElsewhereBy(routes, partitions)) {
              found.put(record.partition(), record.offset() + 1);
            }
          });
      fence.putAll(from);
      fence.putAll(found);
      floor
          .entrySet()
          .removeIf(
              p -> found.containsKey(p.getKey()) || p.getValue().equals(from.get(p.getKey())));
    }
    return fence;
  }

  /**
   * Watches the groups approach the fence that moving every key now would give, and says which
   * would hold partitions for longer than {@code --max-hold}.
   *
   * @param producers how long they take to acknowledge, which adds to every hold
   */
  List<String> estimate(TopicRoutes wanted, Duration producers) throws InterruptedException {
    Set<String> groups = announcer.roster().groups();
    if (groups.isEmpty()) {
      return List.of();
    }
    Map<Integer, Long> ends = topic.ends();
    List<Barrier> barriers = new ArrayList<>(announcer.routes().barriers());
    barriers.add(new Barrier(0, Map.of(), ends.keySet(), fence(wanted, ends, ends.size())));
    Instant begun = pacer.now();
    Map<String, Map<Integer, Long>> first = unread(open(barriers, groups));
    Duration watch =
        config.maxHold().compareTo(config.patience()) < 0 ? config.maxHold() : config.patience();
    for (; ; pacer.sleep(LOOK_EVERY)) {
      Duration watched = Duration.between(begun, pacer.now());
      List<String> tooLong = new ArrayList<>();
      Map<String, Map<Integer, Long>> now = unread(open(barriers, groups));
      for (String group : groups) {
        Map<Integer, Long> left = now.getOrDefault(group, Map.of());
        double millis =
            producers.toMillis() + draining(first.getOrDefault(group, Map.of()), left, watched);
        if (millis > config.maxHold().toMillis()) {
          tooLong.add(RolloutText.tooLong(group, millis, left, config.maxHold()));
        }
      }
      if (tooLong.isEmpty() || watched.compareTo(watch) >= 0) {
        return tooLong;
      }
    }
  }

  /** Waits until no group is held by these barriers. Says which are, if that takes too long. */
  Optional<String> await(Predicate<Barrier> which) throws InterruptedException {
    List<Barrier> barriers = announcer.routes().barriers().stream().filter(which).toList();
    for (Instant limit = pacer.now().plus(config.maxHold()); ; pacer.sleep(LOOK_EVERY)) {
      announcer.listen();
      List<Open> open = open(barriers, announcer.roster().groups());
      if (open.isEmpty()) {
        return Optional.empty();
      }
      if (pacer.hasPassed(limit)) {
        return Optional.of(
            "Group %s has held partitions for over --max-hold, %s."
                .formatted(open.get(0).group(), Words.span(config.maxHold())));
      }
    }
  }

  /** What the published barriers hold for these groups, if they have the wrapper. */
  List<Open> open(Set<String> groups) {
    return open(announcer.routes().barriers(), groups);
  }

  private List<Open> open(List<Barrier> barriers, Set<String> groups) {
    List<Open> open = new ArrayList<>();
    if (barriers.isEmpty() || groups.isEmpty()) {
      return open;
    }
    Map<Integer, Long> starts = topic.starts();
    Map<Integer, Long> ends = topic.ends();
    Map<String, Map<Integer, Long>> commits = topic.commits(groups);
    for (String group : new TreeSet<>(groups)) {
      for (Barrier barrier : barriers) {
        Map<Integer, Long> fence = barrier.fence();
        Map<Integer, Long> unread = new TreeMap<>();
        for (int p : fence == null ? Set.<Integer>of() : fence.keySet()) {
          long wanted = requireNonNull(fence).getOrDefault(p, 0L);
          long left = wanted - reached(p, commits.getOrDefault(group, Map.of()), starts);
          // A fence past the end is that of a topic that was made anew.
          if (left > 0 && wanted <= ends.getOrDefault(p, 0L)) {
            unread.put(p, left);
          }
        }
        if (!barrier.isReleased(group) && (fence == null || !unread.isEmpty())) {
          open.add(new Open(group, barrier, unread));
        }
      }
    }
    return open;
  }

  /** By group and partition, up to the furthest fence. */
  static Map<String, Map<Integer, Long>> unread(List<Open> open) {
    Map<String, Map<Integer, Long>> unread = new TreeMap<>();
    for (Open hold : open) {
      Map<Integer, Long> ofGroup = unread.computeIfAbsent(hold.group, unused -> new TreeMap<>());
      hold.unread.forEach((p, left) -> ofGroup.merge(p, left, Math::max));
    }
    return unread;
  }

  /** Milliseconds to commit all, at the pace so far. Infinite where a partition has not moved. */
  private static double draining(
      Map<Integer, Long> first, Map<Integer, Long> left, Duration watched) {
    double longest = 0;
    for (Map.Entry<Integer, Long> partition : left.entrySet()) {
      long all = first.getOrDefault(partition.getKey(), 0L);
      long done = all - partition.getValue();
      longest =
          Math.max(
              longest,
              done <= 0 ? Double.POSITIVE_INFINITY : (double) watched.toMillis() * all / done);
    }
    return longest;
  }

  private static long reached(int p, Map<Integer, Long> commits, Map<Integer, Long> starts) {
    return Math.max(commits.getOrDefault(p, 0L), starts.getOrDefault(p, 0L));
  }
}
