package io.hexskew.cli;

import io.hexskew.cli.options.CountOptions;
import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.JobSpecs;
import io.hexskew.cli.options.KafkaOptions;
import io.hexskew.cli.options.OutputOptions;
import io.hexskew.cli.options.RuleOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.cli.text.CountingBar;
import io.hexskew.cli.text.ScanLine;
import io.hexskew.cli.text.ScanText;
import io.hexskew.finding.Ranking;
import io.hexskew.finding.RankingTable;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.launch.Backfill;
import io.hexskew.launch.FlinkHost;
import io.hexskew.launch.OutFolder;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.TopicOverride;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Scope;
import io.hexskew.report.Report;
import io.hexskew.run.RunFolder;
import io.hexskew.run.RunStore;
import io.hexskew.scan.ClusterSurvey;
import io.hexskew.scan.ScanRange;
import io.hexskew.scan.WithoutHistory;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "scan",
    description =
        "Ranks a cluster's topics by their consumers' lag, and by their skew in the last hour.",
    modelTransformer = Flags.class)
final class ScanCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws Exception {
    if (!FlinkHost.isEmbedded()) {
      throw new InputException(
          "scan prints its result, so it runs from bin/hexskew. On a cluster, use backfill --topic-pattern.");
    }
    Settings settings = withScanDefaults(Settings.of(spec), Instant.now());
    if (settings.has(OutputOptions.OUT)) {
      OutFolder out = new OutFolder(settings.get(OutputOptions.OUT));
      out.requireUnused();
      RunFolder run = RunFolder.open(scan(settings, out));
      Ranking ranking = Ranking.of(run);
      print(ranking, settings);
      (settings.get(OutputOptions.JSON) ? err() : out())
          .println("Report: " + Report.write(run, ranking));
      return 0;
    }
    try (ScratchFolder scratch = new ScratchFolder("hexskew-scan")) {
      Path folder = scan(settings, OutFolder.withoutCells(scratch.path().toString()));
      print(Ranking.of(RunFolder.openWithoutCells(folder)), settings);
    }
    return 0;
  }

  private static Settings withScanDefaults(Settings given, Instant now) {
    Instant to = given.find(CountOptions.TO);
    Instant end = to == null || to.isAfter(now) ? now : to;
    Settings settings = given.withDefault(CountOptions.FROM, end.minus(ScanRange.USUAL));
    Instant from = settings.get(CountOptions.FROM);
    Instant finished = now.minus(settings.get(CountOptions.GRACE));
    ScanRange range = new ScanRange(from, end.isBefore(finished) ? end : finished);
    settings =
        settings
            .withDefault(CountOptions.WINDOW, range.window())
            .withDefault(RuleOptions.LASTING_SPAN, range.lastingSpan());
    if (settings.windows().ceiling(from.toEpochMilli())
        >= settings.windows().start(range.to().toEpochMilli())) {
      throw new InputException(
          "No whole window lies between --from %s and %s, where the range ends. Name an earlier --from."
              .formatted(from, range.to()));
    }
    return settings.has(KafkaOptions.TOPIC)
        ? settings
        : settings.withDefault(KafkaOptions.TOPIC_PATTERN, Pattern.compile(".*"));
  }

  private Path scan(Settings settings, OutFolder out) throws Exception {
    Path folder = out.local();
    if (folder == null) {
      throw new InputException("scan takes a folder on this machine's disk as --out.");
    }
    KafkaInput input = JobSpecs.backfill(settings).input().trimmingRange();
    try (KafkaAdmin admin = KafkaAdmin.connect(input.access());
        ClusterSurvey survey = new ClusterSurvey(admin, input.options(), Clock.systemUTC())) {
      Backfill backfill = Backfill.ofTopics(admin, input);
      List<String> topics = backfill.manifest().topics().stream().map(Scope::topic).toList();
      TopicOverride.warnings(settings.overrides(), topics).forEach(err()::println);
      long events = backfill.manifest().topics().stream().mapToLong(Scope::expectedEvents).sum();
      try (CountingBar bar = new CountingBar(events, true, err())) {
        backfill.run(settings.host(), out, List.of(), Main.isInteractive() ? bar : null);
      }
      RunFolder run = RunFolder.openWithoutCells(folder);
      new RunStore(out).add(WithoutHistory.look(admin, input, run, Clock.systemUTC()));
      new RunStore(out).add(survey.finish(topics));
      new RunStore(out).add(Origins.of(spec));
      return folder;
    }
  }

  private void print(Ranking ranking, Settings settings) {
    RankingTable table = RankingTable.of(ranking, settings.all(KafkaOptions.TOPIC)::contains);
    if (settings.get(OutputOptions.JSON)) {
      ranking.topics().forEach(topic -> out().println(Json.write(ScanLine.of(topic, ranking))));
      table.problems().forEach(err()::println);
    } else {
      ScanText.lines(table).forEach(out()::println);
    }
  }

  private PrintWriter out() {
    return spec.commandLine().getOut();
  }

  private PrintWriter err() {
    return spec.commandLine().getErr();
  }
}
