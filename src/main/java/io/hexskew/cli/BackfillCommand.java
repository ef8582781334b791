package io.hexskew.cli;

import io.hexskew.cli.options.CountOptions;
import io.hexskew.cli.options.FileOptions;
import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.KafkaOptions;
import io.hexskew.cli.options.Option;
import io.hexskew.cli.options.OutputOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.cli.text.RunSummary;
import io.hexskew.cli.text.ThresholdWarnings;
import io.hexskew.flink.Feed;
import io.hexskew.flink.SkewJob;
import io.hexskew.flink.sink.Outputs;
import io.hexskew.flink.sink.RunOutputs;
import io.hexskew.launch.FlinkHost;
import io.hexskew.launch.OutFolder;
import io.hexskew.launch.Submission;
import io.hexskew.model.CountMode;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Manifest;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import io.hexskew.preflight.RangeRequest;
import io.hexskew.preflight.TopicPreflight;
import io.hexskew.report.Report;
import io.hexskew.routing.RoutingTable;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunLayout;
import io.hexskew.skew.ScoringConfig;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "backfill",
    description = "The same job over retained history or files. Leaves a run folder.",
    modelTransformer = Flags.class)
final class BackfillCommand implements Callable<Integer> {
  private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(30);
  private static final int RESTARTS = 3;

  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws Exception {
    Settings settings = Settings.of(spec);
    OutFolder out = new OutFolder(settings.get(OutputOptions.OUT));
    checkCombination(settings);
    Manifest resumed = settings.host().isRestoring() ? out.unfinished() : null;
    if (resumed == null) {
      out.requireUnused();
    }
    List<Outputs> outputs = outputs(settings, out);
    RoutingTable routing = settings.routing();
    List<Feed> feeds =
        settings.has(FileOptions.FILE)
            ? List.of(
                FileFeed.stage(
                    settings, out, resumed == null ? null : resumed.topics().get(0), err()))
            : topicFeeds(settings, routing, resumed);
    Manifest manifest =
        new Manifest(
            Json.SCHEMA,
            settings.get(CountOptions.WINDOW),
            settings.get(CountOptions.GRACE),
            settings.rule(),
            settings.get(CountOptions.COUNT),
            routing == null ? null : routing.version(),
            feeds.stream().map(Feed::scope).toList());
    if (resumed == null) {
      out.begin(manifest);
    } else if (!Json.write(resumed).equals(Json.write(manifest))) {
      throw new InputException(
          "A restored backfill must keep the topics and options in its "
              + RunLayout.MANIFEST
              + "; only the parallelism may change.");
    }
    manifest.topics().forEach(scope -> ThresholdWarnings.tell(scope, manifest.rule(), err()));

    if (manifest.topics().stream().allMatch(scope -> scope.expectedEvents() == 0)) {
      out.endEmpty(manifest);
    } else if (!run(settings, out, feeds, outputs)) {
      err()
          .println(
              "The run is finished once "
                  + out.path()
                  + "/"
                  + RunLayout.DONE
                  + " has a line for each topic.");
      return 0;
    }
    if (!out.isFinished(manifest)) {
      throw new FailureException(
          "The backfill was stopped before its end. Restore it from its savepoint, with the same --out, to finish the run.");
    }
    out.removeCheckpoints();
    FileFeed.cleanUp(out);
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
    if (!settings.has(FileOptions.FILE) && !settings.has(KafkaOptions.TOPIC)) {
      throw new InputException("Name what to read: --topic or --file.");
    }
    List<Option<?>> misplaced =
        settings.has(FileOptions.FILE)
            ? List.of(CountOptions.PARTITIONS_AT)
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
    if (settings.has(FileOptions.FILE) && settings.get(CountOptions.COUNT) == CountMode.OFFSETS) {
      throw new InputException("--count offsets does not apply to files.");
    }
  }

  private static List<Outputs> outputs(Settings settings, OutFolder out) {
    Outputs folder = new RunOutputs(out.path());
    if (!settings.has(OutputOptions.ALERT_TOPIC) && !settings.has(OutputOptions.WINDOW_TOPIC)) {
      return List.of(folder);
    }
    try (KafkaSide kafka = new KafkaSide(settings)) {
      return List.of(folder, kafka.outputs(settings.has(OutputOptions.ALERT_TOPIC)));
    }
  }

  private static List<Feed> topicFeeds(
      Settings settings, @Nullable RoutingTable routing, @Nullable Manifest resumed) {
    try (KafkaSide kafka = new KafkaSide(settings)) {
      RangeRequest request = kafka.request(null, resumed != null);
      List<Feed> feeds = new ArrayList<>();
      for (String topic : settings.all(KafkaOptions.TOPIC)) {
        TopicPreflight.Result survey = kafka.survey(topic, request);
        Scope scope = routing == null ? survey.scope() : survey.scope().on(routing.partitions());
        if (resumed != null) {
          scope =
              resumed.topics().stream()
                  .filter(saved -> saved.topic().equals(topic))
                  .findFirst()
                  .orElse(scope);
        }
        feeds.add(kafka.feed(scope, survey.start(), request, routing));
      }
      return feeds;
    }
  }

  /** Returns whether the job has finished, which it has not where nobody waits for it. */
  private boolean run(Settings settings, OutFolder out, List<Feed> feeds, List<Outputs> outputs)
      throws Exception {
    Configuration defaults =
        new Configuration()
            .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, CHECKPOINT_INTERVAL)
            .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, out.checkpoints().toString())
            .set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, RESTARTS);
    StreamExecutionEnvironment env = settings.host().environment(defaults);
    ScoringConfig judging =
        new ScoringConfig(
            settings.windows(),
            settings.get(CountOptions.GRACE),
            settings.rule(),
            settings.get(OutputOptions.TOP_CELLS),
            settings.get(CountOptions.COUNT),
            null,
            true);
    SkewJob.build(env, feeds, judging, outputs);
    Submission job =
        Submission.of(
            env,
            "hexskew backfill "
                + feeds.stream()
                    .map(feed -> feed.scope().topic())
                    .collect(Collectors.joining(" ")));
    if (!Submission.isAttended()) {
      return false;
    }
    try (ProgressBar bar =
        progressBar(feeds.stream().mapToLong(feed -> feed.scope().expectedEvents()).sum())) {
      job.awaitEnd(bar::stepTo);
      bar.stepTo(bar.getMax());
    }
    err().print(Main.isInteractive() ? "\n" : "");
    return true;
  }

  /** On a terminal the bar redraws in place; in a log it is a line now and then. */
  private ProgressBar progressBar(long events) {
    boolean redraw = Main.isInteractive();
    AtomicReference<String> shown = new AtomicReference<>("");
    Consumer<String> show =
        line -> {
          if (!line.equals(shown.getAndSet(line))) {
            err().append(redraw ? "\r" + line : line + "\n").flush();
          }
        };
    return new ProgressBarBuilder()
        .setTaskName("Counting")
        .setInitialMax(events)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(redraw ? 250 : 10_000)
        .setConsumer(new DelegatingProgressBarConsumer(show, 79))
        .build();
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
    run.manifest()
        .topics()
        .forEach(scope -> RunSummary.lines(run, scope.topic()).forEach(results::println));
    results.println(FlinkHost.isEmbedded() ? "Report: " + Report.write(run) : "Run: " + local);
  }

  private PrintWriter err() {
    return spec.commandLine().getErr();
  }
}
