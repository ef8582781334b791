package io.hexskew.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class PendingSendsTest {
  private final PendingSends pending = new PendingSends();

  @Test
  void aDrainEndsWithTheSendsBeforeItThoughMoreFollow() {
    pending.add(0);
    pending.add(3);
    PendingSends.Drain drain = pending.drain();
    pending.add(0);
    pending.add(3);

    pending.answered(0, 10);
    pending.answered(0, 11);
    assertThat(drain.isOver()).isFalse();
    pending.answered(3, 7);
    assertThat(drain.isOver()).isTrue();
    assertThat(pending.ends()).isEqualTo(Map.of(0, 12L, 3, 8L));
  }

  @Test
  void aLaterRecordThatFailsDoesNotStandForAnEarlierOne() {
    pending.add(0);
    PendingSends.Drain drain = pending.drain();
    pending.add(0);

    pending.answered(0, -1);
    assertThat(drain.isOver()).isFalse();
    pending.answered(0, 0);
    assertThat(drain.isOver()).isTrue();
  }

  @Test
  void neitherARecordThatWasNeverQueuedNorOneReportedTwiceLeavesATrace() {
    pending.add(0);
    PendingSends.Drain drain = pending.drain();
    pending.withdraw(0);
    assertThat(drain.isOver()).isTrue();

    pending.answered(0, -1);
    pending.add(0);
    assertThat(pending.drain().isOver()).isFalse();
  }
}
