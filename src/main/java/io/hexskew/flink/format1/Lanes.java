package io.hexskew.flink.format1;

import io.hexskew.count.PartitionClock;
import io.hexskew.flink.savepoint.Savepoint;
import io.hexskew.flink.source.PartitionSplit;
import io.hexskew.model.CountMode;
import io.hexskew.model.Json;
import io.hexskew.model.Placing;
import io.hexskew.model.Scope;
import io.hexskew.read.Split;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The state of one topic's source in format 1: 128 splits called lanes, of which lane i read the
 * partitions whose number is i modulo 128. In a backfill, those of a finished reader are missing.
 */
record Lanes(Duration window, CountMode count, Map<Integer, Lane> byId) {
  private static final int COUNT = 128;

  /**
   * How many records may be read ahead of the slowest partition, and in how many windows at most.
   */
  private static final long LEAD_RECORDS = 2_000_000;

  private static final long MOST_LEAD_WINDOWS = 2048;

  record Dealer(Duration window, CountMode count, List<Lane> undealt) {}

  record Lane(
      int id,
      Range range,
      String topicId,
      int partitions,
      long floor,
      long seen,
      List<Cursor> cursors) {}

  record Range(long from, boolean open) {}

  record Cursor(int partition, long offset, long floor, boolean lost) {}

  /** Null where the source had finished. */
  static @Nullable Lanes read(Savepoint savepoint, String uid) throws Exception {
    Savepoint.Versioned enumerator = savepoint.enumerator(uid);
    if (enumerator == null) {
      return null;
    }
    Dealer dealer = Json.MAPPER.readValue(enumerator.bytes(), Dealer.class);
    Map<Integer, Lane> byId = new TreeMap<>();
    dealer.undealt().forEach(lane -> byId.put(lane.id(), lane));
    for (Savepoint.Versioned split : savepoint.splits(uid)) {
      Lane lane = Json.MAPPER.readValue(split.bytes(), Lane.class);
      byId.put(lane.id(), lane);
    }
    return new Lanes(dealer.window(), dealer.count(), byId);
  }

  /**
   * A live job stored no scope. The partition counts that are in force are the scorer's to know.
   */
  Scope liveScope(String topic) {
    Lane any = byId.values().iterator().next();
    Instant from = Instant.ofEpochMilli(any.range().from());
    return new Scope(
        topic,
        from,
        null,
        any.range().open(),
        false,
        List.of(new Scope.Width(from, any.partitions())),
        0,
        null,
        Placing.UNKNOWN,
        0,
        List.of());
  }

  /** Whether every window before {@code to} was closed, and so scored, before the savepoint. */
  boolean haveReached(long to) {
    return byId.values().stream()
        .allMatch(
            lane ->
                lane.floor() >= to
                    && lane.cursors().stream().allMatch(cursor -> cursor.floor() >= to));
  }

  /** {@code events} is about what one window holds. */
  List<PartitionSplit> splits(Scope scope, long to, long events) {
    Lane any = byId.values().iterator().next();
    // Right after a topic is resized or made anew, only some readers know. Then all lanes stay.
    boolean agree =
        byId.values().stream()
            .allMatch(
                lane ->
                    lane.partitions() == any.partitions() && lane.topicId().equals(any.topicId()));
    int splits = agree ? Math.min(any.partitions(), COUNT) : COUNT;
    long floor = byId.values().stream().mapToLong(Lane::floor).min().orElseThrow();
    long lead = Math.max(2, Math.min(LEAD_RECORDS / Math.max(1, events), MOST_LEAD_WINDOWS));
    Split.Topic topic = new Split.Topic(scope, splits, lead * window.toMillis(), false, false);
    return IntStream.range(0, splits)
        .mapToObj(id -> byId.containsKey(id) ? byId.get(id) : finished(id, any, to))
        .map(
            lane ->
                new PartitionSplit(
                    lane.id(),
                    topic,
                    new Split.Seen(lane.seen(), lane.topicId(), lane.partitions(), floor),
                    lane.cursors().stream().map(Lanes::position).toList(),
                    null))
        .toList();
  }

  private static Lane finished(int id, Lane like, long to) {
    List<Cursor> cursors =
        IntStream.iterate(id, p -> p < like.partitions(), p -> p + COUNT)
            .mapToObj(p -> new Cursor(p, 0, to, false))
            .toList();
    return new Lane(id, like.range(), like.topicId(), like.partitions(), to, like.seen(), cursors);
  }

  /**
   * A partition that could not be reached yet had the offset -1. Its clock passes over what is too
   * early.
   */
  private static Split.Position position(Cursor cursor) {
    return new Split.Position(
        cursor.partition(),
        Math.max(0, cursor.offset()),
        PartitionClock.State.at(cursor.floor(), cursor.lost()));
  }
}
