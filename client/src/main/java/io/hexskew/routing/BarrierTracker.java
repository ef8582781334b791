package io.hexskew.routing;

import static java.util.stream.Collectors.toSet;

import io.hexskew.routing.internal.Barrier;
import io.hexskew.routing.internal.RoutingLog;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows which barriers a consumer's group has passed, and so how far a partition may be read. */
final class BarrierTracker {
  private static final Logger LOG = LoggerFactory.getLogger(OrderedConsumer.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(2);
  private static final long REVIEW_EVERY = 200;
  private static final long SELDOM = 5_000;
  private static final long WARN_EVERY = 60_000;

  private final Consumer<?, ?> consumer;
  private final RoutingLog log;
  private final Consumer<?, ?> side;
  private final LongSupplier millis;
  private final Map<String, Known> known = new HashMap<>();
  private final Map<TopicPartition, Long> lastDelivered = new HashMap<>();
  private long refreshed;
  private long refreshEvery = OrderedConsumer.REFRESH.toMillis();
  private long reviewed;

  /** The barriers of one record of the routing topic. */
  private record Known(TopicRoutes routes, List<Standing> standings) {}

  /** What this consumer has found out about one barrier. */
  private static final class Standing {
    final Barrier barrier;
    final long seen;
    boolean passed;
    @Nullable Map<Integer, Long> ownFence;
    long logsChecked;
    long warned;
    final Set<Integer> nothingToRead = new HashSet<>();

    Standing(Barrier barrier, long now) {
      this.barrier = barrier;
      seen = now;
      warned = now;
      logsChecked = now - SELDOM;
    }
  }

  /**
   * @param side looks up offsets. It sees open transactions, as {@code consumer} may not
   * @param millis a time that never jumps. It is compared with no other machine's
   */
  BarrierTracker(
      Consumer<?, ?> consumer, RoutingLog log, Consumer<?, ?> side, LongSupplier millis) {
    this.consumer = consumer;
    this.log = log;
    this.side = side;
    this.millis = millis;
    refreshed = millis.getAsLong() - SELDOM;
    reviewed = refreshed;
  }

  /** The first offset that may not be handed out yet. */
  long limit(TopicPartition partition) {
    long limit = Long.MAX_VALUE;
    for (Standing standing : standings(partition.topic())) {
      Long hold = standing.passed ? null : standing.barrier.holds().get(partition.partition());
      if (hold != null && hold < limit) {
        limit = hold;
      }
    }
    return limit;
  }

  void delivered(TopicPartition partition, long offset) {
    lastDelivered.put(partition, offset);
  }

  /** Reads what is new on the routing topic. Losing that topic does not stop the application. */
  void refresh() {
    if (since(refreshed) < refreshEvery) {
      return;
    }
    try {
      long asked = millis.getAsLong();
      log.catchUp(TIMEOUT);
      refreshed = asked;
      refreshEvery = OrderedConsumer.REFRESH.toMillis();
    } catch (InterruptException e) {
      throw e;
    } catch (KafkaException e) {
      LOG.warn("Cannot read {}, so a new switch would be missed: {}", log.topic(), e.getMessage());
      refreshed = millis.getAsLong();
      refreshEvery = SELDOM;
    }
  }

  /** Compares the group's commits with the barriers that concern this consumer's partitions. */
  void review() {
    if (since(reviewed) < REVIEW_EVERY) {
      return;
    }
    reviewed = millis.getAsLong();
    if (since(refreshed) >= SELDOM) {
      refresh();
    }
    Set<TopicPartition> owned = consumer.assignment();
    try {
      for (String topic : owned.stream().map(TopicPartition::topic).collect(toSet())) {
        review(topic, owned);
      }
    } catch (TimeoutException e) {
      LOG.warn("Cannot read the group's progress, so held partitions stay: {}", e.getMessage());
    }
  }

  private void review(String topic, Set<TopicPartition> owned) {
    List<Standing> open =
        standings(topic).stream()
            // Members' own fences differ, and another may still need this one's commit.
            .filter(standing -> !standing.passed || standing.barrier.fence() == null)
            .filter(standing -> owned.stream().anyMatch(p -> concerns(topic, standing.barrier, p)))
            .toList();
    if (open.isEmpty()) {
      return;
    }
    Set<TopicPartition> givers = new HashSet<>();
    open.forEach(standing -> givers.addAll(partitions(topic, standing.barrier.givers())));
    Map<TopicPartition, OffsetAndMetadata> commits = consumer.committed(givers, TIMEOUT);
    givers.stream().filter(owned::contains).forEach(p -> commitIfIdle(p, commits.get(p)));
    open.forEach(standing -> judge(topic, standing, commits));
    refresh();
  }

  private void judge(
      String topic, Standing standing, Map<TopicPartition, OffsetAndMetadata> commits) {
    Map<Integer, Long> fence = fence(topic, standing);
    if (fence == null || standing.passed) {
      return;
    }
    Map<Integer, Long> unreached = new TreeMap<>(fence);
    unreached
        .entrySet()
        .removeIf(
            end -> {
              OffsetAndMetadata commit = commits.get(new TopicPartition(topic, end.getKey()));
              return (commit == null ? 0 : commit.offset()) >= end.getValue();
            });
    if (!unreached.isEmpty() && since(standing.logsChecked) >= SELDOM) {
      standing.nothingToRead.addAll(gone(topic, unreached));
      standing.logsChecked = millis.getAsLong();
    }
    unreached.keySet().removeAll(standing.nothingToRead);
    standing.passed = unreached.isEmpty();
    if (!standing.passed && since(standing.warned) >= WARN_EVERY) {
      standing.warned = millis.getAsLong();
      LOG.warn(
          "Partitions {} of {} took over keys, and are held until the group has committed {}",
          standing.barrier.holds().keySet(),
          topic,
          unreached);
    }
  }

  /** Where the rollout has died, any end offsets from after the switch make a fence. */
  private @Nullable Map<Integer, Long> fence(String topic, Standing standing) {
    Barrier barrier = standing.barrier;
    if (barrier.fence() != null) {
      return barrier.fence();
    }
    if (standing.ownFence == null && since(standing.seen) > barrier.fenceWithin()) {
      Map<Integer, Long> ends = new HashMap<>();
      side.endOffsets(partitions(topic, barrier.givers()), TIMEOUT)
          .forEach((partition, end) -> ends.put(partition.partition(), end));
      standing.ownFence = ends;
    }
    return standing.ownFence;
  }

  /** The partitions whose records up to the fence have expired, or whose log was made anew. */
  private Set<Integer> gone(String topic, Map<Integer, Long> fence) {
    int count = side.partitionsFor(topic, TIMEOUT).size();
    Set<Integer> gone = new HashSet<>(fence.keySet());
    List<TopicPartition> existing =
        partitions(topic, fence.keySet().stream().filter(p -> p < count).toList());
    Map<TopicPartition, Long> starts = side.beginningOffsets(existing, TIMEOUT);
    side.endOffsets(existing, TIMEOUT)
        .forEach(
            (partition, end) -> {
              long wanted = fence.getOrDefault(partition.partition(), 0L);
              if (starts.getOrDefault(partition, 0L) < wanted && wanted <= end) {
                gone.remove(partition.partition());
              }
            });
    return gone;
  }

  /**
   * An application that commits what it was handed never commits past transaction markers, nor on a
   * partition that gave it nothing. Where it has no record left to commit, its position is.
   */
  private void commitIfIdle(TopicPartition partition, @Nullable OffsetAndMetadata commit) {
    long committed = commit == null ? 0 : commit.offset();
    if (committed > lastDelivered.getOrDefault(partition, -1L)) {
      long position = consumer.position(partition, TIMEOUT);
      if (position > committed) {
        String metadata = commit == null ? "" : commit.metadata();
        consumer.commitAsync(Map.of(partition, new OffsetAndMetadata(position, metadata)), null);
      }
    }
  }

  /** Each new record shows that the rollout lives, and so voids a fence of this consumer's own. */
  @SuppressWarnings("ReferenceEquality") // Asked at every poll; a new record is a new object.
  private List<Standing> standings(String topic) {
    TopicRoutes routes = log.routes(topic);
    if (routes == null) {
      return List.of();
    }
    Known last = known.get(topic);
    if (last == null || last.routes != routes) {
      Map<Barrier, Standing> fenced = new HashMap<>();
      for (Standing standing : last == null ? List.<Standing>of() : last.standings) {
        if (standing.barrier.fence() != null) {
          fenced.put(standing.barrier, standing);
        }
      }
      long now = millis.getAsLong();
      last =
          new Known(
              routes,
              routes.barriers().stream()
                  .map(barrier -> fenced.getOrDefault(barrier, new Standing(barrier, now)))
                  .toList());
      known.put(topic, last);
    }
    return last.standings;
  }

  private long since(long time) {
    return millis.getAsLong() - time;
  }

  private static boolean concerns(String topic, Barrier barrier, TopicPartition partition) {
    return partition.topic().equals(topic)
        && (barrier.givers().contains(partition.partition())
            || barrier.holds().containsKey(partition.partition()));
  }

  private static List<TopicPartition> partitions(String topic, Collection<Integer> numbers) {
    return numbers.stream().map(number -> new TopicPartition(topic, number)).toList();
  }
}
