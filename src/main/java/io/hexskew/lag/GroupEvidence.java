package io.hexskew.lag;

import io.hexskew.model.GroupFinding;
import org.jspecify.annotations.Nullable;

/**
 * A finding and where it shows.
 *
 * @param partition the one to look at; null where the group has none
 * @param member who holds it
 * @param doubt why the finding is {@code UNKNOWN}
 */
record GroupEvidence(
    GroupFinding finding,
    @Nullable PartitionLag partition,
    GroupLoad.@Nullable Member member,
    @Nullable Doubt doubt) {

  enum Doubt {
    UNREADABLE,
    NO_COMMITS,
    UNDATED,
    MARKERS,
    FEW_COMMITS,
    NO_MEMBERS
  }

  static GroupEvidence at(GroupFinding finding, GroupLoad.Member member) {
    return new GroupEvidence(finding, member.worst(), member, null);
  }

  static GroupEvidence unknown(Doubt doubt, GroupLoad.@Nullable Member member) {
    return new GroupEvidence(
        GroupFinding.UNKNOWN, member == null ? null : member.worst(), member, doubt);
  }
}
