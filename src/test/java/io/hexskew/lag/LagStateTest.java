package io.hexskew.lag;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.model.GroupLag;
import io.hexskew.model.Impact;
import io.hexskew.model.Json;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Seconds of lag, recovery, retention, and what the state survives. */
class LagStateTest {
  private final World world = new World(3);

  @Test
  void lagSkewIsTheMaximumOverTheMedian() {
    World four = new World(5);
    four.drain(0, 1, 2, 3);
    int[] lags = {900, 10, 40, 20, 5000};
    IntStream.range(0, 5).forEach(p -> four.write(p, lags[p]));

    assertThat(four.sample().lagSkew()).isEqualTo(30);
  }

  @Test
  void secondsAreKnownAtLaunchFromAFewLookUps() {
    world.pass(7200, second -> world.writeAll(3));
    world.commits.putAll(Map.of(0, 0L, 1, 3 * 4500L, 2, 3 * 7190L));

    GroupLag lag = world.sample();

    assertThat(lag.seconds().get(0)).isCloseTo(7200, within(100.0));
    assertThat(lag.seconds().get(1)).isCloseTo(2700, within(40.0));
    assertThat(lag.seconds().get(2)).isCloseTo(10, within(1.5));
    assertThat(world.lookUps).isLessThanOrEqualTo(12);

    // The second sample also dates the last offsets that were read.
    world.watch(5, second -> {});
    world.lookUps = 0;
    world.watch(600, second -> {});
    assertThat(world.lookUps).as("while the commits stand").isZero();
  }

  @Test
  void aRecordStampedInTheFutureDoesNotHideABacklog() {
    world.write(0, 1, world.now + 3_600_000);
    world.pass(600, second -> world.write(0, 10));
    world.read(0, 10);

    assertThat(world.sample().seconds().get(0)).isNull();
    assertThat(world.watch(120, second -> world.read(0, 1)))
        .noneMatch(lag -> Impacts.on(0, List.of(lag)) == Impact.ABSORBED);
    assertThat(world.last().straggling().get(0)).isTrue();
  }

  @Test
  void afterALongStopNeitherSilenceNorABacklogIsMisdated() {
    world.warm().pass(10 * 3600, second -> world.write(1, 1));
    world.write(0, 2, world.now - 3000);
    world.read(1, 9 * 3600);
    world.restore();

    GroupLag lag = world.sample();

    assertThat(lag.seconds().get(0)).isCloseTo(3, within(1.0));
    assertThat(lag.seconds().get(1)).isCloseTo(3600, within(50.0));
    assertThat(lag.straggling()).containsExactly(false, null, false);
    assertThat(lag.stopped()).isFalse();
  }

  @Test
  void theHalfLifeIsThatOfTheDrainRateAndOutlastsTheBacklog() {
    world.warm().write(0, 60_000);
    world.sample();
    IntConsumer draining =
        second -> {
          world.writeAll(10);
          world.drain(1, 2);
          world.read(0, 110);
        };

    world.watch(295, draining);
    assertThat(world.last().recoveryHalfLifeSeconds()).isNull();

    world.watch(3600, draining);
    assertThat(world.last().recoveryHalfLifeSeconds()).isEqualTo(300);

    world.write(0, 8_500);
    world.sample();
    world.watch(600, draining);
    assertThat(world.last().recoveryHalfLifeSeconds()).isEqualTo(42.5);
  }

  @Test
  void theJitterOfAHealthyGroupIsNoPeak() {
    Random random = new Random(2);
    world.watch(
        3600,
        second -> {
          world.drainAll();
          world.writeAll(random.nextInt(200));
        });

    assertThat(world.last().recoveryHalfLifeSeconds()).isNull();
  }

  @Test
  void timeLeftIsTheRetentionLessTheAgeOfTheOldestUnreadRecord() {
    world.retention = new LagSample.Retention(3_600_000, false);
    assertThat(world.warm().last().retentionLeftSeconds()).isEqualTo(3600);

    world.watch(600, second -> world.writeAll(10));
    assertThat(world.last().retentionLeftSeconds()).isCloseTo(3000, within(2.0));

    world.starts.put(1, world.commits.get(1) + 100);
    assertThat(world.sample().retentionLeftSeconds()).isZero();
    assertThat(world.last().records()).containsExactly(6000L, 5900L, 6000L);
  }

  @Test
  void aSizeLimitCountsOnceItHasCutALog() {
    world.retention = new LagSample.Retention(86_400_000, true);
    for (int i = 0; i < 10; i++) {
      world.warm();
    }
    world.starts.put(0, world.end(0) - 6000);
    world.watch(200, second -> world.writeAll(10));

    assertThat(world.last().retentionLeftSeconds()).isCloseTo(400, within(10.0));
  }

