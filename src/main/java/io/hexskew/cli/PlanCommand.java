package io.hexskew.cli;

import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.PlanningOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.cli.text.PlanText;
import io.hexskew.model.Plan;
import io.hexskew.plan.PlanOptions;
import io.hexskew.plan.Planner;
import io.hexskew.plan.Proposal;
import io.hexskew.plan.page.PlanFolder;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.run.RunFolder;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "plan",
    description = "Ranks fixes; writes plan.html, plan.json and routing tables.",
    modelTransformer = Flags.class)
final class PlanCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "RUN", description = "The folder that a backfill or a scan wrote.")
  private Path run;

  @Override
  public Integer call() {
    Settings settings = Settings.of(spec);
    Path out = settings.get(PlanningOptions.OUT);
    RunFolder folder = RunFolder.open(run);
    PlanFolder.checkEmpty(out);
    Path inForce = settings.find(PlanningOptions.ROUTING);
    Proposal proposal =
        Planner.plan(
            folder,
            settings.find(PlanningOptions.TOPIC),
            new PlanOptions(
                settings.get(PlanningOptions.ALLOW_SPREAD),
                settings.find(PlanningOptions.CAPACITY),
                settings.find(PlanningOptions.CONSUMERS),
                inForce == null ? null : RoutingTable.load(inForce),
                out));
    Path page = PlanFolder.write(proposal, out);
    PrintWriter results = spec.commandLine().getOut();
    PlanText.lines(proposal.plan()).forEach(results::println);
    results.println(
        "Wrote "
            + page
            + (proposal.recommendedTable() == null ? "" : " and " + out.resolve(Plan.ROUTING)));
    return 0;
  }
}
