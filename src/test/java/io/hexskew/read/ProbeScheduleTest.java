package io.hexskew.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.flink.SkewJob;
import io.hexskew.skew.ScoringConfig;
import io.hexskew.testing.Inputs;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ProbeScheduleTest {
  private static final long HOUR = 3_600_000;

  /** The brokers, the topics and their end offsets. */
  private static final int REQUESTS_A_PROBE = 3;

  private final ScoringConfig defaults =
      Inputs.watch(Instant.EPOCH, "--bootstrap-servers", "localhost:1", "--topic", "t")
          .options()
          .of("t")
          .scoring();

  @Test
  void aJobsReadersTogetherMakeFewRequestsAtAnyParallelism() {
    for (int readers = 1; readers <= SkewJob.MAX_PARALLELISM; readers++) {
      List<Long> probes = probesInAnHour(readers);

      assertThat(1000.0 * readers * probes.size() * REQUESTS_A_PROBE / HOUR)
          .as("requests a second of %d readers", readers)
          .isLessThan(14);
      assertThat(probes).as("a window's end, and its grace's").contains(600_000L, 630_000L);
    }
  }

  @Test
  void aFewReadersProbeEveryFiveSeconds() {
    assertThat(probesInAnHour(8)).startsWith(0L, 5_000L, 10_000L).hasSize(720);
  }

  private List<Long> probesInAnHour(int readers) {
    ProbeSchedule schedule = new ProbeSchedule(defaults, readers);
    List<Long> times = new ArrayList<>();
    for (long now = 0; now < HOUR; now = schedule.due()) {
      times.add(now);
      schedule.asked(
          CompletableFuture.completedFuture(new EndOffsets(now, now, "id", 1, Map.of())), now);
      assertThat(schedule.take()).isPresent();
    }
    return times;
  }
}
