package io.hexskew.bench;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.CellCounts;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Launched;
import io.hexskew.testing.Needs;
import io.hexskew.testing.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.util.FileUtils;

/**
 * hexskew as its users run it: the whole process, from the JVM's start to the report.
 *
 * @param launcher null to run in this process instead, where the heap can be measured
 */
record Backfill(List<String> flags, Path launcher) implements Contender {
  private static final Path THIS_BUILD = Path.of("target/release/release/bin/hexskew");

  static final Backfill KEYED = of();
  static final Backfill OFFSETS = of("--count", "offsets");
  static final Backfill FROM_JSON =
      of("--lat-field", "lat", "--lng-field", "lng", "--resolution", Fleet.RESOLUTION);

  static Backfill of(Object... flags) {
    return new Backfill(Cli.words(flags), THIS_BUILD);
  }

  /** The launcher of the release in {@code HEXSKEW_BASELINE}, to compare with. */
  static Optional<Path> baseline() {
    return Optional.ofNullable(System.getenv("HEXSKEW_BASELINE")).map(Path::of);
  }

  /** Enters the baseline release with these flags, if there is one. */
  Optional<Race.Runner> enterBaseline(Race race, Topic topic) {
    return baseline()
        .map(other -> race.enter("the baseline release", new Backfill(flags, other), topic));
  }

  Backfill inThisProcess() {
    return new Backfill(flags, null);
  }

  /** Leaves the run in {@code folder}. */
  RunFolder run(Topic topic, Path folder, int heapMegabytes) throws IOException {
    Path out = folder.resolve("run");
    List<String> command =
        Cli.words(
            "backfill",
            "--out",
            out,
            "--bootstrap-servers",
            topic.servers(),
            "--topic",
            topic.name(),
            "--parallelism",
            PARALLELISM,
            flags);
    if (launcher == null) {
      Cli.run(command).ok();
    } else {
      try (Launched process = new Launched(heapMegabytes, Needs.file(launcher), folder, command)) {
        process.ended().ok();
      }
    }
    return RunFolder.open(out);
  }

  @Override
  public Callable<Digest> count(Topic topic) throws IOException {
    return count(topic, HEAP_MEGABYTES, run -> {});
  }

  /** The same in another heap, with a further check of the results. */
  Callable<Digest> count(Topic topic, int heapMegabytes, Consumer<RunFolder> check)
      throws IOException {
    Path folder = Files.createTempDirectory("hexskew-run");
    RunFolder run = run(topic, folder, heapMegabytes);
    return () -> {
      AtomicLong checksum = new AtomicLong(Digest.UNKNOWN);
      run.forEachCells(topic.name(), line -> checksum.addAndGet(checksum(line)));
      long events = Results.events(run.windows(topic.name()));
      check.accept(run);
      FileUtils.deleteDirectory(folder.toFile());
      return new Digest(events, checksum.get());
    };
  }

  private static long checksum(CellCounts line) {
    long window = line.start().toEpochMilli();
    return IntStream.range(0, line.events().length)
        .mapToLong(
            i ->
                line.events()[i]
                    * Digest.weight(window, line.partitions()[i], Cells.ofHex(line.cells().get(i))))
        .sum();
  }
}
