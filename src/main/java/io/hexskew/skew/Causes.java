package io.hexskew.skew;

import io.hexskew.count.WindowSummary;
import io.hexskew.model.Cause;
import io.hexskew.model.Rule;
import it.unimi.dsi.fastutil.longs.LongHeapPriorityQueue;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.commons.numbers.gamma.RegularizedGamma;

/** Finds why a window breaches: the first cause that fits. */
public final class Causes {
  private static final double UNEVEN_BEYOND_CHANCE = 1e-6;

  private Causes() {}

  public static Cause of(WindowSummary window, int partitions, int hot, Rule rule) {
    WindowSummary.Load load = window.load(hot);
    if (2 * load.unkeyed() > load.events()) {
      return Cause.UNKEYED;
    }
    if (2 * load.nullIsland() > load.events()) {
      return Cause.NULL_ISLAND;
    }
    if (breachesAlone(
        load.topEvents(), window.total(WindowSummary.Load::events), partitions, rule)) {
      return Cause.HOT_CELL;
    }
    if (new SkewScores(packed(window, partitions)).breaches(rule)) {
      return Cause.FEW_CELLS;
    }
    boolean uneven =
        chanceOfEven(window.each(partitions, WindowSummary.Load::cells)) < UNEVEN_BEYOND_CHANCE;
    return uneven ? Cause.PARTITIONER : Cause.COLLISION;
  }

  /** Whether a cell on a partition of its own breaches, with the rest even on the others. */
  private static boolean breachesAlone(long cell, long total, int partitions, Rule rule) {
    // Scores ignore scale, so multiplying all by n - 1 keeps the counts whole.
    long[] counts = new long[partitions];
    Arrays.fill(counts, total - cell);
    counts[0] = cell * (partitions - 1);
    return counts[0] > total - cell && new SkewScores(counts).breaches(rule);
  }

  /** Whole cells, largest first, each on the emptiest partition. Unkeyed records fill in last. */
  private static long[] packed(WindowSummary window, int partitions) {
    LongHeapPriorityQueue loads = new LongHeapPriorityQueue(new long[partitions]);
    for (int i = window.sizes().length - 1; i >= 0; i--) {
      for (long cell = 0; cell < window.cellsOfSize()[i]; cell++) {
        loads.enqueue(loads.dequeueLong() + window.sizes()[i]);
      }
    }
    for (long rest = window.total(WindowSummary.Load::unkeyed); rest > 0; ) {
      long piece = Math.max(1, rest / (4L * partitions));
      loads.enqueue(loads.dequeueLong() + piece);
      rest -= piece;
    }
    return LongStream.generate(loads::dequeueLong).limit(partitions).toArray();
  }

  /** The p-value of a chi-square test that every partition is as likely to get a cell. */
  private static double chanceOfEven(long[] cells) {
    SkewScores spread = new SkewScores(cells);
    double chiSquare = spread.total() * spread.cov() * spread.cov();
    return RegularizedGamma.Q.value((cells.length - 1) / 2.0, chiSquare / 2);
  }
}
