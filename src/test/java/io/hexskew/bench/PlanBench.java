package io.hexskew.bench;

import io.hexskew.plan.PlanOptions;
import io.hexskew.plan.Planner;
import io.hexskew.plan.Proposal;
import io.hexskew.plan.RunBuilder;
import io.hexskew.run.RunFolder;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Plans a million cells on 1,000 partitions, with spreading and a capacity. Run it with {@code
 * -Xmx2g}; the arguments are a new folder and, for a smaller trial, the number of cells.
 */
public final class PlanBench {
  private static final int PARTITIONS = 1000;
  private static final int WINDOWS = 12;

  /** Each cell is active in one window of this many, and the busiest in all. */
  private static final int CYCLE = 3;

  private static final int ALWAYS_ACTIVE = 10_000;

  private PlanBench() {}

  public static void main(String[] args) {
    Path folder = Path.of(args[0]);
    int cells = args.length > 1 ? Integer.parseInt(args[1]) : 1_000_000;
    Proposal.checkEmpty(folder);
    RunFolder run = zipf(folder.resolve("run"), cells);
    System.gc();
    List<MemoryPoolMXBean> heap =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .toList();
    heap.forEach(MemoryPoolMXBean::resetPeakUsage);

    long start = System.nanoTime();
    // Half of this capacity is barely more than the hottest cell, so the search has work to do.
    Proposal proposal = Planner.plan(run, null, new PlanOptions(true, 2.001 * cells / 300));
    proposal.writeTo(folder.resolve("plan"));
    double seconds = (System.nanoTime() - start) / 1e9;

    System.out.println(proposal.recommendation());
    proposal.plan().findings().forEach(System.out::println);
    System.out.printf(
        Locale.ROOT,
        "%,d cells, %,d partitions, %d windows: %.1f s, heap pools peaked at %,d MB of %,d MB%n",
        cells,
        PARTITIONS,
        WINDOWS,
        seconds,
        heap.stream().mapToLong(pool -> pool.getPeakUsage().getUsed()).sum() >> 20,
        Runtime.getRuntime().maxMemory() >> 20);
  }

  private static RunFolder zipf(Path folder, int cells) {
    long[] indexes = IntStream.range(0, cells).mapToLong(c -> RunBuilder.cell(c, 9)).toArray();
    RunBuilder run = new RunBuilder(folder, PARTITIONS);
    for (int w = 0; w < WINDOWS; w++) {
      for (int c = 0; c < cells; c++) {
        if (c < ALWAYS_ACTIVE || c % CYCLE == w % CYCLE) {
          run.add(w, indexes[c], cells / (c + 1));
        }
      }
      run.flush();
    }
    return run.build();
  }
}
