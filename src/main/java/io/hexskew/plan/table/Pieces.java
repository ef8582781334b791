package io.hexskew.plan.table;

import static io.hexskew.plan.table.LoadProfile.MEASURES;
import static io.hexskew.plan.table.LoadProfile.TOTAL;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The movable parts of a load, and the partition on which each lies while a table is fitted. */
public final class Pieces {
  /** A cell or key, or entry number {@code entry} in the list of one that is spread. */
  record Piece(double size, long id, int unit, int entry) implements Comparable<Piece> {
    /** Ties go by id, so that the order of a run's files decides nothing. */
    private static final Comparator<Piece> ORDER =
        Comparator.comparingDouble(Piece::size)
            .thenComparingLong(Piece::id)
            .thenComparingInt(Piece::entry);

    /** Sorts after every piece of this size. */
    static Piece after(double size) {
      return new Piece(size, Long.MAX_VALUE, 0, 0);
    }

    @Override
    public int compareTo(Piece other) {
      return ORDER.compare(this, other);
    }
  }

  private final LoadProfile profile;
  private final int[][] lists;
  private final double[][] loads;
  private final List<NavigableSet<Piece>> held = new ArrayList<>();

  /** Starts with each unit on the partitions of its list. One with an empty list stays fixed. */
  public Pieces(LoadProfile profile, int partitions, IntFunction<int[]> start) {
    this.profile = profile;
    lists = new int[profile.size()][];
    loads = new double[partitions][MEASURES];
    for (int p = 0; p < partitions; p++) {
      held.add(new TreeSet<>());
    }
    for (int p = 0; p < profile.partitions(); p++) {
      for (int m = 0; m < MEASURES; m++) {
        loads[p % partitions][m] += profile.fixed(p, m);
      }
    }
    for (int unit = 0; unit < lists.length; unit++) {
      int[] list = start.apply(unit).clone();
      lists[unit] = list;
      for (int entry = 0; entry < list.length; entry++) {
        put(piece(unit, entry), list[entry]);
      }
    }
  }

  int partitions() {
    return loads.length;
  }

  /** What each partition would carry of a measure under a perfect layout. */
  double fair(int measure) {
    return profile.total(measure) / partitions();
  }

  /** By how much of {@link #fair} chance alone moves a partition's load. */
  double chance(int measure) {
    return Math.sqrt(partitions() / profile.records(measure));
  }

  double load(int partition) {
    return loads[partition][TOTAL];
  }

  double load(int partition, int measure) {
    return loads[partition][measure];
  }

  double part(Piece piece, int measure) {
    return profile.load(piece.unit(), measure) / lists[piece.unit()].length;
  }

  /** A partition's pieces, smallest first. */
  NavigableSet<Piece> on(int partition) {
    return held.get(partition);
  }

  /** The pieces of each unit that has several, the heaviest unit's first. */
  List<List<Piece>> spread() {
    return IntStream.range(0, lists.length)
        .filter(unit -> lists[unit].length > 1 && profile.load(unit, TOTAL) > 0)
        .boxed()
        .sorted(
            Comparator.comparingDouble((Integer unit) -> -profile.load(unit, TOTAL))
                .thenComparingLong(profile::id))
        .map(unit -> IntStream.range(0, lists[unit].length).mapToObj(e -> piece(unit, e)).toList())
        .toList();
  }

  int home(Piece piece) {
    return lists[piece.unit()][piece.entry()];
  }

  void move(Piece piece, int to) {
    shift(piece, home(piece), -1);
    held.get(home(piece)).remove(piece);
    lists[piece.unit()][piece.entry()] = to;
    put(piece, to);
  }

  /** A unit's list as a routing table holds it: one entry where all its pieces lie together. */
  public int[] list(int unit) {
    int[] list = lists[unit];
    return Arrays.stream(list).allMatch(p -> p == list[0]) && list.length > 1
        ? new int[] {list[0]}
        : list;
  }

  private Piece piece(int unit, int entry) {
    return new Piece(profile.load(unit, TOTAL) / lists[unit].length, profile.id(unit), unit, entry);
  }

  private void put(Piece piece, int partition) {
    shift(piece, partition, 1);
    if (piece.size() > 0) {
      held.get(partition).add(piece);
    }
  }

  private void shift(Piece piece, int partition, int sign) {
    for (int m = 0; m < MEASURES; m++) {
      loads[partition][m] += sign * part(piece, m);
    }
  }
}
