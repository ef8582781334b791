package io.hexskew.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Partition 0 was 50 s behind and is relieved. So the limit is 60 s, for 15 s. */
class LagGuardrailTest {
  private final LagGuardrail guardrail =
      new LagGuardrail(
          RolloutTest.config(Set.of(SimulatedTopic.GROUP), false, Duration.ZERO),
          Map.of(SimulatedTopic.GROUP, List.of(50.0, 1.0)),
          Set.of(0));

  @Test
  void isCrossedOnlyByEnoughForLongEnough() {
    assertThat(crosses(0, 1.0, 61.0)).isFalse();
    assertThat(guardrail.holds()).isFalse();
    assertThat(crosses(14, 1.0, 60.0)).isFalse();
    assertThat(guardrail.holds()).isTrue();
    assertThat(crosses(15, 1.0, 61.0)).isFalse();
    assertThat(crosses(30, 1.0, 61.0)).isTrue();
  }

  @Test
  void doesNotBlameTheTableForAPartitionThatItRelieves() {
    assertThat(crosses(0, 200.0, 1.0) || crosses(60, 300.0, 1.0)).isFalse();
    assertThat(guardrail.holds()).isTrue();
  }

  @Test
  void unknownLagNeitherCrossesNorHolds() {
    assertThat(crosses(0, null, null) || crosses(60, null, null)).isFalse();
    assertThat(guardrail.holds()).isFalse();
  }

  @Test
  void leavesOutTheWorstTwentieth() {
    List<Double> seconds = IntStream.rangeClosed(1, 40).asDoubleStream().boxed().toList();

    assertThat(LagGuardrail.percentile(seconds)).hasValue(38);
    assertThat(LagGuardrail.percentile(seconds.subList(0, 12))).hasValue(12);
  }

  private boolean crosses(int second, Double... lag) {
    return guardrail
        .observe(
            Instant.ofEpochSecond(second),
            List.of(SimulatedTopic.lag(List.of(), Arrays.asList(lag))))
        .isPresent();
  }
}
