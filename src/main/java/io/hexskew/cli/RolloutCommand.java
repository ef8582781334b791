package io.hexskew.cli;

import io.hexskew.cli.options.CountOptions;
import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.JobSpecs;
import io.hexskew.cli.options.KafkaOptions;
import io.hexskew.cli.options.LagOptions;
import io.hexskew.cli.options.RolloutOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.cli.text.DiffText;
import io.hexskew.diff.Diff;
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
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "rollout",
    description =
        "Puts a routing table live in stages and in order, and exits 3 if it had to roll back.",
    modelTransformer = Flags.class)
final class RolloutCommand implements Callable<Integer> {
  /** Records of moved keys were found on their old partitions. */
  private static final int MISROUTED = 5;

  private static final Duration SHORTEST_ROLL_CALL = Duration.ofSeconds(10);

  @Spec private CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "TABLE",
      description = "The routing.json that plan wrote. Not needed with --revert or --release.")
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
      if (!dryRun && !routing.wasDeleted()) {
        routing.lock();
      }
      RolloutConfig config = config(settings, groups(input.options().of(name).groups(), topic));
      BackfillComparisons comparisons = new BackfillComparisons(backfills, config.guardrail());
      Rollout rollout = new Rollout(routing, topic, comparisons, config, Pacer.SYSTEM, say);
      return settings.get(RolloutOptions.RELEASE)
          ? report(rollout.release(dryRun), dryRun)
          : run(rollout, table, dryRun, say);
    }
  }

  /** However it ends, even by Ctrl-C, it names the holds that it leaves open. */
  private int run(
      Rollout rollout, @Nullable RoutingTable table, boolean dryRun, Consumer<String> say)
      throws InterruptedException {
    Runnable nameHolds = () -> rollout.openHolds().forEach(say);
    Thread onSignal = new Thread(nameHolds, "hexskew-open-holds");
    Runtime.getRuntime().addShutdownHook(onSignal);
    try {
      return report(table == null ? rollout.revert(dryRun) : rollout.apply(table, dryRun), dryRun);
    } finally {
      Runtime.getRuntime().removeShutdownHook(onSignal);
      nameHolds.run();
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

  /** Null for a revert or a release. */
  private @Nullable RoutingTable table(Settings settings) {
    if (settings.get(RolloutOptions.REVERT) && settings.get(RolloutOptions.RELEASE)) {
      throw new InputException("Pass either --revert or --release.");
    }
    if (settings.get(RolloutOptions.REVERT) || settings.get(RolloutOptions.RELEASE)) {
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
      topic.readers().groups().stream()
          .map(LiveTopic.Reader::group)
          .filter(wanted::includes)
          .forEach(groups::add);
    }
    return groups;
  }

  static RolloutConfig config(Settings settings, Set<String> groups) {
    Duration window = settings.get(CountOptions.WINDOW);
    return new RolloutConfig(
        settings.get(RolloutOptions.STAGES),
        DiffCommand.guardrail(settings, window, settings.rule()),
        window,
        settings.get(CountOptions.GRACE),
        settings.find(CountOptions.FROM),
        groups,
        settings.get(LagOptions.LAG_THRESHOLD),
        settings.get(RolloutOptions.ROUTING_TOPIC),
        Objects.requireNonNullElse(
            settings.find(RolloutOptions.ROLL_CALL), ObjectUtils.max(window, SHORTEST_ROLL_CALL)),
        settings.get(RolloutOptions.MAX_HOLD),
        settings.get(RolloutOptions.ALLOW_REORDER)
            ? settings.get(RolloutOptions.SETTLE)
            : Duration.ZERO,
        settings.get(RolloutOptions.PATIENCE),
        settings.get(RolloutOptions.ALLOW_REORDER));
  }

  private static String forecast(Diff.Topic shadow) {
    return shadow.skewed() == null
        ? "The shadow check cannot tell whether the table would end the skew."
        : "With the table, these records would "
            + (shadow.skewed() ? "still" : "not")
            + " be skewed.";
  }

  private int report(Outcome outcome, boolean dryRun) {
    PrintWriter results = spec.commandLine().getOut();
    if (outcome.comparison() != null) {
      DiffText.tables(outcome.comparison()).forEach(results::println);
      if (outcome.kind() == Outcome.Kind.PASSED) {
        results.println(dryRun ? forecast(outcome.comparison()) : outcome.comparison().skew());
      }
    }
    (outcome.kind() == Outcome.Kind.NOT_JUDGED ? spec.commandLine().getErr() : results)
        .println(outcome.summary());
    if (dryRun) {
      results.println("This was a dry run: nothing changed.");
    }
    return switch (outcome.kind()) {
      case MISROUTED -> MISROUTED;
      case PASSED -> ExitCode.OK;
      case CROSSED -> DiffCommand.CROSSED;
      case NOT_JUDGED -> ExitCode.USAGE;
    };
  }
}
