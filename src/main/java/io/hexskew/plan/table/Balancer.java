package io.hexskew.plan.table;

import io.hexskew.plan.table.Pieces.Piece;
import it.unimi.dsi.fastutil.ints.Int2DoubleOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Evens out the partitions' totals. It starts from where the pieces lie and not from nothing, so
 * that little traffic moves.
 */
public final class Balancer {
  /** Keeps a table at a few megabytes. The largest pieces move first, so the rest weigh little. */
  private static final int MOST_MOVES = 100_000;

  /** A partition this close to its fair share is done: the rest would be fitting to noise. */
  private static final double TOLERANCE = 0.005;

  /** A piece above this share of a partition's fair load is placed before all others. */
  private static final double LARGE = 0.1;

  /** A partition with this share of its fair load from one spread cell or key takes no more. */
  private static final double OF_ONE_KEY = 0.4;

  /** Scattering stops once it has moved this share of the traffic that could have stayed. */
  private static final double SCATTER_BUDGET = 0.04;

  private final Pieces pieces;
  private final double fair;

  /** The partitions that may still lose or gain pieces, emptiest first. */
  private final NavigableSet<Integer> open;

  private Balancer(Pieces pieces) {
    this.pieces = pieces;
    fair = pieces.fair(LoadProfile.TOTAL);
    open =
        new TreeSet<>(Comparator.<Integer>comparingDouble(pieces::load).thenComparingInt(p -> p));
    for (int p = 0; p < pieces.partitions(); p++) {
      open.add(p);
    }
  }

  /** Does the most that so many moves achieve. */
  static void fewMoves(Pieces pieces, int moves) {
    new Balancer(pieces).level(moves, /* hurry= */ true);
  }

  /** Makes the load as even as it can, in total and then at each time of day. */
  public static void even(Pieces pieces) {
    Balancer balancer = new Balancer(pieces);
    balancer.separateLargePieces();
    balancer.level(MOST_MOVES, /* hurry= */ false);
    PeakLeveller.level(pieces);
  }

  /**
   * Scatters the pieces of spread cells or keys, hottest first. They rise and fall together, so a
   * partition that held mostly those of one would follow it from day to day.
   */
  static void scatter(Pieces pieces) {
    Balancer balancer = new Balancer(pieces);
    double budget = SCATTER_BUDGET * balancer.fair * pieces.partitions();
    for (List<Piece> siblings : pieces.spread()) {
      if (budget > 0) {
        budget -= balancer.scatter(siblings);
      }
    }
  }

  /** Returns the load that it moved beyond what levelling would have had to. */
  private double scatter(List<Piece> siblings) {
    double total = siblings.stream().mapToDouble(Piece::size).sum();
    double most = Math.max(fair * OF_ONE_KEY, total / pieces.partitions());
    Int2DoubleOpenHashMap held = new Int2DoubleOpenHashMap();
    for (Piece piece : siblings) {
      int to = pieces.home(piece);
      if (held.get(to) >= most) {
        to = open.stream().filter(p -> held.get((int) p) < most).findFirst().orElse(to);
        move(piece, to);
      }
      held.addTo(to, piece.size());
    }
    return Math.max(0, Math.min(total, fair) - most);
  }

  /**
   * Separates large pieces that overfill a partition between them. Levelling alone cannot: no
   * partition has room for such a piece until its own small ones have left.
   */
  private void separateLargePieces() {
    double[] claimed = new double[pieces.partitions()];
    List<Piece> large = new ArrayList<>();
    for (int p = 0; p < claimed.length; p++) {
      claimed[p] = pieces.load(p) - pieces.on(p).stream().mapToDouble(Piece::size).sum();
      large.addAll(pieces.on(p).tailSet(Piece.after(fair * LARGE)));
    }
    large.sort(Comparator.reverseOrder());
    for (Piece piece : large) {
      int to = roomFor(piece, claimed);
      claimed[to] += piece.size();
      move(piece, to);
    }
  }

  /**
   * Its home if it fits there, else the emptiest partition that it fits, else the least claimed.
   */
  private int roomFor(Piece piece, double[] claimed) {
    int home = pieces.home(piece);
    double room = Math.max(fair, piece.size()) * (1 + TOLERANCE) - piece.size();
    if (claimed[home] <= room) {
      return home;
    }
    int leastClaimed = home;
    for (int p : open) {
      if (claimed[p] <= room) {
        return p;
      }
      leastClaimed = claimed[p] < claimed[leastClaimed] ? p : leastClaimed;
    }
    return leastClaimed;
  }

  /**
   * Moves one piece at a time from the fullest partition to the emptiest.
   *
   * @param hurry moves are scarce, so a move may cost more traffic where it does much more good
   */
  private void level(int moves, boolean hurry) {
    int left = moves;
    while (left > 0 && open.size() > 1 && pieces.load(open.last()) > fair * (1 + TOLERANCE)) {
      int fullest = open.last();
      int emptiest = open.first();
      Piece piece = bestMove(fullest, pieces.load(fullest) - pieces.load(emptiest), hurry);
      if (piece == null) {
        open.remove(fullest);
      } else {
        move(piece, emptiest);
        left--;
      }
    }
  }

  /** Null where no move helps, as when a hot cell has the partition all but to itself. */
  private @Nullable Piece bestMove(int from, double gap, boolean hurry) {
    NavigableSet<Piece> held = pieces.on(from);
    if (held.isEmpty() || pieces.load(from) <= held.last().size() * (1 + TOLERANCE)) {
      return null;
    }
    Piece below = held.floor(Piece.after(gap / 2));
    Piece above = held.ceiling(Piece.after(gap / 2));
    boolean helps = above != null && above.size() < gap - fair * TOLERANCE;
    return helps && (below == null || (hurry && gain(above, gap) > 2 * gain(below, gap)))
        ? above
        : below;
  }

  /** In proportion to the variance that the move removes. Half the gap is the best size. */
  private static double gain(@Nullable Piece piece, double gap) {
    return piece == null ? 0 : piece.size() * (gap - piece.size());
  }

  private void move(Piece piece, int to) {
    int from = pieces.home(piece);
    open.remove(from);
    open.remove(to);
    pieces.move(piece, to);
    open.add(from);
    open.add(to);
  }
}
