package io.hexskew.lag;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.hexskew.model.GroupDiagnosis;
import io.hexskew.model.GroupDiagnosis.Trend;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.GroupLag;
import io.hexskew.model.GroupMembers;
import io.hexskew.model.GroupView;
import io.hexskew.model.Impact;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Single cases on a simulated group: their words, their steps, and what they mean for an alert. */
class GroupFindingsTest {
  private static final long MINUTE = 60_000;

  private final SimulatedGroup group =
      new SimulatedGroup("billing", 1_800_000_000_000L, new SplittableRandom(1));

  @Test
  void aHotPartitionExplainsTheOthersOfItsMemberAndDrainsOnceItIsSpread() {
    group.topic(140, 10, 10, 10, 10, 10, 10, 10).members(4, 90).pass(30 * MINUTE);

    GroupView view = Observed.why(group);

    assertThat(view.diagnosis())
        .returns(GroupFinding.HOT_PARTITION, GroupDiagnosis::finding)
        .returns(0, GroupDiagnosis::partition)
        .returns("m00", GroupDiagnosis::member)
        .returns(Trend.RISING, GroupDiagnosis::trend)
        .returns(null, GroupDiagnosis::membersNeeded);
    assertThat(view.diagnosis().summary())
        .matches(
            "billing is \\d+m behind and falling further, on billing-a partition 0 only\\. m00 \\(10.0.0.1\\) receives 1\\d\\d records/s and handles \\d\\d\\..*")
        .endsWith(GroupFinding.HOT_PARTITION.step());
    group.partitions.forEach(partition -> partition.rate = 210.0 / 8);
    assertDrains();
  }

  @Test
  void membersThatHoldEightEightEightAndNothingNeedAnotherAssignor() {
    for (int topic = 0; topic < 8; topic++) {
      group.topic(16, 16, 16);
    }
    group.members(6, 100).pass(30 * MINUTE);

    GroupDiagnosis found = Observed.why(group).diagnosis();

    assertThat(found.finding()).isEqualTo(GroupFinding.UNEVEN_ASSIGNMENT);
    assertThat(found.inRate()).isCloseTo(128, withinPercentage(10));
    assertThat(found.membersNeeded()).isEqualTo(6);
    assertThat(found.summary())
        .contains("It holds 8 partitions, 3 of 6 members hold none", "RoundRobinAssignor");
    group.assignor = "roundrobin";
    group.members(6, 100);
    assertDrains();
  }

  @ParameterizedTest
  @ValueSource(strings = {"range", "roundrobin"})
  void aGroupThatIsTooSlowDrainsWithTheMembersThatItIsToldAndNotWithOneFewer(String assignor) {
    group.assignor = assignor;
    group.topic(40, 40, 40, 40, 40, 40, 40, 40, 40, 40, 40, 40).members(3, 100).pass(15 * MINUTE);

    GroupDiagnosis found = Observed.why(group).diagnosis();

    assertThat(found.finding()).isEqualTo(GroupFinding.TOO_SLOW);
    // Five would handle the sum, but one of them would hold three partitions.
    assertThat(found.membersNeeded()).isEqualTo(6);
    assertThat(found.summary())
        .endsWith("It needs 6 members, and has 3; there are partitions for them.");
    group.members(5, 100).pass(30 * MINUTE);
    assertThat(Observed.why(group).diagnosis().trend()).isEqualTo(Trend.RISING);
    group.members(6, 100);
    assertDrains();
  }

  @Test
  void aGroupThatNeedsMoreMembersThanItHasPartitionsIsToldSo() {
    group.topic(250, 250).members(2, 100).pass(15 * MINUTE);

    assertThat(Observed.why(group).diagnosis().summary())
        .endsWith(
            "It needs 6 members, and has 2, but there are only 2 partitions for them, so add partitions too.");
  }

  @Test
  void theTimeToCatchUpComesTrue() {
    group.topic(50, 50).members(2, 200);
    group.members.forEach(member -> member.running = false);
    group.pass(30 * MINUTE);
    group.members.forEach(member -> member.running = true);

    GroupDiagnosis found = Observed.why(group).diagnosis();

    assertThat(found.finding()).isEqualTo(GroupFinding.CATCHING_UP);
    assertThat(found.catchUpSeconds()).isCloseTo(30 * 60 * 50 / 150.0 - 30, withinPercentage(10));
  }

  @Test
  void commitsEveryFiveMinutesAreUnknownInHalfAMinuteAndJudgedInEleven() {
    group.commitInterval = 5 * MINUTE;
    group.topic(140, 10, 10, 10).members(4, 90).pass(30 * MINUTE);

    assertThat(Observed.why(group).diagnosis().summary()).endsWith(GroupFinding.UNKNOWN.step());
    GroupView view = Observed.why(group, 11 * 60, () -> {});
    assertThat(view.diagnosis().finding()).isEqualTo(GroupFinding.HOT_PARTITION);
    assertThat(view.capacity()).isCloseTo(90, withinPercentage(5));
  }

  @ParameterizedTest
  @ValueSource(longs = {1_000, 5_000, 60_000, 300_000})
  void aWatchHoldsEachFindingWithoutFlapping(long commitInterval) {
    group.commitInterval = commitInterval;
    group.topic(20, 20, 20, 20).topic(10, 10, 10, 10).members(4, 90);
    Observed watch = new Observed(group);
    assertSettlesOn(GroupFinding.KEEPING_UP, null, watch);

    group.partitions.get(1).rate = 140;
    assertSettlesOn(GroupFinding.HOT_PARTITION, Trend.RISING, watch);

    group.partitions.get(1).rate = 60;
    assertSettlesOn(GroupFinding.CATCHING_UP, Trend.FALLING, watch);

    group.partitions.get(2).poisoned = true;
    assertSettlesOn(GroupFinding.STUCK, Trend.RISING, watch);

    group.members.forEach(member -> member.running = false);
    assertSettlesOn(GroupFinding.STOPPED, null, watch);
  }

