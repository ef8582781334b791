package io.hexskew.lag;

import static io.hexskew.lag.GroupEvidence.at;
import static io.hexskew.lag.GroupEvidence.unknown;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hexskew.lag.GroupEvidence.Doubt;
import io.hexskew.lag.GroupLoad.Member;
import io.hexskew.model.GroupDiagnosis.Trend;
import io.hexskew.model.GroupFinding;
import io.hexskew.model.GroupMembers;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides why a group is behind. Members are judged before partitions: a busy member drains one
 * partition while its others stand still, and those are not stuck.
 */
record GroupRules(GroupHistory history, GroupLoad load) {
  private static final long ABANDONED_AFTER = Duration.ofDays(1).toMillis();

  /** Rates that differ by less are within the error of their measurement. */
  private static final double RATE_ERROR = 0.05;

  /** A hot partition takes this many times the mean of its topic's others. */
  private static final double HOT = 1.5;

  /** A slow member handles less than this part of what its peers do. */
  private static final double SLOW = 0.7;

  /** An overloaded member receives this many times the mean of all members. */
  private static final double OVERLOADED = 1.1;

  GroupEvidence evidence() {
    Member worst = load.members().stream().max(Member.BY_LAG).orElse(null);
    if (worst != null
        && history.members().keepChanging(history.time())
        && worst.worst().isOverdue()) {
      return at(GroupFinding.REBALANCING, worst);
    }
    if (worst != null && isOlderThanRetention()) {
      return at(GroupFinding.ABANDONED, worst);
    }
    if (worst != null && history.members().allLeft() && worst.worst().isOverdue()) {
      return stopped(worst);
    }
    if (!history.complete()) {
      return unknown(Doubt.UNREADABLE, worst);
    }
    if (worst == null) {
      return unknown(Doubt.NO_COMMITS, null);
    }
    if (!worst.isBehind()) {
      return load.partitions().anyMatch(partition -> partition.age() == null)
          ? unknown(Doubt.UNDATED, worst)
          : at(GroupFinding.KEEPING_UP, worst);
    }
    GroupMembers group = history.members().stable();
    if (group == null) {
      return unknown(
          history.members().latest() == null ? Doubt.UNREADABLE : Doubt.FEW_COMMITS, worst);
    }
    if (group.members().isEmpty() && isSilent()) {
      return stopped(worst);
    }
    return stuck(group).orElseGet(() -> byRates(group, worst));
  }

  /** Null where the member's rates are not known. */
  static @Nullable Trend trend(Member member) {
    if (member.in() == null || member.out() == null) {
      return null;
    }
    if (member.out() > (1 + RATE_ERROR) * member.in()) {
      return Trend.FALLING;
    }
    return member.in() > (1 + RATE_ERROR) * member.out() ? Trend.RISING : Trend.STEADY;
  }

  private GroupEvidence stopped(Member worst) {
    return at(
        history.idleFor() > ABANDONED_AFTER ? GroupFinding.ABANDONED : GroupFinding.STOPPED, worst);
  }

  /** No member, no commit, and retention has overtaken it on every partition that has records. */
  private boolean isOlderThanRetention() {
    GroupMembers group = history.members().latest();
    List<PartitionLag> unread = load.partitions().filter(p -> p.waited() > 0).toList();
    return group != null
        && group.members().isEmpty()
        && load.partitions().allMatch(p -> p.sinceCommit() == null)
        && !unread.isEmpty()
        && unread.stream().allMatch(PartitionLag::lostRecords)
        && load.partitions().noneMatch(p -> p.committed() > p.log().start());
  }

  /** Whether the whole group has gone without a commit for longer than it usually does. */
  private boolean isSilent() {
    OptionalLong sinceCommit =
        load.partitions()
            .flatMap(partition -> Stream.ofNullable(partition.sinceCommit()))
            .mapToLong(Long::longValue)
            .min();
    if (sinceCommit.isEmpty()) {
      return load.partitions()
          .anyMatch(
              p ->
                  p.missedCommits()
                      || (p.behind()
                          && p.waited() > 0
                          && !p.mayBeAborted()
                          && history.idleFor() > p.rule().longestBetweenCommits()));
    }
    // Its last commit anywhere came no later than early in the wait.
    return load.partitions()
        .anyMatch(
            p -> p.missedCommits() && sinceCommit.getAsLong() >= p.waited() - p.patience() / 2);
  }

  private Optional<GroupEvidence> stuck(GroupMembers group) {
    OptionalLong interval = history.offsets().commitInterval();
    boolean silent = !group.members().isEmpty() && isSilent();
    return load.behind().stream()
        .filter(
            member ->
                member.partitions().stream()
                    .filter(PartitionLag::behind)
                    .allMatch(partition -> standsStill(partition, interval, silent)))
        .filter(member -> !mayHoldNoRecords(member))
        .max(Member.BY_LAG)
        .map(member -> at(GroupFinding.STUCK, member));
  }

