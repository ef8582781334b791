package io.hexskew.cli;

import io.hexskew.job.ScoreOperator;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job that has been handed to Flink. */
final class Submission {
  private static final Logger LOG = LoggerFactory.getLogger(Submission.class);
  private static final Duration PATIENCE = Duration.ofSeconds(10);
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
        unlessGone(
            () ->
                client
                    .getAccumulators()
                    .thenAccept(
                        sums ->
                            progress.accept((Long) sums.getOrDefault(ScoreOperator.PROGRESS, 0L)))
                    .acceptEither(result.thenAccept(ended -> {}), either -> {}));
      }
      result.get();
    } catch (InterruptedException e) {
      if (embedded && !result.isDone()) {
        unlessGone(() -> client.cancel().thenCompose(sent -> result));
      }
      throw e;
    }
  }

  /** An embedded Flink vanishes when its job ends, at any moment, and then every call fails. */
  private static void unlessGone(Supplier<CompletableFuture<?>> call) throws InterruptedException {
    try {
      call.get().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (IllegalStateException | ExecutionException | TimeoutException gone) {
      LOG.debug("The job did not answer", gone);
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
