package io.hexskew.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.finding.Ranking;
import io.hexskew.model.CountMode;
import io.hexskew.report.MadeRun;
import io.hexskew.run.RunFolder;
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

    assertThat(lines(run.finish(CountMode.OFFSETS)))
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

    List<String> lines = lines(run.finish(CountMode.OFFSETS));

    assertThat(lines).hasSizeLessThan(70);
    assertThat(lines.get(0)).startsWith("worst-0 is skewed");
    assertThat(lines)
        .filteredOn(line -> line.contains("93% of the records (3.7× its fair share)"))
        .hasSize(25);
    assertThat(lines.subList(lines.size() - 5, lines.size() - 1))
        .containsExactly(
            "The report ranks 5 more topics with a hot partition.",
            "No verdict, too short: brief-0.",
            "No verdict, no records: idle-0, idle-1, idle-10, idle-11, idle-12 and 14 more.",
            "No alert: calm-0, calm-1, calm-10, calm-100, calm-101 and 145 more.");
    assertThat(lines.get(lines.size() - 1))
        .startsWith("200 topics: 30 skewed, 20 with no verdict, 150 with no alert");
  }

  private static void add(MadeRun run, String name, int topics, String verdicts)
      throws IOException {
    for (int i = 0; i < topics; i++) {
      run.topic(name + "-" + i, MadeRun.windows(name + "-" + i, verdicts));
    }
  }

  private static List<String> lines(RunFolder run) {
    return BackfillSummary.lines(run, Ranking.of(run));
  }
}
