package io.hexskew.bench;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.CellCounts;
import io.hexskew.run.RunFolder;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.flink.util.FileUtils;

/** hexskew as its users run it: the whole command, from its first look-up to its report. */
record Backfill(List<String> flags) implements Contender {
  static final Backfill KEYED = new Backfill(List.of());
  static final Backfill OFFSETS = new Backfill(List.of("--count", "offsets"));
  static final Backfill FROM_JSON =
      new Backfill(
          Cli.words("--lat-field", "lat", "--lng-field", "lng", "--resolution", Fleet.RESOLUTION));

  @Override
  public Callable<Digest> count(Topic topic) throws IOException {
    Path out = Files.createTempDirectory("hexskew-run");
    RunFolder run =
        Cli.backfill(
            out,
            "--bootstrap-servers",
            topic.servers(),
            "--topic",
            topic.name(),
            "--parallelism",
            PARALLELISM,
            flags);
    return () -> {
      AtomicLong checksum = new AtomicLong(Digest.UNKNOWN);
      run.forEachCells(topic.name(), line -> checksum.addAndGet(checksum(line)));
      long events = Results.events(run.windows(topic.name()));
      FileUtils.deleteDirectory(out.toFile());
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
