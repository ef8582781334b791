package io.hexskew.launch;

import io.hexskew.flink.SkewJob;
import java.time.Duration;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.streaming.api.environment.LocalStreamEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** The Flink that runs a job: the cluster that it was submitted to, or else one in this process. */
public final class FlinkHost {
  private static final String LOOPBACK = "127.0.0.1";

  private final Configuration jobSettings;
  private final @Nullable Integer parallelism;

  /**
   * @param jobSettings the user's settings for Flink, which win over the cluster's
   * @param parallelism null to leave it to those settings
   */
  public FlinkHost(Configuration jobSettings, @Nullable Integer parallelism) {
    this.jobSettings = new Configuration(jobSettings);
    this.parallelism = parallelism;
  }

  /** Whether this process is Flink's command-line client. */
  public static boolean isUnderFlinkRun() {
    return isCalledBy("org.apache.flink.client.cli.CliFrontend");
  }

  /**
   * Whether this is the {@code main} of an application cluster. Nobody waits for it, and nobody
   * tries again if it fails.
   */
  public static boolean isApplication() {
    return !isEmbedded()
        && !isUnderFlinkRun()
        && !isCalledBy("org.apache.flink.client.deployment.application.DetachedApplicationRunner");
  }

  /**
   * In a highly available application cluster, {@code main} runs again after each failover, and
   * cannot tell that from a first start.
   */
  public static boolean mayBeRecovering() {
    return isApplication()
        && !configuration().get(HighAvailabilityOptions.HA_MODE).equalsIgnoreCase("none");
  }

  private static boolean isCalledBy(String className) {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals(className)));
  }

  public static boolean isEmbedded() {
    return StreamExecutionEnvironment.getExecutionEnvironment() instanceof LocalStreamEnvironment;
  }

  /** The cluster's configuration; empty for an embedded run. */
  public static ReadableConfig configuration() {
    return StreamExecutionEnvironment.getExecutionEnvironment().getConfiguration();
  }

  /**
   * This host for a job that gives up after so many failures in a row. That wins over the cluster's
   * restart strategy, which suits jobs that never end, but not over the job's own settings.
   */
  public FlinkHost restartingAtMost(int attempts) {
    Configuration limited =
        new Configuration()
            .set(
                RestartStrategyOptions.RESTART_STRATEGY,
                RestartStrategyOptions.RestartStrategyType.EXPONENTIAL_DELAY.getMainValue())
            .set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, attempts);
    limited.addAll(jobSettings);
    return new FlinkHost(limited, parallelism);
  }

  /** Whether the job is to start from a savepoint or checkpoint. */
  public boolean isRestoring(Configuration defaults) {
    return setting(StateRecoveryOptions.SAVEPOINT_PATH, defaults) != null;
  }

  public boolean isRestoring() {
    return isRestoring(new Configuration());
  }

  public int parallelism() {
    if (parallelism != null) {
      return parallelism;
    }
    int own =
        isEmbedded()
            ? Runtime.getRuntime().availableProcessors()
            : configuration().get(CoreOptions.DEFAULT_PARALLELISM);
    return Math.min(jobSettings.get(CoreOptions.DEFAULT_PARALLELISM, own), SkewJob.MAX_PARALLELISM);
  }

  /**
   * An environment with, in rising rank: {@code defaults}, the cluster's settings, the job file's,
   * and those that the job depends on.
   */
  public StreamExecutionEnvironment environment(Configuration defaults) {
    return StreamExecutionEnvironment.getExecutionEnvironment(settings(defaults));
  }

  /** This host with one more of the job's own settings. */
  <T> FlinkHost with(ConfigOption<T> option, T value) {
    return new FlinkHost(new Configuration(jobSettings).set(option, value), parallelism);
  }

  /** The value that a job in the {@link #environment} will see. */
  <T> @Nullable T setting(ConfigOption<T> option, Configuration defaults) {
    return settings(defaults).getOptional(option).orElse(configuration().get(option));
  }

  private Configuration settings(Configuration defaults) {
    Configuration config = isEmbedded() ? embedded(parallelism()) : new Configuration();
    Set<String> clusterKeys = configuration().toMap().keySet();
    defaults
        .toMap()
        .forEach(
            (key, value) -> {
              if (!clusterKeys.contains(key)) {
                config.setString(key, value);
              }
            });
    config.addAll(jobSettings);
    config.addAll(SkewJob.requiredSettings());
    config.set(CoreOptions.DEFAULT_PARALLELISM, parallelism());
    return config;
  }

  private static Configuration embedded(int parallelism) {
    // Each channel of a shuffle wants a few buffers at either end.
    long networkMegabytes = 32 + 4L * (parallelism * parallelism / 8 + 2 * parallelism);
    return new Configuration()
        .set(RestOptions.ADDRESS, LOOPBACK)
        .set(RestOptions.BIND_ADDRESS, LOOPBACK)
        .set(RestOptions.BIND_PORT, "0")
        // Flink will not close for this long where nobody asks how a savepoint went.
        .set(RestOptions.ASYNC_OPERATION_STORE_DURATION, Duration.ofSeconds(15))
        .set(JobManagerOptions.BIND_HOST, LOOPBACK)
        .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
        .set(WebOptions.SUBMIT_ENABLE, false)
        .set(TaskManagerOptions.NETWORK_MEMORY_MIN, MemorySize.ofMebiBytes(networkMegabytes))
        .set(TaskManagerOptions.NETWORK_MEMORY_MAX, MemorySize.ofMebiBytes(networkMegabytes))
        // Heartbeats carry the progress bar's figures.
        .set(HeartbeatManagerOptions.HEARTBEAT_INTERVAL, Duration.ofMillis(500))
        .set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, true);
  }
}
