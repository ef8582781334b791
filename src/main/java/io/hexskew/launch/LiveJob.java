package io.hexskew.launch;

import io.hexskew.flink.SkewJob;
import io.hexskew.flink.sink.AlertOutbox;
import io.hexskew.flink.sink.Outputs;
import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.preflight.Preflight;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The job of {@code watch}, from typed settings to its submission. */
public record LiveJob(KafkaInput input, KafkaOutputs outputs, Listener listener) {
  private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(10);
  private static final Duration LONGEST_HOLD = Duration.ofMinutes(1);
  private static final Logger LOG = LoggerFactory.getLogger(LiveJob.class);

  /** Follows the launch. */
  public interface Listener {
    void say(String sentence);

    /** The named topics have been checked. The job itself tries again those that failed. */
    default void firstStart(KafkaAdmin admin, Preflight checked) {}

    /** Saved state decides where its topics go on, and the job checks any others. */
    default void restore(KafkaAdmin admin) {}
  }

  private record Checked(Preflight topics, Outputs outputs) {}

  /** Submits it to the cluster that this process belongs to. */
  public void runOnCluster(FlinkHost host) throws Exception {
    run(host, defaults());
  }

  /** Runs it in this process until the thread is interrupted. */
  public void runEmbedded(FlinkHost host, @Nullable Path stateDir, int metricsPort)
      throws Exception {
    String cluster;
    try (KafkaAdmin admin = KafkaAdmin.connect(input.access())) {
      cluster = admin.clusterId();
    }
    try (StateFolder state = StateFolder.lock(stateDir, cluster, input.topics(), listener::say)) {
      Configuration defaults = defaults();
      defaults.addAll(reporter(metricsPort));
      defaults.addAll(state.prepare());
      listener.say(
          "State is in "
              + state.path()
              + (host.isRestoring(defaults) ? "" : ", and starts afresh")
              + "; gauges are on port "
              + metricsPort
              + ".");
      run(host, defaults);
    }
  }

  private void run(FlinkHost given, Configuration defaults) throws Exception {
    FlinkHost host = new Restore(given, defaults, listener::say).ofWatch(input);
    StreamExecutionEnvironment env = host.environment(defaults);
    Checked checked = check(host.isRestoring(defaults));
    SkewJob.overKafka(
        env,
        input,
        checked.topics().passed().values(),
        List.of(afterCheckpoints(checked.outputs(), env)));
    Submission job = Submission.of(env, Submission.name("watch", input.topics().terms()));
    listener.say("Alerts go to topic " + outputs.alerts() + ".");
    if (Submission.isAttended()) {
      job.awaitEnd(null);
    }
  }

  /** Transactions already hide an alert until its checkpoint is complete. */
  private Outputs afterCheckpoints(Outputs topics, StreamExecutionEnvironment env) {
    Duration hold =
        outputs.exactlyOnce()
            ? Duration.ZERO
            : Duration.ofMillis(Math.max(LONGEST_HOLD.toMillis(), 3 * env.getCheckpointInterval()));
    AlertOutbox outbox = new AlertOutbox(hold, input.options());
    return lines ->
        topics.results(
            lines.transform("outbox", lines.getType(), outbox).uid("outbox").setParallelism(1));
  }

  /**
   * An application cluster gets its job even while Kafka is away. A failure in {@code main} would
   * end it for good, and the Kubernetes operator cannot change a deployment that has no job yet.
   */
  private Checked check(boolean restoring) {
    try (KafkaAdmin admin = KafkaAdmin.connect(input.access())) {
      return check(admin, restoring);
    } catch (FailureException away) {
      if (!FlinkHost.isApplication()) {
        throw away;
      }
      LOG.warn("{} The job starts, and waits for Kafka.", away.getMessage());
      return new Checked(Preflight.none(), outputs.unchecked(input.access(), input.topics()));
    }
  }

  private Checked check(KafkaAdmin admin, boolean restoring) {
    Preflight topics = Preflight.none();
    if (restoring) {
      listener.restore(admin);
    } else {
      topics = Preflight.of(admin, input, input.topics().named(), Instant.now());
      // A refusal after a failover would end a job that has been running.
      if (input.topics().isOneNamedTopic() && !FlinkHost.mayBeRecovering()) {
        for (RuntimeException problem : topics.refused().values()) {
          if (problem instanceof InputException) {
            throw problem;
          }
        }
      }
      listener.firstStart(admin, topics);
    }
    return new Checked(topics, outputs.open(admin, input.topics(), true, listener::say));
  }

  private Configuration defaults() {
    Duration window = Duration.ofMillis(input.options().defaults().scoring().windows().size());
    return new Configuration()
        .set(
            CheckpointingOptions.CHECKPOINTING_INTERVAL,
            Collections.min(List.of(CHECKPOINT_INTERVAL, window)))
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
              "metrics.reporter.prom.scope.variables.excludes",
                  "host;tm_id;task_id;operator_id;task_attempt_num",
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
}