  /**
   * A partition that has shown commits is held to its own cadence, and another to the group's. A
   * member with a backlog polls full batches and commits less often than its peers, so it gets at
   * least a third of the threshold.
   */
  private static boolean standsStill(
      PartitionLag partition, OptionalLong interval, boolean silent) {
    if (partition.missedCommits() || partition.sinceCommit() != null) {
      return partition.missedCommits();
    }
    return partition.waited() >= partition.rule().threshold() / 3
        && (silent || (interval.isPresent() && partition.waited() > 2 * interval.getAsLong()));
  }

  private static boolean mayHoldNoRecords(Member member) {
    return member.partitions().stream()
        .filter(PartitionLag::behind)
        .allMatch(p -> !p.missedCommits() && (p.mayBeMarkers() || p.mayBeAborted()));
  }

  private GroupEvidence byRates(GroupMembers group, Member worst) {
    List<Member> losing =
        load.behind().stream()
            .filter(member -> trend(member) == Trend.RISING || trend(member) == Trend.STEADY)
            .filter(Member::worksOnBacklog)
            .sorted(Member.BY_LAG.reversed())
            .toList();
    if (losing.isEmpty()) {
      return load.behind().stream()
          .filter(member -> trend(member) == null || !member.worksOnBacklog())
          .max(Member.BY_LAG)
          .map(
              member ->
                  unknown(
                      mayHoldNoRecords(member) && member.worst().waited() > 0
                          ? Doubt.MARKERS
                          : Doubt.FEW_COMMITS,
                      member))
          .orElseGet(() -> at(GroupFinding.CATCHING_UP, worst));
    }
    boolean few = 2 * losing.size() <= load.members().size() && !group.members().isEmpty();
    for (Member member : losing) {
      if (few && isSlow(member)) {
        return at(GroupFinding.SLOW_MEMBER, member);
      }
      Optional<PartitionLag> hot = hotPartition(member);
      if (hot.isPresent()) {
        return new GroupEvidence(GroupFinding.HOT_PARTITION, hot.get(), member, null);
      }
    }
    Member first = losing.get(0);
    boolean everywhere = isBehindOnMostPartitions();
    if (group.members().isEmpty()) {
      return everywhere ? at(GroupFinding.TOO_SLOW, first) : unknown(Doubt.NO_MEMBERS, first);
    }
    double mean = load.total() / group.members().size();
    if (mean < requireNonNull(load.capacity())) {
      for (Member member : losing) {
        if (requireNonNull(member.in()) > OVERLOADED * mean) {
          return at(GroupFinding.UNEVEN_ASSIGNMENT, member);
        }
      }
    }
    // What is left is a fair share that some members cannot handle.
    boolean peersHandleMore =
        few && requireNonNull(first.out()) < GroupSize.UTILISATION * peers(first);
    return at(
        !everywhere && peersHandleMore ? GroupFinding.SLOW_MEMBER : GroupFinding.TOO_SLOW, first);
  }

  private boolean isSlow(Member member) {
    return requireNonNull(member.out()) < SLOW * peers(member);
  }

  /**
   * What another member is known to handle: the capacity of one behind, or the most of the rest.
   */
  double peers(Member member) {
    List<Member> others =
        load.members().stream()
            .filter(other -> !Objects.equals(other.who(), member.who()))
            .toList();
    Double capacity = GroupLoad.median(others.stream().filter(Member::isBehind).map(Member::out));
    return others.stream()
        .filter(other -> !other.isBehind())
        .flatMap(other -> Stream.ofNullable(other.out()))
        .reduce(requireNonNullElse(capacity, 0.0), Math::max);
  }

  /** One that would be too much for the member alone, in a topic whose usual one would not. */
  private Optional<PartitionLag> hotPartition(Member member) {
    double capacity = requireNonNull(member.out());
    return member.partitions().stream()
        .filter(partition -> load.in(partition) > GroupSize.UTILISATION * capacity)
        .sorted(Comparator.comparingDouble(load::in).reversed())
        .filter(
            partition -> {
              List<Double> others =
                  load.partitions()
                      .filter(
                          p ->
                              p.id().topic().equals(partition.id().topic())
                                  && !p.id().equals(partition.id()))
                      .map(load::in)
                      .toList();
              // Some clients commit nothing on a partition that has never had a record.
              int unread = partition.partitionsInTopic() - 1 - others.size();
              double sum = others.stream().mapToDouble(Double::doubleValue).sum();
              long tooMuch = others.stream().filter(rate -> rate > capacity).count();
              int count = others.size() + unread;
              return count > 0 && load.in(partition) > HOT * sum / count && 2 * tooMuch < count;
            })
        .findFirst();
  }

  private boolean isBehindOnMostPartitions() {
    List<PartitionLag> busy = load.partitions().filter(p -> p.behind() || load.in(p) > 0).toList();
    return 2 * busy.stream().filter(PartitionLag::behind).count() > busy.size();
  }
}
