package io.hexskew.fileimport;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.flink.message.Message;
import io.hexskew.testing.Austin;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CountsFileSourceIT {
  private static final AtomicInteger FAILURES = new AtomicInteger();

  @Test
  void countsEveryRowOnceAcrossFailuresBeforeAndAfterACheckpoint(@TempDir Path folder)
      throws Exception {
    Replay staged = new Replay.Ask().stage(folder, Austin.files());
    StreamExecutionEnvironment env =
        StreamExecutionEnvironment.createLocalEnvironment(
            3,
            Configuration.fromMap(
                Map.of(
                    "execution.checkpointing.interval",
                    "100ms",
                    "restart-strategy.type",
                    "fixed-delay",
                    "restart-strategy.fixed-delay.attempts",
                    "5",
                    "restart-strategy.fixed-delay.delay",
                    "10ms")));
    long records = 0;
    try (CloseableIterator<Long> counted =
        env.fromSource(staged.source, WatermarkStrategy.noWatermarks(), "files", Message.TYPE)
            .map(new Stumbling())
            .executeAndCollect()) {
      while (counted.hasNext()) {
        records += counted.next();
      }
    }
    assertThat(FAILURES).hasValue(2);
    assertThat(records).isEqualTo(115_088);
  }

  /** Fails on the first element, and again once a checkpoint has covered some. */
  private static final class Stumbling implements MapFunction<Message, Long>, CheckpointListener {
    private static final long serialVersionUID = 1L;

    private int seen;

    @Override
    public Long map(Message message) {
      if (!(message instanceof Message.Counted reading)) {
        return 0L;
      }
      failAs(1);
      seen++;
      if (FAILURES.get() < 2) {
        // Keeps the file from ending before the checkpoint comes.
        LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
      }
      return LongStream.of(reading.counts().cellKeys().events()).sum();
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
      if (seen > 50) {
        failAs(2);
      }
    }

    private static void failAs(int number) {
      if (FAILURES.compareAndSet(number - 1, number)) {
        throw new IllegalStateException("Failure " + number + ", on purpose");
      }
    }
  }
}