  @Test
  void expiryByAgeIsNotTakenForASizeLimit() {
    world.retention = new LagSample.Retention(600_000, true);
    world.warm().watch(900, second -> {});
    world.starts.put(0, world.end(0));
    world.write(0, 1);
    world.drainAll();

    assertThat(world.sample().retentionLeftSeconds()).isEqualTo(600);
  }

  @Test
  void anAddedPartitionIsUnknownUntilItHasACommit() {
    world.warm().grow(4);
    world.watch(30, second -> world.write(3, 10));
    assertThat(world.last().records()).containsExactly(0L, 0L, 0L, null);

    world.read(3, 100);
    assertThat(world.sample().seconds().get(3)).isCloseTo(20, within(1.0));
  }

  @Test
  void aStateRestoredAtEverySampleReportsTheSame() {
    World restored = new World(3);
    for (World each : List.of(world, restored)) {
      each.retention = new LagSample.Retention(3_600_000, true);
      each.warm().write(0, 30_000);
      each.watch(
          900,
          second -> {
            each.writeAll(10);
            each.read(0, 100);
            each.drain(1);
            if (each.equals(restored)) {
              each.restore();
            }
          });
    }

    // A finding needs rates, which are measured again after a restore.
    assertThat(restored.reports)
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("finding")
        .isEqualTo(world.reports);
    assertThat(restored.state.groups()).isEqualTo(world.state.groups());
    assertThat(restored.last().recoveryHalfLifeSeconds()).isNotNull();
    assertThat(restored.last().straggling()).containsExactly(false, false, true);
  }

  @Test
  void aGroupThatCannotBeReadLetsNoOtherAbsorbTheSkew() {
    LagRule two = new LagRule(List.of("read", "refused"), 60_000, World.RULE.windows());
    LagSample sample =
        new LagSample(
            1, "id", List.of(new LagSample.Log(0, 5, 5)), Map.of("read", Map.of(0, 5L)), null);

    List<GroupLag> groups =
        new LagMonitor()
                .after(
                    1,
                    Set.copyOf(two.groups()),
                    Set.of("refused"),
                    Map.of(World.TOPIC, two),
                    Map.of(World.TOPIC, sample),
                    world)
                .topics()
                .get(World.TOPIC)
                .reports()
                .stream()
                .map(LagState.Report::lag)
                .toList();

    assertThat(Impacts.on(0, groups.subList(0, 1))).isEqualTo(Impact.ABSORBED);
    assertThat(Impacts.on(0, groups)).isEqualTo(Impact.UNKNOWN);
    assertThat(Impacts.unreadable(groups.subList(0, 1))).isFalse();
    assertThat(Impacts.unreadable(groups)).isTrue();
  }

  @Test
  void historyStaysSmallAndExactForSteadyTraffic() {
    EndOffsetHistory history = EndOffsetHistory.EMPTY;
    long day = 86_400;
    for (long second = 5; second <= day; second += 5) {
      LagSample.Log log = new LagSample.Log(0, 10 * second, 10 * second);
      history = history.after(new LagSample(1000 * second, "id", List.of(log), Map.of(), null));
    }

    assertThat(history.marks()).hasSizeLessThanOrEqualTo(EndOffsetHistory.MOST_MARKS);
    EndOffsetHistory.Arrival anHourAgo = history.of(0, 10 * (day - 3600), false);
    assertThat(anHourAgo.likely()).isCloseTo(1000 * (day - 3600), within(100L));
    assertThat(anHourAgo.latest() - anHourAgo.earliest()).isLessThan(3_600_000 / 4);
  }

  @Test
  void aThousandPartitionsTakeUnderAMegabyte() {
    LagState state = LagState.opening(1000);
    LagMonitor monitor = new LagMonitor();
    Map<Integer, Long> commits = new HashMap<>();
    for (long i = 0; i < 600; i++) {
      long end = 1_000_000_000L + 1000 * i;
      IntStream.range(0, 1000).forEach(p -> commits.put(p, end));
      List<LagSample.Log> logs = Collections.nCopies(1000, new LagSample.Log(0, end, end));
      LagSample sample =
          new LagSample(world.now + 5000 * i, "id", logs, Map.of(World.GROUP, commits), null);
      state =
          monitor
              .after(
                  sample.time(),
                  Set.of(World.GROUP),
                  Set.of(),
                  Map.of(World.TOPIC, World.RULE),
                  Map.of(World.TOPIC, sample),
                  world)
              .topics()
              .get(World.TOPIC)
              .state();
    }

    assertThat(Json.write(state).length()).isLessThan(1 << 20);
  }
}
