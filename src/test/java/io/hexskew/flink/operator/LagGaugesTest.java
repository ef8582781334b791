package io.hexskew.flink.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.lag.LagRule;
import io.hexskew.lag.LagState;
import io.hexskew.model.GroupLag;
import io.hexskew.model.Tumbling;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class LagGaugesTest {
  private static final LagRule RULE = new LagRule(List.of("g"), 60_000, new Tumbling(300_000));
  private static final long NOW = 1_000_000;

  private final RegisteredGauges registered = new RegisteredGauges();
  private final LagGauges gauges =
      new LagGauges(
          registered.root(), "t", RULE, Clock.fixed(Instant.ofEpochMilli(NOW), ZoneOffset.UTC));

  @Test
  void aSamplerThatHangsLeavesNoValue() {
    gauges.show(drained(NOW - RULE.freshFor(), 1));
    assertThat(value("/t/g/0/", "records")).isEqualTo(0.0);

    gauges.show(drained(NOW - RULE.freshFor() - 1, 1));
    assertThat(registered.values().values()).hasSize(8).containsOnly(Double.NaN);
  }

  @Test
  void partitionsComeAndGo() {
    gauges.show(drained(NOW, 1));
    gauges.show(drained(NOW, 2));
    assertThat(value("/t/g/1/", "straggling")).isEqualTo(0.0);

    gauges.show(drained(NOW, 1));
    assertThat(value("/t/g/1/", "straggling")).isEqualTo(Double.NaN);
  }

  private Object value(String path, String name) {
    return registered.values().get(path + "lag_" + name);
  }

  private static LagState.Step drained(long time, int partitions) {
    GroupLag lag =
        new GroupLag(
            "g",
            false,
            Collections.nCopies(partitions, 0L),
            Collections.nCopies(partitions, 0.0),
            Collections.nCopies(partitions, false),
            Collections.nCopies(partitions, 0.0),
            0.0,
            0.0,
            null,
            null);
    return new LagState.Step(
        time, LagState.opening(partitions), List.of(new LagState.Report(lag, 0.0)));
  }
}
