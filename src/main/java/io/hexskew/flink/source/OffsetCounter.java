package io.hexskew.flink.source;

import static java.util.Objects.requireNonNull;

import io.hexskew.count.PartitionClock;
import io.hexskew.count.Tolerance;
import io.hexskew.flink.source.WindowLookup.Closed;
import io.hexskew.flink.source.WindowLookup.Open;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.PartitionSampler;
import io.hexskew.model.Tumbling;
import io.hexskew.skew.ScoringConfig;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Counts a reader's topics by offsets. Live, a window holds what lies between the partitions' ends
 * at its two boundaries, whatever the timestamps. The past takes a {@link WindowLookup}, on another
 * thread.
 */
final class OffsetCounter implements AutoCloseable {
  private static final int LOOKUPS_AT_ONCE = 4;

  /** How long one topic's look-ups go on before they are handed in and another's have a turn. */
  private static final long TURN = Duration.ofMillis(200).toNanos();

  /**
   * Ends this soon after a boundary, or within a quarter of a window, show where the log stood at
   * it.
   */
  private static final long NEAR = 2_000;

  private record Turn(CompletableFuture<List<Closed>> result, PartitionSampler sampler) {}

  private final KafkaAdmin admin;
  private final Map<TopicReader, Topic> topics = new HashMap<>();
  private final List<Turn> turns = new ArrayList<>();
  private final Deque<PartitionSampler> samplers = new ArrayDeque<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(new ExecutorThreadFactory("hexskew look-ups"));

  OffsetCounter(KafkaAdmin admin) {
    this.admin = admin;
  }

  /** Closes what can be closed of these topics. Returns whether look-ups are under way. */
  boolean follow(Collection<TopicReader> readers, long now) {
    turns.removeIf(turn -> turn.result().isDone() && samplers.add(turn.sampler()));
    Set<TopicReader> followed = Set.copyOf(readers);
    topics
        .values()
        .removeIf(topic -> !followed.contains(topic.reader) || topic.epoch != topic.reader.epoch());
    for (TopicReader reader : readers) {
      topics.computeIfAbsent(reader, Topic::new).step(now);
    }
    if (turns.isEmpty()) {
      samplers.forEach(PartitionSampler::close);
    }
    return !turns.isEmpty();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    samplers.forEach(PartitionSampler::close);
    turns.forEach(
        turn -> {
          CompletableFuture<?> unused =
              turn.result().whenComplete((result, failure) -> turn.sampler().close());
        });
  }

  private final class Topic {
    final TopicReader reader;
    final int epoch;
    final ScoringConfig config;
    final Tumbling windows;
    final PartitionClock.Range range;
    final WindowLookup lookup;
    final Map<Integer, PartitionCursor> cursors = new HashMap<>();

    /** The first ends after each boundary that is not closed yet. */
    final NavigableMap<Long, EndOffsets> atBoundary = new TreeMap<>();

    @Nullable CompletableFuture<List<Closed>> lookingUp;

    Topic(TopicReader reader) {
      this.reader = reader;
      epoch = reader.epoch();
      config = reader.options().scoring();
      windows = config.windows();
      range = reader.splits().range();
      lookup =
          new WindowLookup(
              admin.offsets(reader.topic()).inSeconds(reader.splits().topic().inSeconds()),
              windows,
              Tolerance.of(windows, config.grace()));
      reader
          .splits()
          .cursors()
          .forEach(cursor -> cursors.put(cursor.partition().partition(), cursor));
    }

    void step(long now) {
      EndOffsets proof = reader.proof();
      if (proof == null) {
        return;
      }
      long boundary = windows.start(proof.time());
      if (config.live() && proof.answered() - boundary < Math.min(NEAR, windows.size() / 4)) {
        atBoundary.putIfAbsent(boundary, proof);
      }
      if (lookingUp != null) {
        if (!lookingUp.isDone()) {
          return;
        }
        try {
          lookingUp.join().forEach(this::apply);
        } catch (CompletionException e) {
          reader.stall(e, now);
          return;
        } finally {
          lookingUp = null;
        }
      }
      closeDue(
          proof, Math.min(range.to(), windows.start(proof.time() - config.grace().toMillis())));
    }

    private void closeDue(EndOffsets proof, long closable) {
      long limit = reader.limit();
      Map<Integer, Open> due = new HashMap<>();
      cursors.forEach(
          (p, cursor) -> {
            for (EndOffsets ends;
                open(cursor).window() < closable && (ends = endsAfter(cursor)) != null; ) {
              Open at = open(cursor);
              Open next =
                  new Open(at.window() + windows.size(), Math.max(at.offset(), ends.end(p)));
              apply(
                  new Closed(
                      p,
                      at.window(),
                      next.offset() - at.offset(),
                      next,
                      WindowLookup.NOTHING_LOST,
                      null));
            }
            if (open(cursor).window() >= closable) {
              cursor.clock().closeBefore(closable);
            } else if (cursor.clock().oldestOpen() <= limit) {
              due.put(p, open(cursor));
            }
          });
      atBoundary.headMap(reader.splits().oldestOpen()).clear();
      if (!due.isEmpty() && turns.size() < LOOKUPS_AT_ONCE) {
        PartitionSampler sampler =
            samplers.isEmpty() ? new PartitionSampler(admin.access()) : samplers.remove();
        long until = Math.min(closable, limit + 1);
        CompletableFuture<List<Closed>> result =
            CompletableFuture.supplyAsync(
                () -> lookUp(due, proof, closable, until, sampler), threads);
        lookingUp = result;
        turns.add(new Turn(result, sampler));
      }
    }

    private List<Closed> lookUp(
        Map<Integer, Open> due,
        EndOffsets proof,
        long closable,
        long until,
        PartitionSampler sampler) {
      List<Closed> all = new ArrayList<>();
      long began = System.nanoTime();
      do {
        for (Closed closed : lookup.close(Map.copyOf(due), proof, closable, sampler)) {
          all.add(closed);
          due.put(closed.partition(), closed.next());
        }
        due.values().removeIf(open -> open.window() >= until);
      } while (!due.isEmpty() && System.nanoTime() - began < TURN);
      return all;
    }

    private void apply(Closed closed) {
      PartitionCursor cursor = requireNonNull(cursors.get(closed.partition()));
      if (closed.events() > 0 && closed.window() >= range.from()) {
        reader.counts().slot(closed.window(), closed.partition()).addUnread(closed.events());
      }
      if (closed.lostUntil() != WindowLookup.NOTHING_LOST) {
        cursor.clock().reportLoss(closed.lostUntil());
      }
      if (closed.doubt() != null) {
        reader.notice(closed.doubt());
      }
      cursor.moveTo(closed.next().offset());
      cursor.clock().closeBefore(closed.next().window());
    }

    private @Nullable EndOffsets endsAfter(PartitionCursor cursor) {
      return atBoundary.get(open(cursor).window() + windows.size());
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
