package io.hexskew.launch;

import io.hexskew.flink.operator.ScoreOperator;
import io.hexskew.model.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongConsumer;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job that has been handed to Flink. */
public final class Submission {
  private static final Logger LOG = LoggerFactory.getLogger(Submission.class);
  private static final Duration TICK = Duration.ofMillis(500);

  private final JobClient client;

  /** Ends an embedded Flink; null on a cluster. */
  private final @Nullable AutoCloseable embedded;

  private Submission(JobClient client, @Nullable AutoCloseable embedded) {
    this.client = client;
    this.embedded = embedded;
  }

  /** Flink repeats a job's name on every series, so it lists few topics. */
  public static String name(String command, List<String> topics) {
    return "hexskew "
        + command
        + " "
        + (topics.size() <= 3
            ? String.join(" ", topics)
            : topics.get(0) + " and " + (topics.size() - 1) + " more");
  }

  public static Submission of(StreamExecutionEnvironment env, String name) throws Exception {
    if (!FlinkHost.isEmbedded()) {
      return new Submission(env.executeAsync(name), null);
    }
    // Flink's local executor closes its cluster in the background, once the job's result is in.
    // Files would then still change under whoever cleans up, and be left behind on exit.
    StreamGraph graph = env.getStreamGraph();
    graph.setJobName(name);
    Configuration config = Configuration.fromMap(env.getConfiguration().toMap());
    Path web =
        Files.createTempDirectory(
            Path.of(ConfigurationUtils.parseTempDirectories(config)[0]), "hexskew-web");
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(config.set(WebOptions.TMP_DIR, web.toString()))
                .setNumSlotsPerTaskManager(env.getParallelism())
                .build());
    AutoCloseable closing =
        () -> {
          cluster.close();
          FileUtils.deleteDirectory(web.toFile());
        };
    try {
      cluster.start();
      JobID job = cluster.submitJob(graph.getJobGraph()).get().getJobID();
      return new Submission(
          new MiniClusterJobClient(
              job,
              cluster,
              Submission.class.getClassLoader(),
              MiniClusterJobClient.JobFinalizationBehavior.NOTHING),
          closing);
    } catch (Exception e) {
      closing.close();
      throw e;
    }
  }

  /**
   * Joins the job that an application cluster has recovered. Flink then passes over the graph that
   * {@code main} submits, so the one submitted here runs only if there is no such job.
   *
   * @param otherwise what the job then fails with
   */
  public static void rejoin(InputException otherwise) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromData(String.valueOf(otherwise.getMessage()))
        .uid("refusal")
        .<String>map(
            message -> {
              throw new SuppressRestartsException(new InputException(message));
            },
            Types.STRING)
        .uid("refuse");
    env.executeAsync("hexskew");
  }

  /**
   * Whether anyone waits for the job: with {@code flink run -d} or in application mode, nobody
   * does.
   */
  public static boolean isAttended() {
    return FlinkHost.isEmbedded()
        || (FlinkHost.isUnderFlinkRun()
            && FlinkHost.configuration().get(DeploymentOptions.ATTACHED));
  }

  /**
   * Waits for the job's end, giving {@code progress} the number of events scored now and then. An
   * embedded Flink is gone when this returns or throws.
   */
  public void awaitEnd(@Nullable LongConsumer progress) throws Exception {
    try {
      CompletableFuture<JobExecutionResult> result = client.getJobExecutionResult();
      while (progress != null && !finishesSoon(result)) {
        reportProgress(progress);
      }
      result.get();
    } finally {
      if (embedded != null) {
        embedded.close();
      }
    }
  }

  private void reportProgress(LongConsumer progress) throws InterruptedException {
    try {
      progress.accept(
          (Long) client.getAccumulators().get().getOrDefault(ScoreOperator.PROGRESS, 0L));
    } catch (ExecutionException e) {
      LOG.debug("The job does not report its progress", e);
    }
  }

  private static boolean finishesSoon(Future<?> result)
      throws InterruptedException, ExecutionException {
    try {
      result.get(TICK.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException running) {
      return false;
    }
  }
}
