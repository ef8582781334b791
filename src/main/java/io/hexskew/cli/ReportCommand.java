package io.hexskew.cli;

import io.hexskew.model.InputException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "report", description = "Writes RUN/report.html.")
final class ReportCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new InputException("report is not available yet.");
  }
}
