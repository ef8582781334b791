package io.hexskew.cli;

import io.hexskew.cli.options.CountOptions;
import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.HostOptions;
import io.hexskew.cli.options.KafkaOptions;
import io.hexskew.cli.options.OutputOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.cli.text.ThresholdWarnings;
import io.hexskew.flink.Feed;
import io.hexskew.flink.SkewJob;
import io.hexskew.kafka.lag.LagSpec;
import io.hexskew.lag.LagRule;
import io.hexskew.launch.FlinkHost;
import io.hexskew.launch.StateFolder;
import io.hexskew.launch.Submission;
import io.hexskew.model.InputException;
import io.hexskew.model.Rule;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.preflight.RangeRequest;
import io.hexskew.preflight.TopicPreflight;
import io.hexskew.skew.ScoringConfig;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "watch",
    description = "The live job: alerts to a topic, gauges to Prometheus.",
    modelTransformer = Flags.class)
public final class WatchCommand implements Callable<Integer> {
  private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(10);

  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws Exception {
    Settings settings = Settings.of(spec);
    List<String> topics = settings.required(KafkaOptions.TOPIC);
    LagRule lag = LagSetup.rule(settings);
    Configuration defaults = defaults(settings);
    if (!FlinkHost.isEmbedded()) {
      watch(settings, lag, defaults, settings.host().isRestoring());
      return 0;
    }
    try (StateFolder state = lockState(settings, topics)) {
      defaults.addAll(state.prepare());
      defaults.addAll(reporter(settings.get(HostOptions.METRICS_PORT)));
      err()
          .println(
              "State is in "
                  + state.path()
                  + "; gauges are on port "
                  + settings.get(HostOptions.METRICS_PORT)
                  + ".");
      watch(
          settings,
          lag,
          defaults,
          defaults.contains(StateRecoveryOptions.SAVEPOINT_PATH) || settings.host().isRestoring());
    }
    return 0;
  }

  private void watch(
      Settings settings, @Nullable LagRule lag, Configuration defaults, boolean resuming)
      throws Exception {
    List<String> topics = settings.required(KafkaOptions.TOPIC);
    Rule rule = settings.rule();
    StreamExecutionEnvironment env = settings.host().environment(defaults);
    try (KafkaSide kafka = new KafkaSide(settings)) {
      RangeRequest request = kafka.request(rule.consecutive(), resuming);
      List<Feed> feeds = new ArrayList<>();
      for (String topic : topics) {
        TopicPreflight.Result survey = kafka.survey(topic, request);
        Feed feed = kafka.feed(survey.scope(), survey.start(), request, null);
        introduce(survey.scope(), rule, resuming);
        if (lag != null) {
          LagSpec sampled = new LagSpec(kafka.access(), topic, lag);
          LagSetup.introduce(sampled, survey.scope().partitions(), err());
          feed = feed.withLag(sampled);
        }
        feeds.add(feed);
      }
      if (resuming) {
        err()
            .println(
                "Resuming from saved state"
                    + (settings.has(CountOptions.FROM) ? ", which wins over --from." : "."));
      }
      ScoringConfig judging =
          new ScoringConfig(
              request.windows(),
              request.grace(),
              rule,
              settings.get(OutputOptions.TOP_CELLS),
              request.count(),
              Instant.ofEpochMilli(request.finished()),
              settings.has(OutputOptions.ALERT_TOPIC));
      SkewJob.build(env, feeds, judging, List.of(kafka.outputs(true)));
    }
    Submission job = Submission.of(env, "hexskew watch " + String.join(" ", topics));
    err().println("Alerts go to topic " + settings.get(OutputOptions.ALERT_TOPIC) + ".");
    if (Submission.isAttended()) {
      job.awaitEnd(null);
    }
  }

  private void introduce(Scope scope, Rule rule, boolean resuming) {
    err()
        .println(
            "Watching "
                + scope.topic()
                + " ("
                + Words.count(scope.partitions(), "partition")
                + ")"
                + (resuming ? "." : " from " + scope.from() + "."));
    scope.notes().forEach(note -> err().println(scope.topic() + ": " + note));
    ThresholdWarnings.tell(scope, rule, err());
  }

  private static StateFolder lockState(Settings settings, List<String> topics) {
    try (KafkaSide kafka = new KafkaSide(settings)) {
      return StateFolder.lock(settings.find(HostOptions.STATE_DIR), kafka.clusterId(), topics);
    }
  }

  private static Configuration defaults(Settings settings) {
    return new Configuration()
        .set(
            CheckpointingOptions.CHECKPOINTING_INTERVAL,
            Collections.min(List.of(CHECKPOINT_INTERVAL, settings.get(CountOptions.WINDOW))))
        .set(
            CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
            ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
  }

  /** Flink only logs a port that is taken, and would run on with no gauges. */
  private static Configuration reporter(int port) {
    try (ServerSocket trial = new ServerSocket(port)) {
      return Configuration.fromMap(
          Map.of(
              "metrics.reporter.prom.factory.class",
                  "org.apache.flink.metrics.prometheus.PrometheusReporterFactory",
              "metrics.reporter.prom.port", String.valueOf(trial.getLocalPort()),
              "metrics.reporter.prom.filterLabelValueCharacters", "false"));
    } catch (IOException e) {
      throw new InputException(
          "Cannot serve gauges on port "
              + port
              + ": "
              + e.getMessage()
              + ". Choose another with --metrics-port.");
    }
  }

  private PrintWriter err() {
    return spec.commandLine().getErr();
  }
}
