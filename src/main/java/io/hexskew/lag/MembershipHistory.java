package io.hexskew.lag;

import io.hexskew.model.GroupMembers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a group's members have come and gone.
 *
 * @param latest null until the group has been described
 * @param stable the latest outside a rebalance, in which the brokers may show no assignment
 * @param changes the last few times at which the members were others than before
 * @param rebalancingSince null outside a rebalance
 * @param commitsWhileEmpty since the group last had a member
 */
record MembershipHistory(
    @Nullable GroupMembers latest,
    @Nullable GroupMembers stable,
    long describedAt,
    List<Long> changes,
    @Nullable Long rebalancingSince,
    int commitsWhileEmpty) {
  static final MembershipHistory EMPTY = new MembershipHistory(null, null, 0, List.of(), null, 0);

  /** A member that restarts makes two changes. */
  private static final int CHANGES = 3;

  /** Three times the default {@code max.poll.interval.ms}, after which a slow member is removed. */
  private static final long REMEMBERED = 900_000;

  /** Longer than a healthy rebalance takes. */
  private static final long LONG_REBALANCE = 20_000;

  MembershipHistory after(long now, @Nullable GroupMembers described, boolean committed) {
    GroupMembers next = described == null ? latest : described;
    boolean empty = next != null && next.members().isEmpty();
    int commits = empty ? Math.min(CHANGES, commitsWhileEmpty + (committed ? 1 : 0)) : 0;
    if (described == null) {
      return new MembershipHistory(latest, stable, describedAt, changes, rebalancingSince, commits);
    }
    List<Long> times = new ArrayList<>(changes);
    if (latest != null && !ids(latest).equals(ids(described))) {
      times.add(now);
    }
    return new MembershipHistory(
        described,
        described.rebalancing() ? stable : described,
        now,
        List.copyOf(times.subList(Math.max(0, times.size() - CHANGES), times.size())),
        !described.rebalancing()
            ? null
            : rebalancingSince == null ? Long.valueOf(now) : rebalancingSince,
        commits);
  }

  boolean changedAt(long time) {
    return changes.contains(time);
  }

  /** Several changes, of which the next is under way or not overdue; or a rebalance without end. */
  boolean keepChanging(long now) {
    if (rebalancingSince != null && now - rebalancingSince >= LONG_REBALANCE) {
      return true;
    }
    List<Long> recent = changes.stream().filter(time -> now - time <= REMEMBERED).toList();
    if (recent.size() < CHANGES) {
      return false;
    }
    long last = recent.get(CHANGES - 1);
    return rebalancingSince != null
        || now - last <= Math.max(LONG_REBALANCE / 2, 2 * (last - recent.get(0)));
  }

  /**
   * Whether its members have all left. One commit may be a member's last, but more come from
   * consumers that assign their own partitions under the group's name.
   */
  boolean allLeft() {
    return latest != null
        && latest.protocol() != GroupMembers.Protocol.SIMPLE
        && latest.members().isEmpty()
        && commitsWhileEmpty < 2;
  }

  private static List<String> ids(GroupMembers group) {
    return group.members().stream().map(GroupMembers.Member::id).toList();
  }
}
