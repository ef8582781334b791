package io.hexskew.cli;

import io.hexskew.cli.options.Converter;
import io.hexskew.cli.options.Parsers;
import io.hexskew.cli.text.PlanText;
import io.hexskew.plan.PlanOptions;
import io.hexskew.plan.Planner;
import io.hexskew.plan.Proposal;
import io.hexskew.run.RunFolder;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "plan", description = "Ranks fixes; writes plan.json, routing.json and plan.html.")
final class PlanCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "RUN", description = "The folder that a backfill wrote.")
  private Path run;

  @CommandLine.Option(
      names = "--out",
      paramLabel = "DIR",
      required = true,
      description = "A new or empty folder for the plan.")
  private Path out;

  @CommandLine.Option(
      names = "--topic",
      paramLabel = "NAME",
      description = "The topic to plan for, where the run has several.")
  private @Nullable String topic;

  @CommandLine.Option(
      names = "--allow-spread",
      description =
          "Also try spreading hot cells over several partitions, which loses their order.")
  private boolean allowSpread;

  @CommandLine.Option(
      names = "--capacity",
      paramLabel = "RATE",
      converter = Rate.class,
      description =
          "Events a second that one consumer handles. Finds the partition count that keeps the peak"
              + " under half of it.")
  private @Nullable Double capacity;

  @Override
  public Integer call() {
    RunFolder folder = RunFolder.open(run);
    Proposal.checkEmpty(out);
    Proposal proposal = Planner.plan(folder, topic, new PlanOptions(allowSpread, capacity));
    List<Path> files = proposal.writeTo(out);
    PrintWriter results = spec.commandLine().getOut();
    PlanText.lines(proposal.plan()).forEach(results::println);
    results.println(
        "Wrote " + files.stream().map(Path::toString).collect(Collectors.joining(", ")));
    return 0;
  }

  static final class Rate extends Converter<Double> {
    Rate() {
      super(Parsers.decimal("0.001", "1000000000").andThen(BigDecimal::doubleValue));
    }
  }
}
