package io.hexskew.preflight;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetentionTest {
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final long NOW = 1_000 * HOUR;
  private static final long WEEK = 168 * HOUR;
  private static final PartitionLog BUSY =
      new PartitionLog(5_000_000, 6_000_000, NOW - WEEK - HOUR);

  @Test
  void anUntrimmedTopicIsWholeForEver() {
    assertThat(
            new Retention(WEEK, -1, false)
                .whole(
                    List.of(
                        new PartitionLog(0, 9, NOW - HOUR),
                        new PartitionLog(0, 0, PartitionLog.NEVER)),
                    Duration.ZERO,
                    NOW))
        .isNull();
  }

  @Test
  void aSparsePartitionThatMerelyExpiredIsWholeHoweverRecentItsFirstRecord() {
    assertThat(
            whole(
                WEEK,
                -1,
                BUSY,
                new PartitionLog(40, 42, NOW - HOUR),
                new PartitionLog(7, 7, PartitionLog.NEVER)))
        .isEqualTo(NOW - WEEK);
    assertThat(whole(WEEK, 1 << 30, BUSY, new PartitionLog(40, 42, NOW - HOUR)))
        .isEqualTo(NOW - WEEK);
  }

  @Test
  void aHotPartitionThatLacksRecentHistoryWasTrimmed() {
    PartitionLog hot = new PartitionLog(90_000_000, 99_000_000, NOW - 3 * HOUR);
    assertThat(
            List.of(
                whole(WEEK, 1 << 30, BUSY, hot),
                whole(WEEK, -1, BUSY, hot),
                whole(-1, -1, BUSY, hot)))
        .containsOnly(NOW - 3 * HOUR + 1);
  }

  @Test
  void aHotPartitionThatWasEmptiedWhileOthersKeepAllIsWholeOnlyFromNow() {
    assertThat(
            whole(
                WEEK,
                -1,
                new PartitionLog(0, 1_000, NOW - HOUR),
                new PartitionLog(9_000, 9_000, PartitionLog.NEVER)))
        .isEqualTo(NOW + 1);
  }

  private static long whole(long millis, long bytes, PartitionLog... logs) {
    return new Retention(millis, bytes, false).whole(List.of(logs), Duration.ZERO, NOW).time();
  }
}
