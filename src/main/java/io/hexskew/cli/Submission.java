package io.hexskew.cli;

import io.hexskew.job.ScoreOperator;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongConsumer;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** A job that has been handed to Flink. */
final class Submission {
  private static final Duration TICK = Duration.ofMillis(500);

  private final JobClient client;
  private final boolean embedded = Host.isEmbedded();

  private Submission(JobClient client) {
    this.client = client;
  }

  static Submission of(StreamExecutionEnvironment env, String name) throws Exception {
    return new Submission(env.executeAsync(name));
  }

  /**
   * Whether anyone waits for the job: with {@code flink run -d} or in application mode, nobody
   * does.
   */
  static boolean isAttended() {
    return Host.isEmbedded()
        || (Main.isUnderFlinkRun() && Host.configuration().get(DeploymentOptions.ATTACHED));
  }

  /** Waits for the job's end, telling {@code progress} now and then how many events are scored. */
  void awaitEnd(@Nullable LongConsumer progress) throws InterruptedException, ExecutionException {
    CompletableFuture<JobExecutionResult> result = client.getJobExecutionResult();
    try {
      while (progress != null && !finishesSoon(result)) {
        client
            .getAccumulators()
            .thenAccept(
                sums -> progress.accept((Long) sums.getOrDefault(ScoreOperator.PROGRESS, 0L)))
            .exceptionally(unavailable -> null)
            .get();
      }
      result.get();
    } catch (InterruptedException e) {
      if (embedded && !result.isDone()) {
        client.cancel().thenCompose(sent -> result).exceptionally(cancelled -> null).get();
      }
      throw e;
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
