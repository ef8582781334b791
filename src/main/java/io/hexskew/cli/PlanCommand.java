package io.hexskew.cli;

import io.hexskew.model.InputException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "plan", description = "Ranks fixes; writes plan.json, routing.json and plan.html.")
final class PlanCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new InputException("plan is not available yet.");
  }
}
