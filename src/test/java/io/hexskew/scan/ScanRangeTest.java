package io.hexskew.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.model.Tumbling;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ScanRangeTest {
  private static final Instant END = Instant.parse("2026-03-02T08:03:17.123Z");

  @Test
  void everyRangeHoldsEnoughWholeWindowsForTheLastingTest() {
    for (long seconds = 11; seconds < 8_000; seconds++) {
      ScanRange range = last(Duration.ofSeconds(seconds));
      Tumbling windows = Tumbling.of(range.window());
      long whole = windows.start(END.toEpochMilli()) - windows.ceiling(range.from().toEpochMilli());

      assertThat(whole / windows.size()).as("%d s", seconds).isGreaterThanOrEqualTo(10);
      assertThat(range.lastingSpan()).isGreaterThanOrEqualTo(range.length());
    }
  }

  @Test
  void anHourHasTheUsualWindowsAndALongRangeTheUsualRule() {
    assertThat(last(Duration.ofSeconds(3570)).window()).hasMinutes(5);
    assertThat(last(Duration.ofDays(7)).window()).hasMinutes(5);
    assertThat(last(Duration.ofDays(7)).lastingSpan()).hasHours(24);
  }

  private static ScanRange last(Duration length) {
    return new ScanRange(END.minus(length), END);
  }
}
