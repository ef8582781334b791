package io.hexskew.cli;

import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.OutputOptions;
import io.hexskew.cli.options.RolloutOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.cli.text.DiffText;
import io.hexskew.model.Json;
import io.hexskew.rollout.Diff;
import io.hexskew.rollout.Guardrail;
import io.hexskew.run.RunFolder;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "diff",
    description = "Compares two runs, and exits 3 if skew crossed a guardrail.",
    modelTransformer = Flags.class)
final class DiffCommand implements Callable<Integer> {
  private static final int CROSSED = 3;

  @Spec private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "BEFORE", description = "The run from before the change.")
  private Path before;

  @Parameters(index = "1", paramLabel = "AFTER", description = "The run from after it.")
  private Path after;

  @Override
  public Integer call() {
    Settings settings = Settings.of(spec);
    RunFolder earlier = RunFolder.open(before);
    RunFolder later = RunFolder.open(after);
    Duration span =
        settings.has(RolloutOptions.FOR)
            ? settings.get(RolloutOptions.FOR)
            : later.manifest().window().multipliedBy(later.manifest().rule().consecutive());
    Guardrail guardrail =
        new Guardrail(
            settings.get(RolloutOptions.SCORE), settings.get(RolloutOptions.WORSE_BY), span);
    Diff diff = Diff.of(earlier, later, settings.find(RolloutOptions.TOPIC), guardrail);
    PrintWriter results = spec.commandLine().getOut();
    if (settings.get(OutputOptions.JSON)) {
      results.print(Json.pretty(diff));
    } else {
      diff.topics().forEach(compared -> DiffText.lines(compared).forEach(results::println));
    }
    return diff.crossed() ? CROSSED : 0;
  }
}
