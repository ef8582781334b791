package io.hexskew.cli;

import io.hexskew.cli.options.CountOptions;
import io.hexskew.cli.options.FileOptions;
import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.JobSpecs;
import io.hexskew.cli.options.KafkaOptions;
import io.hexskew.cli.options.Option;
import io.hexskew.cli.options.OutputOptions;
import io.hexskew.cli.options.RuleOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.cli.text.BackfillSummary;
import io.hexskew.cli.text.CountingBar;
import io.hexskew.cli.text.ThresholdWarnings;
import io.hexskew.finding.Ranking;
import io.hexskew.flink.sink.Outputs;
import io.hexskew.launch.Backfill;
import io.hexskew.launch.FlinkHost;
import io.hexskew.launch.KafkaOutputs;
import io.hexskew.launch.LaunchChecks;
import io.hexskew.launch.OutFolder;
import io.hexskew.launch.Submission;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.OptionsByTopic;
import io.hexskew.launch.spec.TopicOverride;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.model.Manifest;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import io.hexskew.model.Words;
import io.hexskew.report.Report;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import io.hexskew.run.RunStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "backfill",
    description = "The same job over retained history or files. Leaves a run folder.",
    modelTransformer = Flags.class)
final class BackfillCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws Exception {
    Settings given = Settings.of(spec);
    Settings settings =
        given.has(FileOptions.FILE) ? given.forTopic(FileInput.topic(given)) : given;
    OutFolder out = new OutFolder(settings.get(OutputOptions.OUT));
    checkCombination(settings);
    Manifest resumed = settings.host().isRestoring() ? out.unfinished() : null;
    if (resumed == null) {
      if (FlinkHost.mayBeRecovering() && out.holdsRun()) {
        Submission.rejoin(out.used());
        return 0;
      }
      out.requireUnused();
    }
    // A run that began before there was a lasting test ends without it.
    JobSpecs specs =
        JobSpecs.backfill(
            resumed == null
                ? settings
                : settings.withDefault(RuleOptions.LASTING_SPAN, resumed.rule().lastingSpan()));
    List<Outputs> published = published(settings, specs.outputs());
    Backfill backfill = prepare(settings, specs, out, resumed);
    Manifest manifest = backfill.manifest();
    TopicOverride.warnings(given.overrides(), manifest.topics().stream().map(Scope::topic).toList())
        .forEach(err()::println);
    manifest.topics().stream()
        .filter(scope -> scope.expectedEvents() > 0 && !settings.has(KafkaOptions.TOPIC_PATTERN))
        .forEach(
            scope ->
                ThresholdWarnings.tell(scope, manifest.optionsOf(scope.topic()).rule(), err()));

    long events = manifest.topics().stream().mapToLong(Scope::expectedEvents).sum();
    try (CountingBar bar = new CountingBar(events, Main.isInteractive(), err())) {
      boolean finished = backfill.run(settings.host(), out, published, bar);
      if (resumed == null) {
        new RunStore(out).add(Origins.of(spec));
      }
      if (!finished) {
        err()
            .println(
                "The run is finished once "
                    + out.path()
                    + "/"
                    + RunLayout.DONE
                    + " has a line for each topic.");
        return 0;
      }
      bar.finish();
    }
    FileInput.cleanUp(out);
    summarise(out);
    return 0;
  }

  private static void checkCombination(Settings settings) {
    Instant from = settings.find(CountOptions.FROM);
    Instant to = settings.find(CountOptions.TO);
    Tumbling windows = settings.windows();
    if (from != null
        && to != null
        && windows.ceiling(from.toEpochMilli()) >= windows.start(to.toEpochMilli())) {
      throw new InputException(
          "No whole window lies between --from " + from + " and --to " + to + ".");
    }
    if (!settings.has(FileOptions.FILE)
        && !settings.has(KafkaOptions.TOPIC)
        && !settings.has(KafkaOptions.TOPIC_PATTERN)) {
      throw new InputException("Name what to read: --topic or --file.");
    }
    List<Option<?>> misplaced =
        settings.has(FileOptions.FILE)
            ? List.of(CountOptions.PARTITIONS_AT, KafkaOptions.TOPIC_PATTERN)
            : List.of(
                FileOptions.TIME_FIELD,
                FileOptions.TIME_ZONE,
                FileOptions.DATE_ORDER,
                FileOptions.PARTITIONS,
                FileOptions.PARTITIONER);
    for (Option<?> option : misplaced) {
      if (settings.has(option)) {
        throw new InputException(
            option.flag()
                + " does not apply to "
                + (settings.has(FileOptions.FILE) ? "files." : "a topic, only to --file."));
      }
    }
    if (settings.has(FileOptions.FILE) && settings.get(CountOptions.COUNT) != CountMode.RECORDS) {
      throw new InputException(
          "--count " + Words.name(settings.get(CountOptions.COUNT)) + " does not apply to files.");
    }
  }

  private List<Outputs> published(Settings settings, KafkaOutputs topics) {
    if (topics.isEmpty()) {
      return List.of();
    }
    return LaunchChecks.run(
        settings.kafka(),
        admin -> List.of(topics.open(admin, JobSpecs.topics(settings), false, err()::println)));
  }

  private Backfill prepare(
      Settings settings, JobSpecs specs, OutFolder out, @Nullable Manifest resumed)
      throws IOException {
    if (settings.has(FileOptions.FILE)) {
      OptionsByTopic options = specs.options();
      Scope scope =
          FileInput.stage(settings, out, resumed == null ? null : resumed.topics().get(0), err());
      return Backfill.ofFiles(
          FileInput.staged(out),
          scope,
          new OptionsByTopic(options.defaults(), List.of()),
          settings.routing(),
          resumed);
    }
    KafkaInput input = specs.input();
    if (resumed != null) {
      return Backfill.resuming(input, resumed);
    }
    return LaunchChecks.run(input.access(), admin -> Backfill.ofTopics(admin, input));
  }

  private void summarise(OutFolder out) {
    PrintWriter results = spec.commandLine().getOut();
    Path local = out.local();
    if (local == null) {
      results.println(
          "The run is in " + out.path() + ". Copy it to a local disk for report, plan and diff.");
      return;
    }
    RunFolder run = RunFolder.open(local);
    Ranking ranking = Ranking.of(run);
    BackfillSummary.lines(run, ranking).forEach(results::println);
    results.println(
        FlinkHost.isEmbedded() ? "Report: " + Report.write(run, ranking) : "Run: " + local);
  }

  private PrintWriter err() {
    return spec.commandLine().getErr();
  }
}
