package io.hexskew.routing;

import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the {@link TopicHolds} of a consumer's topics up to date with its assignment, its seeks and
 * its group's commits. It runs on the application's thread.
 */
final class BarrierTracker {
  private static final Logger LOG = LoggerFactory.getLogger(OrderedConsumer.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(2);
  private static final long REVIEW_EVERY = 200;

  /** While a rollout is open, commits are kept this fresh, since it estimates holds by them. */
  private static final long COMMIT_EVERY = 1_000;

  private final Consumer<?, ?> consumer;
  private final Follower<GroupMember> follower;
  private final Supplier<Consumer<?, ?>> side;
  private final String group;
  private final boolean autoCommit;
  private final LongSupplier millis;
  private final Map<String, TopicHolds> topics = new HashMap<>();
  private final Map<TopicPartition, Long> lastDelivered = new HashMap<>();
  private Set<TopicPartition> assignment = Set.of();
  private Set<String> subscription = Set.of();
  private String memberId = "";
  private boolean repositioned;
  private boolean sought;
  private long reviewed;
  private long committedAll;

  /** {@code side} looks up offsets. It sees open transactions, as {@code consumer} may not. */
  BarrierTracker(
      Consumer<?, ?> consumer,
      Follower<GroupMember> follower,
      Supplier<Consumer<?, ?>> side,
      String group,
      boolean autoCommit,
      LongSupplier millis) {
    this.consumer = consumer;
    this.follower = follower;
    this.side = side;
    this.group = group;
    this.autoCommit = autoCommit;
    this.millis = millis;
    reviewed = millis.getAsLong() - REVIEW_EVERY;
    committedAll = millis.getAsLong() - COMMIT_EVERY;
  }

  /** The first offset that may not be handed out yet. */
  long limit(TopicPartition partition) {
    return holds(partition.topic()).limit(partition.partition());
  }

  void delivered(TopicPartition partition, long offset) {
    lastDelivered.put(partition, offset);
  }

  /** The application has changed a position. */
  void sought() {
    repositioned = true;
    sought = true;
  }

  /**
   * After each poll and before its records are handed out. A rebalance's listener may have sought.
   */
  void polled(ConsumerRecords<?, ?> records) {
    noteMembership();
    if (!repositioned) {
      return;
    }
    topics.values().forEach(holds -> holds.reopen(Map.of(), false));
    try {
      for (TopicHolds holds : topics.values()) {
        if (holds.hasBarriers()) {
          restart(holds, records);
        }
      }
      repositioned = false;
      sought = false;
    } catch (TimeoutException | RebalanceInProgressException | CommitFailedException e) {
      LOG.warn("Cannot read the group's progress, so held partitions stay: {}", e.getMessage());
    }
  }

  /** Before a poll, when every record that was fetched has been handed out or sought back to. */
  void review() {
    long now = millis.getAsLong();
    if (repositioned || now - reviewed < REVIEW_EVERY) {
      return;
    }
    reviewed = now;
    boolean commitAll = now - committedAll >= COMMIT_EVERY;
    committedAll = commitAll ? now : committedAll;
    try {
      for (TopicHolds holds : topics.values()) {
        review(holds, commitAll && holds.member.call() != null);
      }
    } catch (TimeoutException e) {
      LOG.warn("Cannot read the group's progress, so held partitions stay: {}", e.getMessage());
    }
  }

  private void review(TopicHolds holds, boolean commitAll) {
    Set<Integer> wanted = holds.awaited();
    if (wanted.isEmpty() && !commitAll) {
      return;
    }
    String topic = holds.member.topic;
    Set<Integer> owned = numbers(topic, consumer.assignment());
    if (owned.isEmpty()) {
      return;
    }
    if (commitAll) {
      wanted.addAll(owned);
    }
    Map<TopicPartition, OffsetAndMetadata> commits =
        consumer.committed(partitions(topic, wanted), TIMEOUT);
    owned.retainAll(wanted);
    commitProcessed(partitions(topic, owned), commits);
    holds.judge(offsets(commits));
  }

  /**
   * Commits the position where all before it is processed. With auto-commit it is by the next poll.
   * Otherwise the application must have committed all that it was handed, but it never commits past
   * transaction markers, nor on a partition that gave it nothing.
   */
  private void commitProcessed(
      Set<TopicPartition> partitions, Map<TopicPartition, OffsetAndMetadata> commits) {
    Map<TopicPartition, OffsetAndMetadata> advanced = new HashMap<>();
    for (TopicPartition partition : partitions) {
      OffsetAndMetadata commit = commits.get(partition);
      long committed = commit == null ? 0 : commit.offset();
      if (autoCommit || committed > lastDelivered.getOrDefault(partition, -1L)) {
        long position = consumer.position(partition, TIMEOUT);
        if (position > committed) {
          advanced.put(partition, at(position, commit));
        }
      }
    }
    if (!advanced.isEmpty()) {
      consumer.commitAsync(advanced, null);
    }
  }

  /**
   * A commit from before a replay would let the other members pass a barrier, so one that is past a
   * fence is taken back to the position.
   */
  private void restart(TopicHolds holds, ConsumerRecords<?, ?> records) {
    String topic = holds.member.topic;
    Map<Integer, Long> positions = new HashMap<>();
    for (TopicPartition partition : partitions(topic, numbers(topic, assignment))) {
      List<? extends ConsumerRecord<?, ?>> fetched = records.records(partition);
      positions.put(
          partition.partition(),
          fetched.isEmpty() ? consumer.position(partition, TIMEOUT) : fetched.get(0).offset());
    }
    if (positions.isEmpty()) {
      return;
    }
    holds.reopen(positions, sought);
    Map<TopicPartition, OffsetAndMetadata> commits =
        new HashMap<>(consumer.committed(partitions(topic, holds.awaited()), TIMEOUT));
    Map<TopicPartition, OffsetAndMetadata> rewound = new HashMap<>();
    commits.forEach(
        (partition, commit) -> {
          Long position = positions.get(partition.partition());
          if (commit != null
              && position != null
              && position < commit.offset()
              && holds.isBeforeAFence(partition.partition(), position)) {
            rewound.put(partition, at(position, commit));
          }
        });
    if (!rewound.isEmpty()) {
      consumer.commitSync(rewound, TIMEOUT);
      commits.putAll(rewound);
    }
    holds.judge(offsets(commits));
  }

  private void noteMembership() {
    Set<TopicPartition> assigned = consumer.assignment();
    Set<String> subscribed = consumer.subscription();
    String id = consumer.groupMetadata().memberId();
    if (assigned.equals(assignment) && subscribed.equals(subscription) && id.equals(memberId)) {
      return;
    }
    repositioned |= !assignment.containsAll(assigned);
    assignment = Set.copyOf(assigned);
    subscription = Set.copyOf(subscribed);
    memberId = id;
    subscription.forEach(this::holds);
    assignment.forEach(partition -> holds(partition.topic()));
    // The new protocol gives a member id also to a consumer that never joins.
    String joinedAs = subscription.isEmpty() ? "" : id;
    topics.forEach((topic, holds) -> holds.member.assigned(joinedAs, numbers(topic, assignment)));
  }

  private TopicHolds holds(String topic) {
    return topics.computeIfAbsent(
        topic, name -> new TopicHolds(follower.of(name), group, new SideLogs(name)));
  }

  private final class SideLogs implements TopicHolds.Logs {
    private final String topic;

    SideLogs(String topic) {
      this.topic = topic;
    }

    @Override
    public Map<Integer, Long> starts(Set<Integer> numbers) {
      return byNumber(side.get().beginningOffsets(partitions(topic, numbers), TIMEOUT));
    }

    @Override
    public Map<Integer, Long> ends(Set<Integer> numbers) {
      Set<Integer> existing =
          side.get().partitionsFor(topic, TIMEOUT).stream()
              .map(PartitionInfo::partition)
              .filter(numbers::contains)
              .collect(toSet());
      return byNumber(side.get().endOffsets(partitions(topic, existing), TIMEOUT));
    }
  }

  private static OffsetAndMetadata at(long offset, @Nullable OffsetAndMetadata before) {
    return new OffsetAndMetadata(offset, before == null ? "" : before.metadata());
  }

  private static Map<Integer, Long> offsets(Map<TopicPartition, OffsetAndMetadata> commits) {
    Map<Integer, Long> offsets = new HashMap<>();
    commits.forEach(
        (p, commit) -> offsets.put(p.partition(), commit == null ? 0 : commit.offset()));
    return offsets;
  }

  private static Map<Integer, Long> byNumber(Map<TopicPartition, Long> offsets) {
    Map<Integer, Long> byNumber = new HashMap<>();
    offsets.forEach((partition, offset) -> byNumber.put(partition.partition(), offset));
    return byNumber;
  }

  private static Set<Integer> numbers(String topic, Set<TopicPartition> partitions) {
    Set<Integer> numbers = new HashSet<>();
    for (TopicPartition partition : partitions) {
      if (partition.topic().equals(topic)) {
        numbers.add(partition.partition());
      }
    }
    return numbers;
  }

  private static Set<TopicPartition> partitions(String topic, Collection<Integer> numbers) {
    return numbers.stream().map(number -> new TopicPartition(topic, number)).collect(toSet());
  }
}
