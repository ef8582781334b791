package io.hexskew.cli;

import io.hexskew.report.Report;
import io.hexskew.run.RunFolder;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "report",
    description = "Writes RUN/report.html, a page that works offline, and prints its path.")
final class ReportCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "RUN", description = "A folder that backfill --out has left.")
  private Path run;

  @Override
  public Integer call() {
    spec.commandLine().getOut().println(Report.write(RunFolder.open(run)));
    return 0;
  }
}
