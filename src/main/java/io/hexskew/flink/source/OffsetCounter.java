package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.PartitionClock;
import io.hexskew.flink.source.TopicLookup.Task;
import io.hexskew.flink.source.WindowLookup.Closed;
import io.hexskew.flink.source.WindowLookup.Open;
import io.hexskew.kafka.FetchBudget;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.model.CountMode;
import io.hexskew.model.Tumbling;
import io.hexskew.read.RecordDecoder;
import io.hexskew.skew.ScoringConfig;
import java.time.Clock;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongConsumer;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Counts a reader's topics by their offsets, with or without a sample of their records. All of them
 * share one more thread and one consumer, in turns. A position moves only with a whole window's
 * counts, so nothing here needs state of its own.
 */
final class OffsetCounter implements AutoCloseable {
  /** The partitions of one turn, which bounds the records that it holds. */
  private static final int PARTITIONS_A_TURN = 1024;

  /** A skewed window's sample may take as much as so many more partitions. */
  private static final int PARTITIONS_A_SAMPLE = 32;

  /**
   * Ends this soon after a boundary, or within a quarter of a window, show where the log stood at
   * it.
   */
  private static final long NEAR = 2_000;

  private final KafkaAdmin admin;
  private final PartitionSampler sampler;
  private final SchemaCache schemas;
  private final Map<TopicReader, Topic> topics = new HashMap<>();
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(new ExecutorThreadFactory("hexskew look-ups"));
  private @Nullable CompletableFuture<?> turn;
  private long turns;
  private int remakesWithoutId;

  OffsetCounter(KafkaAdmin admin, FetchBudget budget, LongConsumer fetched, Clock clock) {
    this.admin = admin;
    sampler = new PartitionSampler(admin.access(), budget, fetched);
    schemas = new SchemaCache(clock);
  }

  /** Closes what can be closed of these topics. Returns whether look-ups are under way. */
  boolean follow(Collection<TopicReader> readers, long now) {
    Set<TopicReader> followed = Set.copyOf(readers);
    topics
        .values()
        .removeIf(topic -> !followed.contains(topic.reader) || topic.epoch != topic.reader.epoch());
    readers.forEach(reader -> topics.computeIfAbsent(reader, Topic::new).noteBoundary());
    if (turn != null) {
      if (!turn.isDone()) {
        return true;
      }
      turn.join();
      turn = null;
      topics.values().forEach(topic -> topic.takeResults(now));
    }
    // A consumer would take the leader epochs of such a topic for stale ones, and never fetch.
    int remakes = readers.stream().mapToInt(topic -> topic.splits().remakesWithoutId()).sum();
    if (remakes != remakesWithoutId) {
      remakesWithoutId = remakes;
      sampler.close();
    }
    Map<TopicLookup, Task> tasks = nextTurn(now);
    if (!tasks.isEmpty()) {
      turn = CompletableFuture.runAsync(new LookupTurn(admin, sampler, tasks), thread);
    }
    return turn != null || topics.values().stream().anyMatch(Topic::isWaiting);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    if (turn == null) {
      sampler.close();
    } else {
      CompletableFuture<?> unused = turn.whenComplete((result, failure) -> sampler.close());
    }
  }

  /** Those that have waited longest come first. */
  private Map<TopicLookup, Task> nextTurn(long now) {
    Map<TopicLookup, Task> tasks = new LinkedHashMap<>();
    int room = PARTITIONS_A_TURN;
    turns++;
    for (Topic topic :
        topics.values().stream().sorted(Comparator.comparingLong(t -> t.lastTurn)).toList()) {
      Task task = room > 0 ? topic.task(now) : null;
      if (task != null) {
        tasks.put(topic.lookup, task);
        topic.lastTurn = turns;
        int partitions = topic.cursors.size();
        room -=
            topic.config.count() == CountMode.SAMPLE
                ? partitions + PARTITIONS_A_SAMPLE
                : 1 + partitions / 4;
      }
    }
    return tasks;
  }

