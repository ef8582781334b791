package io.hexskew.flink.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.testing.History;
import io.hexskew.testing.Inputs;
import java.time.Clock;
import org.apache.flink.streaming.runtime.tasks.TestProcessingTimeService;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GaugesByTopicTest {
  private final RegisteredGauges registered = new RegisteredGauges();
  private final TestProcessingTimeService time = new TestProcessingTimeService();
  private final GaugesByTopic gauges =
      new GaugesByTopic(
          registered.root(),
          Inputs.watch(History.START, "--bootstrap-servers", "localhost:1", "--topic", "a")
              .options(),
          Clock.systemUTC(),
          time);

  @BeforeEach
  void startTheClock() throws Exception {
    time.setCurrentTime(0);
  }

  @Test
  void aDroppedTopicLeavesATombstoneAndThenNothing() throws Exception {
    gauges.of("a").showNothing();
    assertThat(registered.values()).hasSizeGreaterThan(20).containsEntry("/a/stalled", 1.0);

    gauges.drop("a");
    time.setCurrentTime(GaugesByTopic.TOMBSTONE.toMillis() - 1);
    assertThat(registered.values()).containsOnlyKeys("/a/stalled", "/a/last_window_end_seconds");
    assertThat(registered.values().values()).containsOnly(Double.NaN);

    time.advance(1);
    assertThat(registered.values()).isEmpty();
  }

  @Test
  void aTopicThatWasExcludedAcrossARestartHasATombstoneToo() {
    gauges.drop("a");

    assertThat(registered.values()).containsEntry("/a/stalled", Double.NaN);
  }

  @Test
  void aTopicThatComesBackKeepsItsGaugesPastItsTombstone() throws Exception {
    gauges.drop("a");
    gauges.of("a").showNothing();
    time.advance(GaugesByTopic.TOMBSTONE.toMillis());

    assertThat(registered.values()).hasSizeGreaterThan(20).containsEntry("/a/stalled", 1.0);
  }
}
