package io.hexskew.cli;

import io.hexskew.kafka.KafkaAdmin;
import io.hexskew.launch.Backfill;
import io.hexskew.launch.FlinkHost;
import io.hexskew.launch.OutFolder;
import io.hexskew.launch.spec.KafkaInput;
import io.hexskew.launch.spec.TopicSubscription;
import io.hexskew.model.FailureException;
import io.hexskew.rollout.BackfillComparisons;
import io.hexskew.rollout.Comparisons;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.run.RunFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** The backfills of a rollout, in a temporary folder. They publish nothing. */
final class ScratchBackfills implements BackfillComparisons.Runner, AutoCloseable {
  private final KafkaAdmin admin;
  private final KafkaInput job;
  private final String topic;
  private final FlinkHost host;
  private final ScratchFolder folder;
  private int runs;

  ScratchBackfills(KafkaAdmin admin, KafkaInput job, String topic, FlinkHost host)
      throws IOException {
    this.admin = admin;
    this.job = job;
    this.topic = topic;
    this.host = host;
    folder = new ScratchFolder("hexskew-rollout");
  }

  @Override
  public RunFolder run(Comparisons.Range range, @Nullable RoutingTable shadow) {
    KafkaInput input =
        new KafkaInput(
            job.access(),
            TopicSubscription.of(topic),
            job.options(),
            range.from(),
            range.to(),
            shadow,
            job.parallelism(),
            job.sampleBytesPerSecond());
    Path out = folder.path().resolve("run-" + ++runs);
    Backfill backfill = Backfill.ofTopics(admin, input);
    try {
      backfill.run(host, new OutFolder(out.toString()), List.of(), null);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (Exception e) {
      throw new FailureException("A backfill failed: " + ExceptionUtils.getRootCauseMessage(e));
    }
    return RunFolder.open(out);
  }

  @Override
  public void close() {
    folder.close();
  }
}
