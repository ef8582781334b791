package io.hexskew.lag;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.hexskew.model.GroupLag;
import io.hexskew.model.Impact;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who is a straggler and who has stopped, over minutes and hours of a set clock. */
class StragglingTest {
  private final World world = new World(3);

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 150, 299})
  void aConsumerThatCommitsOnFiveMinuteCheckpointsIsNoStraggler(int firstCommit) {
    world.drainAll();
    world.pass(300 - firstCommit, second -> world.writeAll(10));
    Random sparse = new Random(1);

    List<GroupLag> reports =
        world.watch(
            6 * 3600,
            second -> {
              world.write(0, 5);
              world.write(1, 1);
              world.write(2, sparse.nextInt(400) == 0 ? 1 : 0);
              if (second % 300 == firstCommit) {
                world.drainAll();
              }
            });

    assertNoBlame(reports);
    assertThat(reports.subList(60, reports.size()))
        .allMatch(lag -> Impacts.on(0, List.of(lag)) == Impact.ABSORBED)
        .anyMatch(lag -> lag.seconds().get(0) > 290);
    assertThat(world.last().recoveryHalfLifeSeconds()).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 250})
  void aRareCommitterKeepsItsStandingOverARedeploy(int stopAt) {
    IntConsumer checkpointing =
        second -> {
          world.writeAll(1);
          if (world.now % 300_000 == 0) {
            world.drainAll();
          }
        };
    world.watch(900 + stopAt, checkpointing);
    world.pass(150, checkpointing);
    world.restore();

    assertThat(world.watch(600, checkpointing))
        .allMatch(lag -> Impacts.on(0, List.of(lag)) == Impact.ABSORBED);
  }

  @Test
  void aRareCommitterIsStoppedAfterThreeMissedCommits() {
    world.drainAll();
    world.watch(
        3600,
        second -> {
          world.writeAll(1);
          if (second % 300 == 0) {
            world.drainAll();
          }
        });

    assertNoBlame(world.watch(890, second -> world.writeAll(1)));
    world.watch(30, second -> world.writeAll(1));

    assertThat(world.last().stopped()).isTrue();
  }

  @Test
  void aSlowPartitionStragglesOnceItIsPastTheThreshold() {
    world.warm();
    // It reads half of what arrives, so it falls behind by half a second every second.
    assertNoBlame(world.watch(115, second -> slowOnZero()));
    world.watch(25, second -> slowOnZero());

    assertThat(world.last().straggling()).containsExactly(true, false, false);
    assertThat(world.last().records()).containsExactly(700L, 0L, 0L);
    assertThat(world.last().seconds().get(0)).isCloseTo(70, within(2.0));
    assertThat(world.last().lagSkew()).isEqualTo(700);
    assertThat(world.lookUps).as("look-ups by timestamp").isZero();
  }

  @Test
  void sharesAreOfTheWindow() {
    world.warm().watch(175, second -> slowOnZero());

    // It has straggled since 120 + 135 s, and the last sample is at 295 s.
    assertThat(world.last().straggled().get(0)).isCloseTo(45.0 / 295, within(0.02));
    assertThat(world.last().stragglerShare()).isEqualTo(world.last().straggled().get(0));
    assertThat(Impacts.straining(0, List.of(world.last()))).isFalse();

    world.watch(10, second -> slowOnZero());
    assertThat(world.last().stragglerShare()).as("of a glimpse").isNull();

    world.watch(290, second -> slowOnZero());
    assertThat(world.last().straggled()).containsExactly(1.0, 0.0, 0.0);
    assertThat(Impacts.straining(0, List.of(world.last()))).isTrue();
  }

  @Test
  void aConsumerStuckOnOnePartitionStragglesThereAndIsNotStopped() {
    List<GroupLag> reports = world.warm().watch(1800, second -> stuckOnZero());

    assertThat(reports).noneMatch(GroupLag::stopped);
    assertThat(reports.subList(14, reports.size()))
        .allSatisfy(lag -> assertThat(lag.straggling()).containsExactly(true, false, false));
  }

  @Test
  void aPartitionStuckSinceBeforeLaunchIsHeldToTheCadenceOfTheOthers() {
    world.drainAll();
    world.pass(600, second -> stuckOnZero());

    List<GroupLag> reports = world.watch(90, second -> stuckOnZero());

    assertThat(reports).noneMatch(lag -> Impacts.on(0, List.of(lag)) == Impact.ABSORBED);
    assertThat(world.last().straggling()).containsExactly(true, false, false);
  }

  @Test
  void aConsumerThatStopsEverywhereIsNeverAStraggler() {
    List<GroupLag> reports = world.warm().watch(900, second -> world.writeAll(10));

    assertThat(reports).noneMatch(lag -> lag.straggling().contains(true));
    assertThat(reports.subList(14, reports.size()))
        .allMatch(lag -> lag.stopped() && Impacts.on(0, List.of(lag)) == Impact.UNKNOWN);

    world.drainAll();
    world.watch(5, second -> {});
    assertThat(world.last().stopped()).isFalse();
  }

  @Test
  void anOutageDoesNotTeachThatOutagesAreUsual() {
    world.warm().watch(7200, second -> world.writeAll(1));
    world.warm().watch(75, second -> world.writeAll(1));

    assertThat(world.last().stopped()).isTrue();
  }

  @Test
  void aConsumerDeadAtLaunchIsUnknownAndThenStopped() {
    world.drainAll();
    world.pass(600, second -> world.writeAll(1));

    assertThat(world.watch(920, second -> world.writeAll(1)))
        .allMatch(lag -> Impacts.on(0, List.of(lag)) == Impact.UNKNOWN);
    assertThat(world.last().stopped()).isTrue();
  }

  @Test
  void commitsThatStandStillOnASilentTopicAreNotMissed() {
    assertThat(world.warm().watch(8 * 3600, second -> {}))
        .allMatch(lag -> !lag.stopped() && lag.straggling().equals(List.of(false, false, false)));
  }

  @Test
  void oneUnreadRecordIsEnoughWhereTheGroupHadReadToTheEnd() {
    world.warm().write(0, 1);
    world.watch(
        75,
        second -> {
          world.write(1, 1);
          world.drain(1);
        });

    assertThat(world.last().straggling()).containsExactly(true, false, false);
  }

  @Test
  void theMarkersOfManyProducersAreNotLag() {
    world.warm().writeAll(1);
    world.drainAll();
    world.writeAll(20);

    assertNoBlame(world.watch(3600, second -> {}));
    assertThat(world.last().seconds()).containsOnly(0.0);

    world.write(0, 2);
    world.watch(10, second -> {});
    assertThat(world.last().seconds().get(0)).isBetween(5.0, 10.0);
  }

  @Test
  void whatMayBeAnAbortedTransactionIsUnknownUntilMoreFollows() {
    world.warm().openFrom.put(0, world.end(0));
    world.write(0, 500);
    assertNoBlame(world.watch(600, second -> {}));
    assertThat(world.last().straggling()).as("while it is open").containsOnly(false);

    world.openFrom.clear();
    world.write(0, 1);
    assertNoBlame(world.watch(3600, second -> {}));
    assertThat(world.last().straggling()).containsExactly(null, false, false);

    world.write(0, 500);
    world.watch(75, second -> {});
    assertThat(world.last().stopped()).isTrue();
  }

  @Test
  void aBacklogStillCountsAfterItsProducerFallsSilent() {
    world.warm().openFrom.put(0, world.end(0));
    world.write(0, 1);
    world.sample();
    world.openFrom.clear();
    world.watch(300, second -> world.writeAll(10));

    assertThat(world.watch(3600, second -> {})).allMatch(GroupLag::stopped);
  }

  @Test
  void recordsStampedLongAgoAreDatedByTheirArrival() {
    long lastYear = world.now - Duration.ofDays(365).toMillis();
    world.write(0, 100, lastYear);

    List<GroupLag> reports =
        world.watch(
            600,
            second -> {
              world.drainAll();
              world.write(0, 100, lastYear + second);
            });

    assertNoBlame(reports);
    assertThat(world.last().seconds().get(0)).isLessThan(5);
  }

  @Test
  void aBrokerOutageIsNotHeldAgainstTheGroup() {
    world.warm().watch(5, second -> world.writeAll(50));
    world.pass(1800, second -> world.fail());
    assertThat(world.last().records()).containsOnlyNulls().hasSize(3);

    assertNoBlame(world.watch(20, second -> world.writeAll(10)));
    assertThat(world.last().straggling()).containsOnlyNulls();
  }

  private void slowOnZero() {
    stuckOnZero();
    world.read(0, 5);
  }

  private void stuckOnZero() {
    world.writeAll(10);
    world.drain(1, 2);
  }

  private static void assertNoBlame(List<GroupLag> reports) {
    assertThat(reports).noneMatch(lag -> lag.stopped() || lag.straggling().contains(true));
  }
}
