package io.hexskew.lag;

import static io.hexskew.model.GroupFinding.CATCHING_UP;
import static io.hexskew.model.GroupFinding.HOT_PARTITION;
import static io.hexskew.model.GroupFinding.KEEPING_UP;
import static io.hexskew.model.GroupFinding.REBALANCING;
import static io.hexskew.model.GroupFinding.SLOW_MEMBER;
import static io.hexskew.model.GroupFinding.STOPPED;
import static io.hexskew.model.GroupFinding.STUCK;
import static io.hexskew.model.GroupFinding.TOO_SLOW;
import static io.hexskew.model.GroupFinding.UNEVEN_ASSIGNMENT;
import static io.hexskew.model.GroupFinding.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.hexskew.lag.SimulatedGroup.Member;
import io.hexskew.lag.SimulatedGroup.Partition;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.GroupView;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Groups with random rates, assignments, commit intervals and causes, each watched for 30 s. */
@Tag("long")
class RandomGroupsTest {
  private static final long MINUTE = 60_000;
  private static final List<GroupFinding> CAUSES =
      List.of(
          KEEPING_UP,
          CATCHING_UP,
          HOT_PARTITION,
          UNEVEN_ASSIGNMENT,
          SLOW_MEMBER,
          STUCK,
          TOO_SLOW,
          REBALANCING,
          STOPPED);

  private record Outcome(GroupFinding cause, double capacity, long commitInterval, GroupView view) {
    GroupFinding found() {
      return view.diagnosis().finding();
    }

    @Override
    public String toString() {
      return "%n%s, commits every %d ms, capacity %.0f: %s"
          .formatted(cause, commitInterval, capacity, view.diagnosis().summary());
    }
  }

  @Test
  void ofAThousandNearlyAllAreRightAndTheRestUnknown() {
    SplittableRandom random = new SplittableRandom(20);
    List<Outcome> outcomes = IntStream.range(0, 1000).mapToObj(i -> outcome(random)).toList();

    List<Outcome> missed = outcomes.stream().filter(o -> o.found() != o.cause()).toList();
    assertThat(missed).filteredOn(o -> o.found() != UNKNOWN).hasSizeLessThanOrEqualTo(10);
    assertThat(missed).hasSizeLessThanOrEqualTo(50);
    assertThat(outcomes)
        .filteredOn(o -> o.view().capacity() != null)
        .hasSizeGreaterThan(400)
        .allSatisfy(
            o ->
                assertThat(o.view().capacity())
                    .as("%s", o)
                    .isCloseTo(o.capacity(), withinPercentage(15)));
  }

  private static Outcome outcome(SplittableRandom random) {
    GroupFinding cause = CAUSES.get(random.nextInt(CAUSES.size()));
    double capacity = 50 * Math.pow(100, random.nextDouble());
    SimulatedGroup group = new SimulatedGroup("g", 1_800_000_000_000L, random);
    // Kafka's default is the most common. One in forty commits too rarely for 30 s to tell.
    long[] intervals = {250, 1000, 1000, 2000, 5000, 5000, 5000, 5000, 5000, 10_000};
    group.commitInterval =
        random.nextInt(40) == 0
            ? random.nextLong(MINUTE, 5 * MINUTE)
            : intervals[random.nextInt(intervals.length)];
    group.fetchSize = random.nextInt(500, 5000);
    int members = random.nextInt(cause == TOO_SLOW || cause == CATCHING_UP ? 1 : 2, 7);
    if (cause == UNEVEN_ASSIGNMENT) {
      // The range assignor gives the first members a partition of each small topic.
      int partitions = random.nextInt(1, members / 2 + 1);
      int topics = random.nextInt(3, 9);
      double load = capacity * random.nextDouble(1.3, 1.7);
      IntStream.range(0, topics)
          .forEach(t -> group.topic(rates(partitions, load / topics, random)));
    } else {
      group.assignor = random.nextBoolean() ? "range" : "roundrobin";
      int topics = random.nextInt(1, 4);
      int each = random.nextInt(1, 4);
      double load =
          capacity
              * (cause == TOO_SLOW ? random.nextDouble(1.3, 2.5) : random.nextDouble(0.3, 0.7));
      IntStream.range(0, topics)
          .forEach(t -> group.topic(rates(members * each, load / topics / each, random)));
    }
    group.members(members, capacity);
    group.pass(MINUTE);

    Member member = group.members.get(random.nextInt(members));
    Partition partition = group.partitions.get(random.nextInt(group.partitions.size()));
    long lasted = random.nextLong(8 * MINUTE, 20 * MINUTE);
    switch (cause) {
      case HOT_PARTITION -> partition.rate = capacity * random.nextDouble(1.25, 3);
      case SLOW_MEMBER ->
          member.capacity =
              member.held.stream().mapToDouble(p -> p.rate).sum() * random.nextDouble(0.3, 0.65);
      case STUCK -> {
        partition.poisoned = true;
        boolean whole = random.nextBoolean();
        group.members.forEach(m -> m.blocksAsAWhole = whole);
      }
      case STOPPED, CATCHING_UP, REBALANCING -> group.members.forEach(m -> m.running = false);
      default -> {}
    }
    group.pass(lasted);
    if (cause == CATCHING_UP || cause == REBALANCING) {
      group.members.forEach(m -> m.running = true);
      group.pass(random.nextLong(10_000, MINUTE));
    }
    int period = random.nextInt(3, 10);
    GroupView view =
        Observed.why(
            group,
            30,
            () -> {
              if (cause == REBALANCING && group.now() / 1000 % period == 0) {
                member.generation++;
              }
            });
    return new Outcome(cause, capacity, group.commitInterval, view);
  }

  private static double[] rates(int partitions, double mean, SplittableRandom random) {
    return random.doubles(partitions, 0.85 * mean, 1.15 * mean).toArray();
  }
}
