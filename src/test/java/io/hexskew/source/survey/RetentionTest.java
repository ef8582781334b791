package io.hexskew.source.survey;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetentionTest {
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final long NOW = 1_000 * HOUR;
  private static final long WEEK = 168 * HOUR;
  private static final Log BUSY = new Log(5_000_000, 6_000_000, NOW - WEEK - HOUR);

  @Test
  void anUntrimmedTopicIsWholeForEver() {
    assertThat(
            new Retention(WEEK, -1, false)
                .whole(
                    List.of(new Log(0, 9, NOW - HOUR), new Log(0, 0, Log.NEVER)),
                    Duration.ZERO,
                    NOW))
        .isNull();
  }

  @Test
  void aSparsePartitionThatMerelyExpiredIsWholeHoweverRecentItsFirstRecord() {
    assertThat(whole(WEEK, -1, BUSY, new Log(40, 42, NOW - HOUR), new Log(7, 7, Log.NEVER)))
        .isEqualTo(NOW - WEEK);
    assertThat(whole(WEEK, 1 << 30, BUSY, new Log(40, 42, NOW - HOUR))).isEqualTo(NOW - WEEK);
  }

  @Test
  void aHotPartitionThatLacksRecentHistoryWasTrimmed() {
    Log hot = new Log(90_000_000, 99_000_000, NOW - 3 * HOUR);
    assertThat(
            List.of(
                whole(WEEK, 1 << 30, BUSY, hot),
                whole(WEEK, -1, BUSY, hot),
                whole(-1, -1, BUSY, hot)))
        .containsOnly(NOW - 3 * HOUR + 1);
  }

  @Test
  void aHotPartitionThatWasEmptiedWhileOthersKeepAllIsWholeOnlyFromNow() {
    assertThat(whole(WEEK, -1, new Log(0, 1_000, NOW - HOUR), new Log(9_000, 9_000, Log.NEVER)))
        .isEqualTo(NOW + 1);
  }

  private static long whole(long millis, long bytes, Log... logs) {
    return new Retention(millis, bytes, false).whole(List.of(logs), Duration.ZERO, NOW).time();
  }
}
