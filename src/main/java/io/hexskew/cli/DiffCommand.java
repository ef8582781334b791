package io.hexskew.cli;

import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.OutputOptions;
import io.hexskew.cli.options.RolloutOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.cli.text.DiffText;
import io.hexskew.diff.Diff;
import io.hexskew.diff.Guardrail;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Rule;
import io.hexskew.model.TopicOptions;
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
  static final int CROSSED = 3;

  /** Apart from {@link #CROSSED}, on which scripts roll back. */
  private static final int STILL_SKEWED = 4;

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
    Diff diff =
        Diff.of(
            earlier,
            later,
            settings.find(RolloutOptions.TOPIC),
            topic -> {
              TopicOptions options = later.manifest().optionsOf(topic);
              return guardrail(settings, options.window(), options.rule());
            });
    PrintWriter results = spec.commandLine().getOut();
    if (settings.get(OutputOptions.JSON)) {
      results.print(Json.pretty(diff));
    } else {
      diff.topics().forEach(compared -> DiffText.lines(compared).forEach(results::println));
    }
    boolean gated = settings.get(RolloutOptions.FAIL_IF_SKEWED);
    if (diff.crossed()) {
      return CROSSED;
    }
    if (gated && diff.topics().stream().anyMatch(t -> Boolean.TRUE.equals(t.skewed()))) {
      return STILL_SKEWED;
    }
    if (gated && diff.topics().stream().anyMatch(t -> t.skewed() == null)) {
      throw new InputException("The run in " + after + " cannot tell whether the skew is gone.");
    }
    return 0;
  }

  static Guardrail guardrail(Settings settings, Duration window, Rule rule) {
    return new Guardrail(
        settings.get(RolloutOptions.SCORE),
        settings.get(RolloutOptions.WORSE_BY),
        settings.has(RolloutOptions.FOR)
            ? settings.get(RolloutOptions.FOR)
            : window.multipliedBy(rule.consecutive()));
  }
}
