package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.LocalAggregator;
import io.hexskew.flink.message.Message;
import io.hexskew.kafka.FetchBudget;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.Notice;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The work of one reader, for all its topics: probes their ends, counts what they hold, and packs
 * the counts for Flink. One thread drives it.
 */
final class CountingFetcher implements AutoCloseable {
  /** While catching up, closed windows are handed over together at this pace, in milliseconds. */
  private static final long BRISK = 100;

  /** Positions are handed over at least this often, which bounds what a restore reads again. */
  private static final long IDLE = 5_000;

  /** What concerns every topic is done this often, and not after each poll. */
  private static final long ROUND = 10;

  private static final long LONGEST_WAIT = 500;

  private final int reader;
  private final KafkaInput input;
  private final Clock clock;
  private final EndOffsetsProbe probe;
  private final FetchBudget budget;
  private final RecordCounter records;
  private final OffsetCounter offsets;
  private final Map<String, TopicReader> topics = new LinkedHashMap<>();

  private Handover next = new Handover();
  private long roundAt;
  private long handedAt;
  private long wait;

  CountingFetcher(
      int reader,
      KafkaInput input,
      KafkaAdmin admin,
      RecordCounter.Consumers consumers,
      LongConsumer fetched,
      Clock clock) {
    this.reader = reader;
    this.input = input;
    this.clock = clock;
    probe = new EndOffsetsProbe(admin, clock);
    budget = new FetchBudget((double) input.sampleBytesPerSecond() / input.parallelism(), clock);
    records = new RecordCounter(input, admin, consumers, new SharedFetches(budget, fetched), clock);
    offsets = new OffsetCounter(admin, budget, fetched, clock);
  }

  void add(List<PartitionSplit> splits) {
    for (PartitionSplit split : splits) {
      if (input.topics().includes(split.topicName())) {
        topics
            .computeIfAbsent(
                split.topicName(), unused -> new TopicReader(split.topic(), input, budget))
            .add(split);
      } else if (!next.dropped().contains(split.topicName())) {
        drop(split.topicName());
      }
    }
    roundAt = 0;
  }

  void drop(String topic) {
    topics.remove(topic);
    next.dropped().add(topic);
    Message.Dropped.inEveryBucket(topic).forEach(next.messages()::add);
    roundAt = 0;
  }

  void waiting(String topic) {
    next.messages().add(new Message.Noticed(topic, new Notice.Waiting(clock.millis())));
  }

  void slowestReadersAt(Map<String, Long> floors) {
    floors.forEach(
        (topic, floor) -> {
          TopicReader paced = topics.get(topic);
          if (paced != null) {
            paced.slowestReaderAt(floor);
          }
        });
    roundAt = 0;
  }

  /** Counts a little more, waiting half a second at most. Returns a handover when one is due. */
  @Nullable Handover fetch() {
    long now = clock.millis();
    if (Math.abs(now - roundAt) >= Math.min(wait, ROUND)) {
      roundAt = now;
      round(now);
      if (isHandoverDue(now)) {
        return handOver(now);
      }
    }
    if (!records.poll(Duration.ofMillis(wait))) {
      LockSupport.parkNanos(Duration.ofMillis(wait).toNanos());
    }
    return null;
  }

  @Override
  public void close() {
    records.close();
    offsets.close();
  }

  private void round(long now) {
    Map<String, IntPredicate> due = new HashMap<>();
    List<TopicReader> byRecords = new ArrayList<>();
    List<TopicReader> byOffsets = new ArrayList<>();
    long until = now + LONGEST_WAIT;
    for (TopicReader topic : topics.values()) {
      topic.takeProbe(now);
      if (topic.nextProbe() <= now) {
        due.put(topic.topic(), topic.owned());
      }
      if (topic.isReadable() && !topic.isFinished()) {
        (topic.readsRecords() ? byRecords : byOffsets).add(topic);
      }
      until = topic.isProbing() || topic.hasAdvanced() ? now : Math.min(until, topic.nextProbe());
    }
    if (!due.isEmpty()) {
      probe
          .ask(due)
          .forEach((topic, answer) -> requireNonNull(topics.get(topic)).probing(answer, now));
    }
    records.follow(byRecords);
    boolean lookingUp = offsets.follow(byOffsets, now);
    wait = lookingUp || !input.live() ? ROUND : Math.max(ROUND, until - now);
  }

  private boolean isHandoverDue(long now) {
    boolean advanced = false;
    boolean finished = true;
    long rows = 0;
    for (TopicReader topic : topics.values()) {
      if (topic.wantsHandover()) {
        return true;
      }
      advanced |= topic.hasAdvanced();
      finished &= topic.isFinished();
      rows += topic.rows();
    }
    wait = advanced ? ROUND : wait;
    return rows >= LocalAggregator.FULL
        || !next.messages().isEmpty()
        || (advanced && finished)
        || Math.abs(now - handedAt) >= (advanced ? BRISK : IDLE);
  }

  private Handover handOver(long now) {
    Handover handover = next;
    topics.values().forEach(topic -> topic.handOver(reader, now, handover));
    next = new Handover();
    handedAt = now;
    // A topic may have changed its way of counting.
    roundAt = 0;
    return handover;
  }
}
