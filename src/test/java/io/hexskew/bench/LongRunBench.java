package io.hexskew.bench;

import io.hexskew.plan.RunBuilder;
import io.hexskew.testing.Launched;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Runs {@code plan}, {@code diff} and {@code report} on a month of a wide topic, in 512 MB. */
final class LongRunBench {
  private static final int DAYS = Integer.getInteger("days", 30);
  private static final int PARTITIONS = 2000;
  private static final int CELLS = 20_000;
  private static final int WINDOWS_A_DAY = 288;

  /** Each cell is active in one window of this many, and the busiest in all. */
  private static final int CYCLE = 8;

  private static final int ALWAYS_ACTIVE = 2000;

  private LongRunBench() {}

  static void run(Path folder) throws IOException {
    Path run = month(folder.resolve("run"));
    Bench.say(
        "  %d days of %,d partitions and %,d cells, in 512 MB of heap", DAYS, PARTITIONS, CELLS);
    time(folder, "plan", run, "--out", folder.resolve("plan"), "--allow-spread");
    time(folder, "diff", run, run);
    time(folder, "report", run);
  }

  private static Path month(Path folder) {
    long[] cells = IntStream.range(0, CELLS).mapToLong(c -> RunBuilder.cell(c, 7)).toArray();
    SplittableRandom random = new SplittableRandom(1);
    RunBuilder run = new RunBuilder(folder, PARTITIONS);
    for (int w = 0; w < DAYS * WINDOWS_A_DAY; w++) {
      double daylight = 1.2 + Math.sin(2 * Math.PI * w / WINDOWS_A_DAY);
      for (int c = 0; c < CELLS; c++) {
        if (c < ALWAYS_ACTIVE || c % CYCLE == w % CYCLE) {
          double mean = daylight * 20_000 / Math.sqrt(c + 1);
          run.add(w, cells[c], 1 + (long) (mean * random.nextDouble(0.8, 1.2)));
        }
      }
      run.flush();
    }
    return run.build().path();
  }

  private static void time(Path folder, String command, Object... arguments) throws IOException {
    long start = System.nanoTime();
    try (Launched process =
        new Launched(512, Launched.release(), folder, command, List.of(arguments))) {
      process.ended().ok();
    }
    Bench.say("  %s: %.1f s", command, (System.nanoTime() - start) / 1e9);
  }
}
