package io.hexskew.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.CountMode;
import io.hexskew.report.MadeRun;
import io.hexskew.run.RunLayout;
import io.hexskew.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
  @TempDir Path folder;

  @Test
  void writesThePageOverAnEarlierOneAndPrintsItsPath() throws IOException {
    new MadeRun(folder).topic("rides", MadeRun.windows("rides", "BBB")).finish(CountMode.OFFSETS);
    Path page = Files.writeString(folder.resolve(RunLayout.REPORT), "stale");

    assertThat(Cli.run("report", folder).ok().out().strip()).isEqualTo(page.toString());
    assertThat(Files.readString(page))
        .startsWith("<!doctype html>")
        .contains("rides is skewed", "The MIT License", "Leon Sorokin");
  }

  @Test
  void refusesAFolderThatHoldsNoRun() {
    assertThat(Cli.run("report", folder).refused()).contains("is not a run folder");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void saysSoWhereThePageCannotBeWritten() throws IOException {
    new MadeRun(folder).topic("rides", List.of()).finish(CountMode.OFFSETS);
    Files.createDirectory(folder.resolve(RunLayout.REPORT));

    Cli.Result result = Cli.run("report", folder);
    assertThat(result.status()).isOne();
    assertThat(result.err()).contains("Cannot write", RunLayout.REPORT).doesNotContain("\tat ");
  }
}
