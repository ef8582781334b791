package io.hexskew.cli;

import io.hexskew.model.InputException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "diff", description = "Compares two runs against guardrails.")
final class DiffCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new InputException("diff is not available yet.");
  }
}
