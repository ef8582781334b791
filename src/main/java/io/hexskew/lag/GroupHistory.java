package io.hexskew.lag;

import io.hexskew.model.GroupMembers;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One group's samples over all of its topics, folded into a bounded size.
 *
 * @param partitions of the latest sample
 * @param complete that sample has all of the group's topics
 * @param lastRead a time at or after which the group is known to have read; null or 0 where nothing
 *     tells
 */
record GroupHistory(
    long time,
    List<PartitionLag> partitions,
    boolean complete,
    OffsetSeries offsets,
    MembershipHistory members,
    @Nullable Long lastRead) {
  static final GroupHistory EMPTY =
      new GroupHistory(0, List.of(), false, OffsetSeries.EMPTY, MembershipHistory.EMPTY, null);

  /**
   * @param described null where the group was not described this time
   */
  GroupHistory after(
      long now, List<PartitionLag> lags, boolean whole, @Nullable GroupMembers described) {
    boolean committed = lags.stream().anyMatch(lag -> Objects.equals(lag.sinceCommit(), 0L));
    MembershipHistory next = members.after(now, described, committed);
    OffsetSeries before = next.changedAt(now) ? OffsetSeries.EMPTY : offsets;
    return new GroupHistory(
        now,
        List.copyOf(lags),
        whole,
        before.after(now, lags),
        next,
        committed ? Long.valueOf(now) : lastRead);
  }

  /** The offsets whose times tell when a group that is far behind and silent last read. */
  List<OffsetTimeResolver.Wanted> lastReadOffsets() {
    List<OffsetTimeResolver.Wanted> offsets = new ArrayList<>();
    if (lastRead == null
        && partitions.stream()
            .anyMatch(p -> p.waited() > 0 && p.knownAge() > p.rule().longestBetweenCommits())) {
      partitions.stream()
          .filter(p -> p.committed() > p.log().start())
          .forEach(
              p -> offsets.add(new OffsetTimeResolver.Wanted(p.id(), p.committed() - 1, true)));
    }
    return offsets;
  }

  GroupHistory dated(OffsetTimeResolver times) {
    List<OffsetTimeResolver.Wanted> wanted = lastReadOffsets();
    if (wanted.isEmpty()) {
      return this;
    }
    long latest =
        wanted.stream()
            .flatMap(offset -> Stream.ofNullable(times.timeOf(offset)))
            .reduce(0L, Math::max);
    return new GroupHistory(time, partitions, complete, offsets, members, latest);
  }

  /** For how long records have waited while the group read nothing, as far as offsets tell. */
  long idleFor() {
    long oldest = partitions.stream().mapToLong(PartitionLag::knownAge).max().orElse(0);
    return Math.min(oldest, time - Objects.requireNonNullElse(lastRead, 0L));
  }
}
