package io.hexskew.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.CountMode;
import io.hexskew.model.Window;
import io.hexskew.run.RunLayout;
import io.hexskew.testing.Cli;
import io.hexskew.testing.Launched;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class LongHistoryIT {
  @TempDir private Path folder;

  @Test
  void aReportNeedsLessHeapThanItsWindowsWouldFill() throws IOException {
    // These counts alone take 96 MB.
    long[] counts = new Random(1).longs(1_000, 50, 150).toArray();
    List<Window> windows =
        IntStream.range(0, 12_000).mapToObj(i -> MadeRun.window("rides", i, counts)).toList();
    new MadeRun(folder).topic("rides", windows).finish(CountMode.OFFSETS);

    try (Launched report = new Launched(48, Launched.release(), folder, "report", folder)) {
      Cli.Result result = report.ended();
      assertThat(result.status()).as(result.err()).isZero();
    }
    assertThat(folder.resolve(RunLayout.REPORT)).content().contains("12,000 judged windows");
  }
}
