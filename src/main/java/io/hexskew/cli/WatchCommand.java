package io.hexskew.cli;

import io.hexskew.cli.options.CountOptions;
import io.hexskew.cli.options.Flags;
import io.hexskew.cli.options.HostOptions;
import io.hexskew.cli.options.JobSpecs;
import io.hexskew.cli.options.OutputOptions;
import io.hexskew.cli.options.Settings;
import io.hexskew.flink.SkewJob;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.launch.FlinkHost;
import io.hexskew.launch.Restore;
import io.hexskew.launch.StateFolder;
import io.hexskew.launch.Submission;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.InputException;
import io.hexskew.preflight.TopicStart;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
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
    JobSpecs specs = JobSpecs.live(settings, Instant.now());
    KafkaInput input = specs.input();
    Configuration defaults = defaults(settings);
    if (!FlinkHost.isEmbedded()) {
      watch(settings, specs, input, defaults);
      return 0;
    }
    int port = settings.get(HostOptions.METRICS_PORT);
    try (StateFolder state = lockState(settings, input)) {
      defaults.addAll(reporter(port));
      defaults.addAll(state.prepare());
      boolean afresh = !settings.host().isRestoring(defaults);
      err()
          .println(
              "State is in "
                  + state.path()
                  + (afresh ? ", and starts afresh" : "")
                  + "; gauges are on port "
                  + port
                  + ".");
      watch(settings, specs, input, defaults);
    }
    return 0;
  }

  private void watch(Settings settings, JobSpecs specs, KafkaInput input, Configuration defaults)
      throws Exception {
    FlinkHost host = new Restore(settings.host(), defaults, err()::println).ofWatch(input);
    StreamExecutionEnvironment env = host.environment(defaults);
    try (KafkaAdmin admin = KafkaAdmin.connect(input.access())) {
      WatchIntroduction introduction = new WatchIntroduction(admin, input, err());
      Collection<TopicStart> checked = List.of();
      if (host.isRestoring(defaults)) {
        introduction.ofRestore();
      } else {
        checked = introduction.ofFirstStart(Instant.now(), !FlinkHost.mayBeRecovering());
      }
      SkewJob.overKafka(
          env, input, checked, List.of(specs.outputs().open(admin, input.topics(), true)));
    }
    Submission job = Submission.of(env, Submission.name("watch", input.topics().terms()));
    err().println("Alerts go to topic " + settings.get(OutputOptions.ALERT_TOPIC) + ".");
    if (Submission.isAttended()) {
      job.awaitEnd(null);
    }
  }

  private StateFolder lockState(Settings settings, KafkaInput input) {
    try (KafkaAdmin admin = KafkaAdmin.connect(input.access())) {
      return StateFolder.lock(
          settings.find(HostOptions.STATE_DIR), admin.clusterId(), input.topics(), err()::println);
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
