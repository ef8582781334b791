package io.hexskew.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Evens out partitions by moving cells, or pieces of hot cells, away from where the fallback puts
 * them. It starts from that layout and not from nothing, so that little traffic moves.
 */
final class Balancer {
  /** Keeps a table at a few megabytes. The largest cells move first, so the rest weigh little. */
  private static final int MOST_MOVES = 100_000;

  /** A partition this close to its due is done: the rest would be fitting to noise. */
  private static final double TOLERANCE = 0.005;

  /** Pieces per fair load. Coarser ones are at the mercy of day-to-day drift. */
  private static final int PIECES = 10;

  /** A cell above this share of a partition's fair load is hot. */
  private static final double HOT = 0.5;

  /** Sorts by size and then by H3 index, so that the order of a run's files decides nothing. */
  private static final Comparator<Piece> BY_SIZE =
      Comparator.comparingDouble(Piece::events)
          .thenComparingLong(Piece::index)
          .thenComparingInt(Piece::entry);

  /** A cell, or entry number {@code entry} of a spread cell's list. */
  private record Piece(double events, long index, int cell, int entry) {}

  private final int[] homes;
  private final Map<Integer, int[]> lists = new HashMap<>();
  private final List<NavigableSet<Piece>> pieces = new ArrayList<>();
  private final double[] loads;
  private final double fair;

  /** The partitions that may still give or take, emptiest first. */
  private final NavigableSet<Integer> open;

  private Balancer(CellTraffic traffic, Layout base, Load load, boolean spread) {
    homes = base.homes().clone();
    fair = (double) load.total() / base.partitions();
    boolean staying = Arrays.stream(homes).anyMatch(home -> home == Layout.STAYS);
    double[] start =
        Arrays.stream(staying ? load.observed() : base.counts(load)).asDoubleStream().toArray();
    loads = start;
    open =
        new TreeSet<>(Comparator.<Integer>comparingDouble(p -> start[p]).thenComparingInt(p -> p));
    for (int p = 0; p < loads.length; p++) {
      pieces.add(new TreeSet<>(BY_SIZE));
      open.add(p);
    }
    for (int c = 0; c < homes.length; c++) {
      if (homes[c] != Layout.STAYS && load.cells()[c] > 0) {
        cut(c, traffic.cell(c), load.cells()[c], spread);
      }
    }
  }

  /** The most that so many moves of whole cells achieve. */
  static Layout fewMoves(CellTraffic traffic, Layout base, Load load, int moves) {
    Balancer balancer = new Balancer(traffic, base, load, false);
    balancer.level(moves, /* hurry= */ true);
    return balancer.layout();
  }

  /** As even a layout as can be found, with hot cells kept whole or else spread. */
  static Layout even(CellTraffic traffic, Layout base, Load load, boolean spread) {
    Balancer balancer = new Balancer(traffic, base, load, spread);
    balancer.partLargeCells();
    balancer.level(MOST_MOVES, /* hurry= */ false);
    return balancer.layout();
  }

  private void cut(int cell, long index, long events, boolean spread) {
    int entries = spread && events > HOT * fair ? (int) Math.ceil(events * PIECES / fair) : 1;
    if (entries > 1) {
      int[] list = new int[entries];
      Arrays.fill(list, homes[cell]);
      lists.put(cell, list);
    }
    for (int entry = 0; entry < entries; entry++) {
      pieces.get(homes[cell]).add(new Piece((double) events / entries, index, cell, entry));
    }
  }

  /**
   * Parts large cells that overfill a partition between them. Levelling alone cannot: no partition
   * has room for such a cell until its own small ones have left.
   */
  private void partLargeCells() {
    double[] claimed = loads.clone();
    List<Piece> large = new ArrayList<>();
    for (int p = 0; p < loads.length; p++) {
      claimed[p] -= pieces.get(p).stream().mapToDouble(Piece::events).sum();
      large.addAll(pieces.get(p).tailSet(probe(fair / PIECES)));
    }
    large.sort(BY_SIZE.reversed());
    for (Piece piece : large) {
      int home = homes[piece.cell()];
      int to = roomFor(piece, home, claimed);
      claimed[to] += piece.events();
      move(piece, home, to);
    }
  }

  /**
   * Its home if it fits there, else the emptiest partition that it fits, else the least claimed.
   */
  private int roomFor(Piece piece, int home, double[] claimed) {
    double room = Math.max(fair, piece.events()) * (1 + TOLERANCE) - piece.events();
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
    while (left > 0 && open.size() > 1 && loads[open.last()] > fair * (1 + TOLERANCE)) {
      int fullest = open.last();
      int emptiest = open.first();
      Piece piece = bestMove(fullest, loads[fullest] - loads[emptiest], hurry);
      if (piece == null) {
        open.remove(fullest);
      } else {
        move(piece, fullest, emptiest);
        left--;
      }
    }
  }

  /** Null where no move helps, as when a hot cell has the partition all but to itself. */
  private @Nullable Piece bestMove(int from, double gap, boolean hurry) {
    NavigableSet<Piece> held = pieces.get(from);
    if (held.isEmpty() || loads[from] <= held.last().events() * (1 + TOLERANCE)) {
      return null;
    }
    Piece below = held.floor(probe(gap / 2));
    Piece above = held.ceiling(probe(gap / 2));
    boolean helps = above != null && above.events() < gap - fair * TOLERANCE;
    return helps && (below == null || (hurry && gain(above, gap) > 2 * gain(below, gap)))
        ? above
        : below;
  }

  /** In proportion to the variance that the move removes. Half the gap is the best size. */
  private static double gain(@Nullable Piece piece, double gap) {
    return piece == null ? 0 : piece.events() * (gap - piece.events());
  }

  /** Sorts after every piece of this size. */
  private static Piece probe(double events) {
    return new Piece(events, Long.MAX_VALUE, 0, 0);
  }

  private void move(Piece piece, int from, int to) {
    shift(from, -piece.events());
    pieces.get(from).remove(piece);
    shift(to, piece.events());
    pieces.get(to).add(piece);
    int[] list = lists.get(piece.cell());
    if (list == null) {
      homes[piece.cell()] = to;
    } else {
      list[piece.entry()] = to;
    }
  }

  private void shift(int partition, double events) {
    open.remove(partition);
    loads[partition] += events;
    open.add(partition);
  }

  private Layout layout() {
    Map<Integer, int[]> spread = new HashMap<>();
    lists.forEach(
        (cell, list) -> {
          Arrays.sort(list);
          boolean together = list[0] == list[list.length - 1];
          homes[cell] = together ? list[0] : Layout.SPREAD;
          if (!together) {
            spread.put(cell, list);
          }
        });
    return new Layout(loads.length, homes, spread);
  }
}
