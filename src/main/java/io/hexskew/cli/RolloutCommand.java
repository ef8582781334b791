package io.hexskew.cli;

import io.hexskew.cli.options.CountOptions;
import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.JobSpecs;
import io.hexskew.cli.options.KafkaOptions;
import io.hexskew.cli.options.LagOptions;
import io.hexskew.cli.options.RolloutOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.cli.text.DiffText;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.launch.FlinkHost;
import io.hexskew.launch.spec.GroupSubscription;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.rollout.BackfillComparisons;
import io.hexskew.rollout.KafkaLiveTopic;
import io.hexskew.rollout.LiveTopic;
import io.hexskew.rollout.Outcome;
import io.hexskew.rollout.Pacer;
import io.hexskew.rollout.Rollout;
import io.hexskew.rollout.RolloutConfig;
import io.hexskew.rollout.RoutingTopic;
import io.hexskew.routing.internal.RoutingTable;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "rollout",
    description = "Puts a routing table live in stages, and exits 3 if it had to roll back.",
    modelTransformer = Flags.class)
final class RolloutCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "TABLE",
      description = "The routing.json that plan wrote. Not needed with --revert.")
  private @Nullable Path file;

  @Override
  public Integer call() throws Exception {
    Settings job = Settings.of(spec);
    String name = topic(job);
    Settings settings = job.forTopic(name);
    RoutingTable table = table(settings);
    boolean dryRun = settings.get(RolloutOptions.DRY_RUN);
    KafkaInput input = JobSpecs.backfill(job).input();
    Consumer<String> say = spec.commandLine().getErr()::println;
    Duration lagThreshold = settings.get(LagOptions.LAG_THRESHOLD);
    try (KafkaAdmin admin = KafkaAdmin.connect(input.access());
        KafkaLiveTopic topic = new KafkaLiveTopic(admin, name, lagThreshold, say);
        RoutingTopic routing =
            new RoutingTopic(admin, settings.get(RolloutOptions.ROUTING_TOPIC), name);
        ScratchBackfills backfills = new ScratchBackfills(admin, input, name, job.host())) {
      KafkaAdmin.requireLeaders(admin.describe(name));
      if (!dryRun) {
        routing.lock();
      }
      RolloutConfig config = config(settings, groups(input.options().of(name).groups(), topic));
      BackfillComparisons comparisons = new BackfillComparisons(backfills, config.guardrail());
      Rollout rollout = new Rollout(routing, topic, comparisons, config, Pacer.SYSTEM, say);
      return report(table == null ? rollout.revert(dryRun) : rollout.apply(table, dryRun));
    }
  }

  private static String topic(Settings job) {
    if (!FlinkHost.isEmbedded()) {
      throw new InputException("A rollout is no job for a cluster. Run it with bin/hexskew.");
    }
    List<String> topics = job.required(KafkaOptions.TOPIC);
    if (topics.size() > 1) {
      throw new InputException("A table is for one topic. Name it with one --topic.");
    }
    if (topics.contains(job.get(RolloutOptions.ROUTING_TOPIC))) {
      throw new InputException("--topic and --routing-topic are the same.");
    }
    return topics.get(0);
  }

  /** Null for a revert. */
  private @Nullable RoutingTable table(Settings settings) {
    if (settings.get(RolloutOptions.REVERT)) {
      return null;
    }
    if (file == null) {
      throw new InputException("Name the routing.json to roll out, or pass --revert.");
    }
    if (settings.get(CountOptions.COUNT) == CountMode.OFFSETS) {
      throw new InputException("The shadow check needs keys, and --count offsets reads none.");
    }
    return RoutingTable.load(file);
  }

  private static Set<String> groups(GroupSubscription wanted, LiveTopic topic) {
    Set<String> groups = new TreeSet<>(wanted.named());
    if (!wanted.patterns().isEmpty()) {
      topic.readers().stream()
          .map(LiveTopic.Reader::group)
          .filter(wanted::includes)
          .forEach(groups::add);
    }
    return groups;
  }

  private static RolloutConfig config(Settings settings, Set<String> groups) {
    Duration window = settings.get(CountOptions.WINDOW);
    return new RolloutConfig(
        settings.get(RolloutOptions.STAGES),
        DiffCommand.guardrail(settings, window, settings.rule()),
        window,
        settings.get(CountOptions.GRACE),
        settings.find(CountOptions.FROM),
        groups,
        settings.get(LagOptions.LAG_THRESHOLD),
        settings.get(RolloutOptions.SETTLE),
        settings.get(RolloutOptions.PATIENCE),
        settings.get(RolloutOptions.ALLOW_REORDER));
  }

  private int report(Outcome outcome) {
    PrintWriter results = spec.commandLine().getOut();
    if (outcome.comparison() != null) {
      DiffText.tables(outcome.comparison()).forEach(results::println);
      if (outcome.kind() == Outcome.Kind.PASSED) {
        results.println(outcome.comparison().skew());
      }
    }
    (outcome.kind() == Outcome.Kind.NOT_JUDGED ? spec.commandLine().getErr() : results)
        .println(outcome.summary());
    return switch (outcome.kind()) {
      case PASSED -> ExitCode.OK;
      case CROSSED -> DiffCommand.CROSSED;
      case NOT_JUDGED -> ExitCode.USAGE;
    };
  }
}
