package io.hexskew.cli;

import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.KafkaOptions;
import io.hexskew.cli.options.LagOptions;
import io.hexskew.cli.options.OutputOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.cli.text.WhyText;
import io.hexskew.kafka.KafkaAccess;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.kafka.lag.GroupObserver;
import io.hexskew.key.Shown;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.launch.spec.TopicOverride;
import io.hexskew.model.FailureException;
import io.hexskew.model.Json;
import io.hexskew.model.Words;
import io.hexskew.why.Backlogs;
import io.hexskew.why.GroupAnswer;
import java.io.PrintWriter;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "why",
    description = "Says why consumer groups are behind, and what to do next.",
    modelTransformer = Flags.class)
final class WhyCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Override
  public Integer call() {
    Settings settings = Settings.of(spec);
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    KafkaAccess access = settings.kafka();
    List<Settings> everyTopic =
        Stream.concat(
                Stream.of(settings), settings.overrides().stream().map(TopicOverride::options))
            .toList();
    // A mistake in these is refused now, and not after the wait.
    List<DecodingConfig> unused = everyTopic.stream().map(Settings::decoding).toList();
    try (KafkaAdmin admin = KafkaAdmin.connect(access)) {
      admin.clusterId();
      GroupObserver observer =
          new GroupObserver(
              admin,
              everyTopic.stream().map(Settings::groups).toList(),
              topic -> settings.forTopic(topic).groups(),
              Clock.systemUTC());
      GroupObserver.Look look =
          observer.lookUntil(
              new Countdown(settings.get(LagOptions.FOR), Main.isInteractive(), err));
      if (look.groups().isEmpty() && !look.problems().isEmpty()) {
        throw new FailureException(look.problems().get(0));
      }
      look.problems().forEach(problem -> err.println(Shown.text(problem)));
      try (Backlogs backlogs =
          new Backlogs(
              access,
              settings.find(KafkaOptions.KAFKA_CONFIG),
              settings::decodingOf,
              observer::arrivals)) {
        List<GroupAnswer> answers = backlogs.explain(look.groups());
        if (settings.get(OutputOptions.JSON)) {
          answers.forEach(answer -> out.print(Json.write(answer.whole()) + "\n"));
        } else {
          out.print(WhyText.of(answers));
        }
      }
    }
    return 0;
  }

  /** Shows the time that is left: in place on a terminal, and in a log a line now and then. */
  private static final class Countdown implements BooleanSupplier {
    private static final int LOGGED_EVERY = 10;

    private final long end;
    private final boolean redraw;
    private final PrintWriter err;
    private long shown = Long.MAX_VALUE;

    Countdown(Duration span, boolean redraw, PrintWriter err) {
      end = System.nanoTime() + span.toNanos();
      this.redraw = redraw;
      this.err = err;
    }

    @Override
    public boolean getAsBoolean() {
      long left = Duration.ofNanos(end - System.nanoTime()).plusMillis(999).toSeconds();
      if (left <= 0) {
        err.append(redraw ? "\r\033[K" : "").flush();
        return true;
      }
      if (shown - left >= (redraw ? 1 : LOGGED_EVERY)) {
        shown = left;
        String line =
            "Watching the groups' commits: " + Words.span(Duration.ofSeconds(left)) + " left";
        err.append(redraw ? "\r\033[K" + line : line + "\n").flush();
      }
      return false;
    }
  }
}
