package io.hexskew.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.diff.Guardrail;
import io.hexskew.rollout.RolloutConfig;
import io.hexskew.testing.Inputs;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** With its defaults a rollout takes an hour, so this checks what it would be run with. */
class RolloutCommandTest {
  @Test
  void withoutOptionsItHasTheDocumentedDefaults() {
    assertThat(config())
        .returns(3, RolloutConfig::stages)
        .returns(
            new Guardrail(Guardrail.Measure.RATIO, 0.2, Duration.ofMinutes(15)),
            RolloutConfig::guardrail)
        .returns("hexskew-routing", RolloutConfig::routingTopic)
        .returns(Duration.ofMinutes(5), RolloutConfig::rollCall)
        .returns(Duration.ofMinutes(1), RolloutConfig::maxHold)
        .returns(Duration.ofMinutes(2), RolloutConfig::patience)
        .returns(false, RolloutConfig::allowReorder);
  }

  @Test
  void itWaitsForRecordsToSettleOnlyWhereOrderIsWaived() {
    assertThat(config().settle()).isZero();
    assertThat(config("--allow-reorder").settle()).hasSeconds(3);
  }

  private static RolloutConfig config(Object... flags) {
    return RolloutCommand.config(Inputs.settings("rollout", flags), Set.of());
  }
}
