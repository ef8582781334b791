package io.hexskew.cli;

import io.hexskew.model.InputException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    name = "inspect",
    description = "Samples a topic and says how it is keyed and partitioned.",
    modelTransformer = Flags.class)
final class InspectCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new InputException("inspect is not available yet.");
  }
}
