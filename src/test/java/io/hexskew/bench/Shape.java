package io.hexskew.bench;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** How a workload's records fall on cells and partitions. */
enum Shape {
  /** Zipf 1.1, placed by murmur2. */
  ZIPF,
  /** The same, in runs of one cell that are about as long as a batch. */
  ZIPF_IN_RUNS,
  /** 90% in one cell and the rest even, placed by murmur2. */
  ONE_CELL,
  /** The partition counts of {@link #ONE_CELL}, with each partition's records even on its cells. */
  SPREAD,
  /** Every cell in turn, placed by murmur2. */
  EVERY_CELL;

  private static final int RUN = 2_000;
  private static final int TABLE = 1 << 20;

  /** Draws the cell of each next record, as an index into {@code homes}, the cells' partitions. */
  IntSupplier draws(int[] homes) {
    SplittableRandom random = new SplittableRandom(1);
    int cells = homes.length;
    return switch (this) {
      case ZIPF -> {
        int[] table = zipf(cells);
        yield () -> table[random.nextInt(TABLE)];
      }
      case ZIPF_IN_RUNS -> {
        IntSupplier zipf = ZIPF.draws(homes);
        AtomicInteger drawn = new AtomicInteger();
        AtomicInteger cell = new AtomicInteger();
        yield () ->
            drawn.getAndIncrement() % RUN == 0
                ? cell.updateAndGet(old -> zipf.getAsInt())
                : cell.get();
      }
      case ONE_CELL -> () -> random.nextInt(10) > 0 ? 0 : 1 + random.nextInt(cells - 1);
      case SPREAD -> {
        IntSupplier hot = ONE_CELL.draws(homes);
        int[] neighbours = IntStream.range(0, cells).filter(c -> homes[c] == homes[0]).toArray();
        yield () -> {
          int cell = hot.getAsInt();
          return cell == 0 ? neighbours[random.nextInt(neighbours.length)] : cell;
        };
      }
      case EVERY_CELL -> {
        AtomicInteger next = new AtomicInteger();
        yield () -> next.getAndUpdate(cell -> (cell + 1) % cells);
      }
    };
  }

  /** Each cell fills a share of the table that is its probability. */
  private static int[] zipf(int cells) {
    double[] below = IntStream.rangeClosed(1, cells).mapToDouble(r -> Math.pow(r, -1.1)).toArray();
    Arrays.parallelPrefix(below, Double::sum);
    int[] table = new int[TABLE];
    for (int i = 0, cell = 0; i < TABLE; i++) {
      while (below[cell] < (i + 0.5) / TABLE * below[cells - 1]) {
        cell++;
      }
      table[i] = cell;
    }
    return table;
  }
}
