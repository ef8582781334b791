package io.hexskew.cli;

import io.hexskew.cli.options.Converter;
import io.hexskew.cli.options.Parsers;
import io.hexskew.cli.text.DiffText;
import io.hexskew.model.Json;
import io.hexskew.rollout.Diff;
import io.hexskew.rollout.Guardrail;
import io.hexskew.run.RunFolder;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "diff", description = "Compares two runs, and exits 3 if skew crossed a guardrail.")
final class DiffCommand implements Callable<Integer> {
  private static final int CROSSED = 3;

  @Spec private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "BEFORE", description = "The run from before the change.")
  private Path before;

  @Parameters(index = "1", paramLabel = "AFTER", description = "The run from after it.")
  private Path after;

  @CommandLine.Option(
      names = "--worse-by",
      paramLabel = "SHARE",
      defaultValue = "20%",
      converter = Share.class,
      description = "How far above its baseline the score may rise. Default: 20%%.")
  private double worseBy;

  @CommandLine.Option(
      names = "--for",
      paramLabel = "SPAN",
      converter = Span.class,
      description =
          "How long it must stay higher to cross the guardrail. Default: as many windows as fire an"
              + " alert.")
  private @Nullable Duration lasting;

  @CommandLine.Option(
      names = "--score",
      paramLabel = "NAME",
      defaultValue = "ratio",
      converter = Score.class,
      description = "The score to watch: ratio, cov or gini. Default: ratio.")
  private Guardrail.Measure score;

  @CommandLine.Option(
      names = "--topic",
      paramLabel = "NAME",
      description = "Compare only this topic. Default: every topic of BEFORE.")
  private @Nullable String topic;

  @CommandLine.Option(names = "--json", description = "Print the comparison as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    RunFolder earlier = RunFolder.open(before);
    RunFolder later = RunFolder.open(after);
    Duration span =
        lasting != null
            ? lasting
            : later.manifest().window().multipliedBy(later.manifest().rule().consecutive());
    Diff diff = Diff.of(earlier, later, topic, new Guardrail(score, worseBy, span));
    PrintWriter results = spec.commandLine().getOut();
    if (json) {
      results.print(Json.pretty(diff));
    } else {
      diff.topics().forEach(compared -> DiffText.lines(compared).forEach(results::println));
    }
    return diff.crossed() ? CROSSED : 0;
  }

  static final class Share extends Converter<Double> {
    Share() {
      super(Share::parse);
    }

    /** A bare 20 is refused: read as 2,000% it would let every rollout pass. */
    private static double parse(String text) {
      if (text.matches("\\d{1,6}(\\.\\d{1,9})?%")) {
        return Double.parseDouble(text.replace("%", "")) / 100;
      }
      if (text.matches("0|0?\\.\\d{1,9}")) {
        return Double.parseDouble(text);
      }
      throw new IllegalArgumentException(
          "a percentage such as 20%, or a share under 1 such as 0.2");
    }
  }

  static final class Span extends Converter<Duration> {
    Span() {
      super(Parsers.spanOfAtLeast(Duration.ofMillis(1)));
    }
  }

  static final class Score extends Converter<Guardrail.Measure> {
    Score() {
      super(
          Parsers.oneOf("ratio", "cov", "gini")
              .andThen(name -> Guardrail.Measure.valueOf(name.toUpperCase(Locale.ROOT))));
    }
  }
}
