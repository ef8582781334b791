package io.hexskew.plan;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A place for each of today's cells.
 *
 * @param homes by cell number: a partition, {@link #STAYS} or {@link #SPREAD}
 * @param spread the routing lists of the cells that are spread
 */
record Layout(int partitions, int[] homes, Map<Integer, int[]> spread) implements Scenario {
  /** The cell's records remain wherever they were found. */
  static final int STAYS = -1;

  static final int SPREAD = -2;

  /** From this many records per entry on, a normal curve stands in for dealing one by one. */
  private static final int MANY = 20;

  static Layout unchanged(CellTraffic traffic) {
    int[] homes = new int[traffic.size()];
    Arrays.fill(homes, STAYS);
    return new Layout(traffic.partitions(), homes, Map.of());
  }

  /** The numbers of the cells that a routing table must list to turn {@code base} into this. */
  int[] changedFrom(Layout base) {
    return IntStream.range(0, homes.length).filter(c -> homes[c] != base.homes[c]).toArray();
  }

  /** A placed cell's routing list. */
  int[] list(int cell) {
    return spread.getOrDefault(cell, new int[] {homes[cell]});
  }

  /** The load on each partition. No cell may stay or be spread. */
  long[] counts(Load load) {
    long[] counts = Arrays.copyOf(load.unkeyed(), partitions);
    for (int c = 0; c < homes.length; c++) {
      counts[homes[c]] += load.cells()[c];
    }
    return counts;
  }

  @Override
  public void place(Batch batch, Ledger ledger) {
    for (int i = 0; i < batch.cells().length; i++) {
      int cell = batch.cells()[i];
      int from = batch.partitions()[i];
      if (homes[cell] == SPREAD) {
        int[] list = list(cell);
        long[] dealt = deal(batch.events()[i], list, batch.window());
        for (int entry = 0; entry < list.length; entry++) {
          ledger.book(batch.window(), cell, from, list[entry], dealt[entry]);
        }
      } else {
        int to = homes[cell] == STAYS ? from : homes[cell];
        ledger.book(batch.window(), cell, from, to, batch.events()[i]);
      }
    }
  }

  /**
   * Deals records by chance, as hashing their values will: an even split would promise windows
   * smoother than any real one. The seed makes a plan repeatable.
   */
  private static long[] deal(long events, int[] list, int window) {
    SplittableRandom random =
        new SplittableRandom(Objects.hash(Arrays.hashCode(list), window, events));
    long[] dealt = new long[list.length];
    if (events < (long) MANY * list.length) {
      random.ints(events, 0, list.length).forEach(entry -> dealt[entry]++);
      return dealt;
    }
    long left = events;
    for (int entry = 0; entry < list.length; entry++) {
      double chance = 1.0 / (list.length - entry);
      double drawn =
          left * chance + random.nextGaussian() * Math.sqrt(left * chance * (1 - chance));
      dealt[entry] = Math.max(0, Math.min(left, Math.round(drawn)));
      left -= dealt[entry];
    }
    return dealt;
  }
}
