package io.hexskew.routing.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One record of the routing topic: all that producers and consumers of one topic must know.
 *
 * @param table the table in force
 * @param next the table that is being rolled out; null between rollouts
 * @param moves from {@code table} to {@code next}, in order
 * @param made how many of the moves are in force
 * @param barriers oldest first. They outlive their rollout, for groups that are behind
 * @param rollout what the rollout command needs to go on, as a JSON object
 */
public record TopicRoutes(
    RoutingTable table,
    @Nullable RoutingTable next,
    List<Move> moves,
    int made,
    List<Barrier> barriers,
    @Nullable String rollout) {

  public TopicRoutes {
    int planned = next == null ? 0 : moves.size();
    if (made < 0 || made > planned) {
      throw new IllegalArgumentException("'made' is not 0 to " + planned);
    }
  }

  /** A table that is simply in force. */
  public static TopicRoutes of(RoutingTable table) {
    return new TopicRoutes(table, null, List.of(), 0, List.of(), null);
  }

  /** Where a record goes on a topic of so many partitions. */
  public int partition(byte[] key, byte @Nullable [] value, int partitions) {
    int giver = place(table, key, value, partitions);
    if (made == 0 || next == null) {
      return giver;
    }
    int taker = place(next, key, value, partitions);
    for (int i = 0; i < made && giver != taker; i++) {
      if (moves.get(i).covers(giver, taker)) {
        return taker;
      }
    }
    return giver;
  }

  public boolean spreads(byte[] key) {
    return table.spreads(key) || (next != null && next.spreads(key));
  }

  public TopicRoutes withMade(int moved) {
    return new TopicRoutes(table, next, moves, moved, barriers, rollout);
  }

  public TopicRoutes withBarriers(List<Barrier> standing) {
    return new TopicRoutes(table, next, moves, made, standing, rollout);
  }

  public TopicRoutes withRollout(@Nullable String progress) {
    return new TopicRoutes(table, next, moves, made, barriers, progress);
  }

  private static int place(RoutingTable by, byte[] key, byte @Nullable [] value, int partitions) {
    return partitions == by.partitions()
        ? by.partition(key, value)
        : by.fallback(key, value, partitions);
  }
}
