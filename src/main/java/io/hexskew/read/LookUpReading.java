package io.hexskew.read;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.Cluster;
import io.hexskew.count.PartitionClock;
import io.hexskew.count.SampleCost;
import io.hexskew.count.WindowOffsets;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.model.Rule;
import io.hexskew.model.Tumbling;
import io.hexskew.read.TopicWindows.Task;
import io.hexskew.read.WindowEnds.Closed;
import io.hexskew.read.WindowEnds.Open;
import io.hexskew.skew.ScoringConfig;
import io.hexskew.skew.SkewScores;
import java.time.Duration;
import java.util.Arrays;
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
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Counts windows by the offsets at which they end. Its topics share one more thread and one
 * consumer, in {@link Turn}s. A position moves only with a whole window's counts, so nothing here
 * needs state of its own.
 */
abstract class LookUpReading implements Reading {
  /** The {@link #weight} of one turn, which bounds the records that it holds. */
  private static final int WEIGHT_OF_A_TURN = 1024;

  /**
   * Ends this soon after a boundary, or within a quarter window, show where the log stood at it.
   */
  private static final long NEAR = 2_000;

  private final KafkaAdmin admin;
  private final PartitionSampler sampler;
  private final SchemaCache schemas;
  private final Map<TopicReader, Followed> topics = new HashMap<>();
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          BasicThreadFactory.builder().namingPattern("hexskew look-ups").daemon(true).build());

  private CompletableFuture<?> turn = CompletableFuture.completedFuture(this);
  private long turns;
  private boolean reconnect;

  LookUpReading(KafkaAdmin admin, PartitionSampler sampler, SchemaCache schemas) {
    this.admin = admin;
    this.sampler = sampler;
    this.schemas = schemas;
  }

  abstract WindowPolicy policy(TopicReader topic);

  /** What a topic of so many partitions takes of a turn. */
  abstract int weight(int partitions);

  static boolean looksSkewed(WindowOffsets offsets, Rule rule) {
    long[] counts = offsets.ranges().stream().mapToLong(WindowOffsets.Range::size).toArray();
    SkewScores scores = new SkewScores(Arrays.copyOf(counts, offsets.partitions()));
    return scores.total() > 0 && (scores.ratio() >= rule.calmRatio() || scores.breaches(rule));
  }

  /** Counts come from offsets, which say where records are and not where they would be. */
  @Override
  public final boolean honoursRoutingTable() {
    return false;
  }

  @Override
  public final boolean follow(Collection<TopicReader> readers, long now) {
    Set<TopicReader> followed = Set.copyOf(readers);
    topics.values().removeIf(topic -> !followed.contains(topic.reader) || topic.isOutdated());
    readers.forEach(reader -> topics.computeIfAbsent(reader, Followed::new).noteBoundary());
    if (!turn.isDone()) {
      return true;
    }
    turn.join();
    topics.values().forEach(topic -> topic.takeResults(now));
    if (reconnect) {
      reconnect = false;
      sampler.close();
    }
    Map<TopicWindows, Task> tasks = nextTurn(now);
    if (!tasks.isEmpty()) {
      turn = CompletableFuture.runAsync(new Turn(admin, sampler, tasks), thread);
    }
    return !tasks.isEmpty() || topics.values().stream().anyMatch(Followed::isWaiting);
  }

  @Override
  public final boolean poll(Duration wait) {
    return false;
  }

  @Override
  public final void reconnect() {
    reconnect = true;
  }

  @Override
  public final void close() {
    thread.shutdownNow();
    CompletableFuture<?> unused = turn.whenComplete((result, failure) -> sampler.close());
  }

  /** Those that have waited longest come first. */
  private Map<TopicWindows, Task> nextTurn(long now) {
    Map<TopicWindows, Task> tasks = new LinkedHashMap<>();
    int room = WEIGHT_OF_A_TURN;
    turns++;
    for (Followed topic :
        topics.values().stream().sorted(Comparator.comparingLong(t -> t.lastTurn)).toList()) {
      Task task = room > 0 ? topic.task(now) : null;
      if (task != null) {
        tasks.put(topic.counter, task);
        topic.lastTurn = turns;
        room -= weight(topic.cursors.size());
      }
    }
    return tasks;
  }

  /** Carries a topic's tasks from the reader's thread to its turns, and their results back. */
  private final class Followed {
    final TopicReader reader;
    final int epoch;
    final ScoringConfig config;
    final Tumbling windows;
    final PartitionClock.Range range;
    final TopicWindows counter;
    final Map<Integer, PartitionCursor> cursors = new HashMap<>();

    /** The first ends after each boundary that is not closed yet. */
    final NavigableMap<Long, EndOffsets> atBoundary = new TreeMap<>();

    SchemaCache.@Nullable Pending schema;
    long lastTurn;

    Followed(TopicReader reader) {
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
      counter =
          new TopicWindows(
              new WindowEnds(admin, splits.topic(), config),
              open,
              policy(reader),
              RecordDecoder.ofSample(reader.options().decoding(), schemas, splits.topic().scope()));
    }

    boolean isOutdated() {
      return epoch != reader.epoch();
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
      return counter.isWaiting() || (schema != null && !schema.isOver());
    }

    /** Null where there is nothing to do at present. */
    @Nullable Task task(long now) {
      EndOffsets proof = reader.proof();
      if (proof == null || isOutdated() || isWaiting()) {
        return null;
      }
      long closable = Math.min(range.to(), windows.start(proof.time() - config.grace().toMillis()));
      atBoundary.headMap(reader.splits().oldestOpen()).clear();
      Task task =
          new Task(
              proof,
              closable,
              Math.min(closable, reader.limit() + 1),
              Map.copyOf(atBoundary),
              reader.overdueBefore(now));
      if (counter.hasWork(task)) {
        return task;
      }
      for (PartitionCursor cursor : cursors.values()) {
        // No look-up puts a record in a window before the first.
        long empty = Math.min(closable, open(cursor).window());
        if (empty > cursor.clock().state().floor()) {
          cursor.clock().closeBefore(empty);
        }
      }
      return null;
    }

    void takeResults(long now) {
      TopicWindows.Results results = counter.takeResults();
      reader.add(results.counts());
      results.notices().forEach(reader::notice);
      results.closed().forEach(this::move);
      RuntimeException failure = results.failure();
      if (failure instanceof SchemaCache.Pending pending) {
        schema = pending;
      } else if (failure != null) {
        reader.stall(failure, now);
      } else {
        counter.policy().tooSmall().ifPresent(cost -> readWhole(cost, results.measured()));
      }
    }

    /** What was fetched to measure the topic is not fetched again. */
    private void readWhole(SampleCost cost, List<Cluster> measured) {
      for (Cluster cluster : measured) {
        PartitionCursor cursor = requireNonNull(cursors.get(cluster.partition()));
        cursor.buffer().addAll(cluster.records());
        cursor.moveTo(cluster.to());
      }
      reader.readWhole(cost);
    }

    private void move(Closed closed) {
      PartitionCursor cursor = requireNonNull(cursors.get(closed.partition()));
      if (closed.lostUntil() != WindowEnds.NOTHING_LOST) {
        cursor.clock().reportLoss(closed.lostUntil());
      }
      cursor.moveTo(closed.next().offset());
      cursor.clock().closeBefore(closed.next().window());
    }

    /**
     * A range that starts within the log begins a window early: a fast clock may have set its
     * offset.
     */
    private Open open(PartitionCursor cursor) {
      long first = range.open() ? range.from() : range.from() - windows.size();
      return new Open(Math.max(cursor.clock().state().floor(), first), cursor.offset());
    }
  }
}
