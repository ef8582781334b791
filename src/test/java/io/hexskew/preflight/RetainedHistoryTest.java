package io.hexskew.preflight;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.kafka.Retention;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetainedHistoryTest {
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final long NOW = 1_000 * HOUR;
  private static final long WEEK = 168 * HOUR;
  private static final PartitionLog BUSY = log(5_000_000, 6_000_000, NOW - WEEK - HOUR);

  @Test
  void anUntrimmedTopicIsWholeForEver() {
    assertThat(
            new RetainedHistory(new Retention(WEEK, -1, false))
                .whole(
                    List.of(log(0, 9, NOW - HOUR), log(0, 0, PartitionLog.NEVER)),
                    Duration.ZERO,
                    NOW))
        .isNull();
  }

  @Test
  void aSparsePartitionThatMerelyExpiredIsWholeHoweverRecentItsFirstRecord() {
    assertThat(whole(WEEK, -1, BUSY, log(40, 42, NOW - HOUR), log(7, 7, PartitionLog.NEVER)))
        .isEqualTo(NOW - WEEK);
    assertThat(whole(WEEK, 1 << 30, BUSY, log(40, 42, NOW - HOUR))).isEqualTo(NOW - WEEK);
  }

  @Test
  void aHotPartitionThatLacksRecentHistoryWasTrimmed() {
    PartitionLog hot = log(90_000_000, 99_000_000, NOW - 3 * HOUR);
    assertThat(
            List.of(
                whole(WEEK, 1 << 30, BUSY, hot),
                whole(WEEK, -1, BUSY, hot),
                whole(-1, -1, BUSY, hot)))
        .containsOnly(NOW - 3 * HOUR + 1);
  }

  @Test
  void aHotPartitionThatWasEmptiedWhileOthersKeepAllIsWholeOnlyFromNow() {
    assertThat(whole(WEEK, -1, log(0, 1_000, NOW - HOUR), log(9_000, 9_000, PartitionLog.NEVER)))
        .isEqualTo(NOW + 1);
  }

  @Test
  void withoutSettingsOnlyAColdPartitionIsTakenToHaveMerelyExpired() {
    PartitionLog cold = log(7, 7, PartitionLog.NEVER);
    PartitionLog warm = log(900_000, 1_000_000, NOW - HOUR);

    assertThat(new RetainedHistory(null).whole(List.of(BUSY, cold), Duration.ZERO, NOW).time())
        .isEqualTo(NOW - WEEK - HOUR + 1);
    assertThat(new RetainedHistory(null).whole(List.of(BUSY, warm), Duration.ZERO, NOW).time())
        .isEqualTo(NOW - HOUR + 1);
  }

  private static long whole(long millis, long bytes, PartitionLog... logs) {
    return new RetainedHistory(new Retention(millis, bytes, false))
        .whole(List.of(logs), Duration.ZERO, NOW)
        .time();
  }

  private static PartitionLog log(long start, long end, long firstTime) {
    return new PartitionLog(start, end, firstTime, false);
  }
}
