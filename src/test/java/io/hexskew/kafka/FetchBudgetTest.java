package io.hexskew.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.testing.SetClock;
import org.junit.jupiter.api.Test;

class FetchBudgetTest {
  private final SetClock clock = new SetClock(0);
  private final FetchBudget budget = new FetchBudget(1_000, clock);

  @Test
  void bytesBeyondTheLimitArePaidForByWaiting() {
    budget.charge(3_500);
    assertThat(budget.debtMillis()).isEqualTo(2_500);

    clock.set(2_500);
    assertThat(budget.debtMillis()).isZero();
    assertThat(budget.wasExhaustedSince(2_500)).isTrue();
    assertThat(budget.wasExhaustedSince(2_501)).isFalse();
  }

  @Test
  void anIdleHourSavesUpOneSecond() {
    clock.set(3_600_000);
    budget.charge(1_200);

    assertThat(budget.debtMillis()).isEqualTo(200);
  }
}