  @Test
  void aGroupsOnlyMemberThatIsBlockedIsStuckAndNotStopped() {
    group.topic(20).members(1, 90);
    Observed watch = new Observed(group);
    watch.watch(120);
    group.partitions.get(0).poisoned = true;

    GroupView view = last(watch.watch(120));

    assertThat(view.diagnosis().finding()).isEqualTo(GroupFinding.STUCK);
    assertThat(view.diagnosis().offset()).isEqualTo(group.partitions.get(0).committed);
    assertThat(view.diagnosis().summary()).contains("since 08:0");
    assertThat(view.lag().get("billing-a"))
        .returns(false, GroupLag::stopped)
        .returns("m00", GroupLag::member);
  }

  @Test
  void aMemberThatIsBlockedOnOnePartitionIsNeverCalledTooSlowHoweverShortTheLook() {
    group.topic(1, 1, 1, 1, 1, 1).members(1, 90);
    group.members.get(0).blocksAsAWhole = false;
    group.pass(MINUTE);
    group.partitions.get(4).poisoned = true;
    group.pass(12 * MINUTE);

    for (int seconds = 1; seconds < 30; seconds++) {
      assertThat(Observed.why(group, seconds, () -> {}).diagnosis().finding())
          .as("in %s s", seconds)
          .isIn(GroupFinding.UNKNOWN, GroupFinding.STUCK);
    }
    assertThat(Observed.why(group).diagnosis().finding()).isEqualTo(GroupFinding.STUCK);
  }

  @Test
  void oldCommitsOnATopicThatNoMemberReadsAreNotLag() {
    group.topic(20, 20).topic(20, 20).members(2, 90).pass(MINUTE);
    group.members.forEach(member -> member.held.removeIf(p -> p.id.topic().equals("billing-b")));
    group.pass(60 * MINUTE);

    GroupView view = Observed.why(group);

    assertThat(view.diagnosis().summary())
        .isEqualTo("billing keeps up. It has old commits on billing-b, which it no longer reads.");
    assertThat(view.behind()).isEmpty();
    assertThat(view.lag().values()).extracting(GroupLag::stopped).containsExactly(false, true);
  }

  @Test
  void aGroupWithoutMembersIsRunningWhileItIsCurrentOnABusyPartition() {
    group.protocol = GroupMembers.Protocol.SIMPLE;
    group.commitInterval = 5 * MINUTE;
    group.topic(140, 10).members(2, 90).pass(60 * MINUTE);
    assertThat(Observed.why(group, 2, () -> {}).diagnosis().finding())
        .isEqualTo(GroupFinding.UNKNOWN);

    group.members.forEach(member -> member.running = false);
    group.pass(10 * MINUTE);
    assertThat(Observed.why(group, 2, () -> {}).diagnosis().finding())
        .isEqualTo(GroupFinding.STOPPED);
  }

  @Test
  void oneCommitByAConsumerThatHasLeftSaysNothingAboutTheSkew() {
    group.topic(140, 10, 10, 10).members(1, 1000);
    group.members.get(0).running = false;
    group.pass(30 * MINUTE);
    Observed watch = new Observed(group);
    watch.watch(60);
    group.partitions.forEach(p -> p.committed = p.id.partition() == 0 ? 10 : p.end);
    GroupLag absorbing = new World(4).warm().last();

    assertThat(watch.watch(1200))
        .map(view -> List.of(view.lag().get("billing-a"), absorbing))
        .allMatch(
            groups -> Impacts.on(0, groups) == Impact.ABSORBED && !Impacts.straining(0, groups));
  }

  @Test
  void aGroupThatIsAsFarBehindOnTheCoolPartitionsSaysNothingAboutTheSkew() {
    group.topic(300, 200, 200, 200).members(4, 90);

    GroupLag lag = last(new Observed(group).watch(1190)).lag().get("billing-a");

    assertThat(lag.finding()).isEqualTo(GroupFinding.TOO_SLOW);
    assertThat(lag.straggling()).containsOnly(true);
    assertThat(Impacts.on(0, List.of(lag))).isEqualTo(Impact.UNKNOWN);
    assertThat(Impacts.straining(0, List.of(lag))).isFalse();
  }

  @Test
  void aHotPartitionThatHoldsUpAllOfItsMembersOthersStillCounts() {
    group.fetchSize = 20_000;
    group.topic(140, 10, 10, 10).members(1, 90);

    assertThat(new Observed(group).watch(1800).subList(200, 360))
        .allMatch(view -> Impacts.on(0, view.lag().values()) == Impact.LAGGING);
  }

  private void assertDrains() {
    assertThat(Observed.why(group).diagnosis().finding()).isEqualTo(GroupFinding.CATCHING_UP);
    group.pass(180 * MINUTE);
    assertThat(Observed.why(group).diagnosis().finding()).isEqualTo(GroupFinding.KEEPING_UP);
  }

  /** Within twenty minutes, and then for fifteen. */
  private static void assertSettlesOn(GroupFinding finding, Trend trend, Observed watch) {
    watch.watch(20 * 60);
    assertThat(watch.watch(15 * 60))
        .map(GroupView::diagnosis)
        .allSatisfy(
            found ->
                assertThat(found)
                    .as(found.summary())
                    .returns(finding, GroupDiagnosis::finding)
                    .returns(trend, GroupDiagnosis::trend));
  }

  private static GroupView last(List<GroupView> views) {
    return views.get(views.size() - 1);
  }
}
