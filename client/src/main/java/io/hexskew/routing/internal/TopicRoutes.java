package io.hexskew.routing.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One record of the routing topic: all that producers and consumers of one topic must know. */
public final class TopicRoutes {
  private final RoutingTable table;
  private final @Nullable RoutingTable next;
  private final List<Move> moves;
  private final int made;
  private final List<Barrier> barriers;
  private final @Nullable Call call;
  private final @Nullable String rollout;

  TopicRoutes(
      RoutingTable table,
      @Nullable RoutingTable next,
      List<Move> moves,
      int made,
      List<Barrier> barriers,
      @Nullable Call call,
      @Nullable String rollout) {
    int planned = next == null ? 0 : moves.size();
    if (made < 0 || made > planned) {
      throw new IllegalArgumentException("'made' is not 0 to " + planned);
    }
    this.table = table;
    this.next = next;
    this.moves = List.copyOf(moves);
    this.made = made;
    this.barriers = List.copyOf(barriers);
    this.call = call;
    this.rollout = rollout;
  }

  /** A table that is simply in force. */
  public static TopicRoutes of(RoutingTable table) {
    return new TopicRoutes(table, null, List.of(), 0, List.of(), null, null);
  }

  /** The table in force. */
  public RoutingTable table() {
    return table;
  }

  /** The table that is being rolled out; null between rollouts. */
  public @Nullable RoutingTable next() {
    return next;
  }

  /** From {@link #table} to {@link #next}, in order. */
  public List<Move> moves() {
    return moves;
  }

  /** How many of the moves are in force. */
  public int made() {
    return made;
  }

  /** Oldest first. They outlive their rollout, for groups that are behind or replay. */
  public List<Barrier> barriers() {
    return barriers;
  }

  /** Null where no answer is wanted. */
  public @Nullable Call call() {
    return call;
  }

  /** What the rollout command needs to go on, as a JSON object. */
  public @Nullable String rollout() {
    return rollout;
  }

  /** Where a record goes on a topic of so many partitions. */
  public int partition(byte[] key, byte @Nullable [] value, int partitions) {
    int source = place(table, key, value, partitions);
    if (made == 0 || next == null) {
      return source;
    }
    int target = place(next, key, value, partitions);
    for (int i = 0; i < made && source != target; i++) {
      if (moves.get(i).covers(source, target)) {
        return target;
      }
    }
    return source;
  }

  /** Whether the unfinished rollout changes this record's partition, or has done so. */
  public boolean isMoving(byte[] key, byte @Nullable [] value, int partitions) {
    return next != null
        && place(table, key, value, partitions) != place(next, key, value, partitions);
  }

  public boolean spreads(byte[] key) {
    return table.spreads(key) || (next != null && next.spreads(key));
  }

  /** The start of a rollout, with no move made. */
  public TopicRoutes towards(RoutingTable wanted, List<Move> by) {
    return new TopicRoutes(table, wanted, by, 0, barriers, call, rollout);
  }

  /** The end of a rollout. */
  public TopicRoutes settledOn(RoutingTable live) {
    return new TopicRoutes(live, null, List.of(), 0, barriers, null, rollout);
  }

  public TopicRoutes withMade(int moved) {
    return new TopicRoutes(table, next, moves, moved, barriers, call, rollout);
  }

  public TopicRoutes withBarriers(List<Barrier> standing) {
    return new TopicRoutes(table, next, moves, made, standing, call, rollout);
  }

  public TopicRoutes withCall(@Nullable Call open) {
    return new TopicRoutes(table, next, moves, made, barriers, open, rollout);
  }

  public TopicRoutes withRollout(@Nullable String progress) {
    return new TopicRoutes(table, next, moves, made, barriers, call, progress);
  }

  private static int place(RoutingTable by, byte[] key, byte @Nullable [] value, int partitions) {
    return partitions == by.partitions()
        ? by.partition(key, value)
        : by.fallback(key, value, partitions);
  }
}
