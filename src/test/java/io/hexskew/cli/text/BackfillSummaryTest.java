package io.hexskew.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.CountMode;
import io.hexskew.report.MadeRun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackfillSummaryTest {
  @TempDir Path folder;

  @Test
  void aFewTopicsAreEachShownInFull() throws IOException {
    MadeRun run = new MadeRun(folder);
    add(run, "calm", 2, "CCCC");

    assertThat(BackfillSummary.lines(run.finish(CountMode.OFFSETS)))
        .filteredOn(line -> line.contains("Partitions"))
        .hasSize(2);
  }

  @Test
  void manyTopicsAreFoldedWithTheWorstFirst() throws IOException {
    MadeRun run = new MadeRun(folder);
    add(run, "calm", 150, "CCCC");
    add(run, "mild", 29, "BBBCCC");
    add(run, "worst", 1, "BBBB");
    add(run, "idle", 19, "");
    add(run, "brief", 1, "CC");

    List<String> lines = BackfillSummary.lines(run.finish(CountMode.OFFSETS));

    assertThat(lines).hasSizeLessThan(70);
    assertThat(lines.get(0)).startsWith("worst-0 is skewed");
    assertThat(lines).filteredOn(line -> line.contains(" skewed: ")).hasSize(25);
    assertThat(lines)
        .endsWith(
            "The report has 5 more skewed topics.",
            "No verdict on brief-0: it is too short. Its records lie within 2 windows of 5m, and an alert takes 3 in a row.",
            "No verdict on 19 topics (no records): idle-0, idle-1, idle-2, idle-3, idle-4 and 14 more.",
            "No lasting skew in 150 topics: calm-0, calm-1, calm-2, calm-3, calm-4 and 145 more.",
            "Of 200 topics: 30 skewed, 20 without a verdict, 150 with no lasting skew.");
  }

  private static void add(MadeRun run, String name, int topics, String verdicts)
      throws IOException {
    for (int i = 0; i < topics; i++) {
      run.topic(name + "-" + i, MadeRun.windows(name + "-" + i, verdicts));
    }
  }
}
