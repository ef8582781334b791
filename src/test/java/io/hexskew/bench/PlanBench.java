package io.hexskew.bench;

import io.hexskew.model.Alert.Basis;
import io.hexskew.plan.PlanOptions;
import io.hexskew.plan.Planner;
import io.hexskew.plan.RunBuilder;
import io.hexskew.plan.page.PlanFolder;
import io.hexskew.run.RunFolder;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Plans a million cells on 1,000 partitions, with spreading and a capacity. */
final class PlanBench {
  private static final int CELLS = 1_000_000;
  private static final int PARTITIONS = 1000;
  private static final int WINDOWS = 12;

  /** Each cell is active in one window of this many, and the busiest in all. */
  private static final int CYCLE = 3;

  private static final int ALWAYS_ACTIVE = 10_000;

  private PlanBench() {}

  static void run(Path folder) throws Exception {
    RunFolder run = zipf(folder.resolve("run"), CELLS);
    // Half of this capacity is barely more than the hottest cell, so the search has work to do.
    PlanOptions options =
        new PlanOptions(
            true,
            new PlanOptions.Rate(2.001 * CELLS / 300, Basis.RECORDS, null),
            null,
            null,
            folder.resolve("plan"));
    long start = System.nanoTime();
    PlanFolder.write(Planner.plan(run, null, options), options.out());
    double seconds = (System.nanoTime() - start) / 1e9;
    Bench.say(
        "  %,d cells, %,d partitions, %d windows: %.1f s, at most %d MB of live heap",
        CELLS, PARTITIONS, WINDOWS, seconds, Heap.peakOf(() -> Planner.plan(run, null, options)));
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