  private final class Topic {
    final TopicReader reader;
    final int epoch;
    final ScoringConfig config;
    final Tumbling windows;
    final PartitionClock.Range range;
    final TopicLookup lookup;
    final Map<Integer, PartitionCursor> cursors = new HashMap<>();

    /** The first ends after each boundary that is not closed yet. */
    final NavigableMap<Long, EndOffsets> atBoundary = new TreeMap<>();

    SchemaCache.@Nullable Pending schema;
    long lastTurn;

    Topic(TopicReader reader) {
      this.reader = reader;
      epoch = reader.epoch();
      config = reader.options().scoring();
      windows = config.windows();
      AssignedSplits splits = reader.splits();
      range = splits.range();
      Map<Integer, Open> open = new HashMap<>();
      for (PartitionCursor cursor : splits.cursors()) {
        cursors.put(cursor.partition().partition(), cursor);
        open.put(cursor.partition().partition(), open(cursor));
      }
      lookup =
          new TopicLookup(
              admin.offsets(reader.topic()).inSeconds(splits.topic().inSeconds()),
              config,
              range.from(),
              open,
              new ReadPolicy(config, open.size(), splits.ids().size() == splits.topic().splits()),
              RecordDecoder.ofSample(reader.options().decoding(), schemas, splits.topic().scope()));
    }

    void noteBoundary() {
      EndOffsets proof = reader.proof();
      if (proof != null && config.live()) {
        long boundary = windows.start(proof.time());
        if (proof.answered() - boundary < Math.min(NEAR, windows.size() / 4)) {
          atBoundary.putIfAbsent(boundary, proof);
        }
      }
    }

    boolean isWaiting() {
      return !lookup.awaited().isDone() || (schema != null && !schema.isOver());
    }

    /** Null where there is nothing to do at present. */
    @Nullable Task task(long now) {
      EndOffsets proof = reader.proof();
      if (proof == null || epoch != reader.epoch() || isWaiting()) {
        return null;
      }
      long closable = Math.min(range.to(), windows.start(proof.time() - config.grace().toMillis()));
      for (PartitionCursor cursor : cursors.values()) {
        // No look-up puts a record in a window before the first.
        long empty = Math.min(closable, open(cursor).window());
        if (empty > cursor.clock().state().floor()) {
          cursor.clock().closeBefore(empty);
        }
      }
      atBoundary.headMap(reader.splits().oldestOpen()).clear();
      Task task =
          new Task(
              proof,
              closable,
              Math.min(closable, reader.limit() + 1),
              Map.copyOf(atBoundary),
              reader.overdueBefore(now));
      return lookup.hasWork(task) ? task : null;
    }

    void takeResults(long now) {
      List<TopicLookup.Counted> windows = lookup.takeCounted();
      for (TopicLookup.Counted window : windows) {
        reader.add(window.counts());
        window.doubts().forEach(reader::notice);
        window.partitions().forEach(this::move);
      }
      RuntimeException failure = lookup.takeFailure();
      if (failure instanceof SchemaCache.Pending pending) {
        schema = pending;
      } else if (failure != null) {
        reader.stall(failure, now);
      } else if (lookup.isSmall()) {
        reader.readWhole();
      }
    }

    private void move(Closed closed) {
      PartitionCursor cursor = requireNonNull(cursors.get(closed.partition()));
      if (closed.lostUntil() != WindowLookup.NOTHING_LOST) {
        cursor.clock().reportLoss(closed.lostUntil());
      }
      cursor.moveTo(closed.next().offset());
      cursor.clock().closeBefore(closed.next().window());
    }

    /**
     * A range that starts within the log begins a window early, since a stray may have set its
     * offset.
     */
    private Open open(PartitionCursor cursor) {
      long first = range.open() ? range.from() : range.from() - windows.size();
      return new Open(Math.max(cursor.clock().state().floor(), first), cursor.offset());
    }
  }
}
