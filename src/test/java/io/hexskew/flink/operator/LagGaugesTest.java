package io.hexskew.flink.operator;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexskew.lag.LagRound;
import io.hexskew.lag.LagState;
import io.hexskew.model.GroupDiagnosis;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.GroupLag;
import io.hexskew.model.GroupView;
import io.hexskew.model.Json;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class LagGaugesTest {
  private static final long FRESH_FOR = 18_000;
  private static final long NOW = 1_000_000;

  private final RegisteredGauges registered = new RegisteredGauges();
  private final LagGauges gauges =
      new LagGauges(
          registered.root(), FRESH_FOR, Clock.fixed(Instant.ofEpochMilli(NOW), ZoneOffset.UTC));

  @Test
  void aSamplerThatHangsLeavesNoValue() {
    gauges.show(round(NOW - FRESH_FOR, "t", "g", 1, GroupFinding.KEEPING_UP));
    assertThat(registered.values()).containsEntry("/t/g/0/lag_records", 0.0);

    gauges.show(round(NOW - FRESH_FOR - 1, "t", "g", 1, GroupFinding.KEEPING_UP));
    assertThat(registered.values().values()).hasSize(9).containsOnly(Double.NaN);
  }

  @Test
  void partitionsComeAndGo() {
    gauges.show(round(NOW, "t", "g", 1, GroupFinding.KEEPING_UP));
    gauges.show(round(NOW, "t", "g", 2, GroupFinding.KEEPING_UP));
    assertThat(registered.values()).containsEntry("/t/g/1/lag_straggling", 0.0);

    gauges.show(round(NOW, "t", "g", 1, GroupFinding.KEEPING_UP));
    assertThat(registered.values()).doesNotContainKey("/t/g/1/lag_straggling");
  }

  @Test
  void aGroupThatIsBehindShowsWhereAndWhyUntilItKeepsUp() {
    gauges.show(round(NOW, "t", "g", 1, GroupFinding.STUCK));
    assertThat(registered.values())
        .containsEntry("/g/stuck/" + GroupFinding.STUCK.step() + "/group_finding", 1.0)
        .containsEntry("/g/t/g-1/group_partition", 4.0)
        .containsEntry("/g/t/g-1/group_offset", 18211.0)
        .containsEntry("/g/t/g-1/group_lag_seconds", 600.0)
        .containsEntry("/g/t/g-1/group_lag_trend", 1.0);

    gauges.show(round(NOW, "t", "g", 1, GroupFinding.KEEPING_UP));
    assertThat(registered.values().keySet())
        .filteredOn(name -> name.startsWith("/g/"))
        .containsExactly("/g/keeping_up//group_finding");
  }

  @Test
  void groupsAndTopicsThatAreGoneLeaveNoSeries() {
    for (int i = 0; i < 100; i++) {
      gauges.show(round(NOW, "t" + i / 10, "g" + i, 3, GroupFinding.STOPPED));
    }
    assertThat(registered.values().keySet()).allMatch(name -> name.contains("/g99/"));

    gauges.show(new LagRound(NOW, Map.of(), Map.of()));
    assertThat(registered.values()).isEmpty();
  }

  private static LagRound round(
      long time, String topic, String group, int partitions, GroupFinding finding) {
    GroupLag lag =
        new GroupLag(
            group,
            false,
            nCopies(partitions, 0L),
            nCopies(partitions, 0.0),
            nCopies(partitions, false),
            nCopies(partitions, 0.0),
            0.0,
            0.0,
            null,
            null,
            finding,
            null);
    GroupDiagnosis diagnosis =
        Json.MAPPER.convertValue(
            Map.of(
                "group",
                group,
                "finding",
                finding,
                "summary",
                "",
                "seconds",
                600,
                "topic",
                topic,
                "partition",
                4,
                "offset",
                18211,
                "member",
                group + "-1",
                "trend",
                "rising"),
            GroupDiagnosis.class);
    return new LagRound(
        time,
        Map.of(
            topic,
            new LagState.Step(
                time, LagState.opening(partitions), List.of(new LagState.Report(lag, 0.0)))),
        Map.of(
            group,
            new GroupView(
                diagnosis, new TreeMap<>(Map.of(topic, lag)), new TreeMap<>(), null, null)));
  }
}
