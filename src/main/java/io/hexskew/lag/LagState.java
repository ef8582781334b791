package io.hexskew.lag;

import io.hexskew.model.GroupLag;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that is remembered of the lag on one topic. It is immutable, of bounded size, and stored as
 * JSON.
 *
 * @param transactional an open transaction has been seen on the topic
 */
public record LagState(
    String topicId,
    int partitions,
    boolean transactional,
    EndOffsetHistory history,
    RetentionLimits expiry,
    Map<String, GroupLagState> groups) {

  public static LagState opening(int partitions) {
    return new LagState(
        "", partitions, false, EndOffsetHistory.EMPTY, RetentionLimits.UNKNOWN, Map.of());
  }

  /**
   * @param trailingShare the straggler share of the last window's length, whatever its boundaries
   */
  public record Report(GroupLag lag, @Nullable Double trailingShare) {}

  /** The state after a sample at {@code time}, and a report on every watched group. */
  public record Step(long time, LagState state, List<Report> reports) {}

  public Step after(LagSample sample, TimestampLookup stamps, LagRule rule) {
    // Some brokers give no topic an id, and only a topic that was made again has shrunk.
    boolean same = sample.topicId().equals(topicId) && sample.logs().size() >= partitions;
    LagState before = same ? this : opening(partitions);
    long now = sample.time();
    EndOffsetHistory marks = before.history.after(sample);
    RetentionLimits limits = before.expiry.after(sample, stamps);
    boolean transactions =
        before.transactional || sample.logs().stream().anyMatch(LagSample.Log::inTransaction);
    OffsetTimeResolver dating = new OffsetTimeResolver(marks, stamps, rule, now);
    Map<String, GroupLagState> next = new TreeMap<>();
    List<Report> reports = new ArrayList<>();
    for (String name : rule.groups()) {
      GroupLagState group = before.groups.getOrDefault(name, GroupLagState.unseen(now));
      Map<Integer, Long> commits = sample.commits().get(name);
      if (commits == null) {
        reports.add(unknown(name, group, sample.logs().size(), now, rule));
      } else {
        group = group.after(commits, sample, transactions, dating, rule);
        GroupStanding standing =
            new GroupStanding(group.tracks(), sample.logs(), group.tick(), rule);
        reports.add(
            new Report(
                standing.report(name, group.shares(), group.recovery(), limits),
                group.shares().trailing(now, rule.windows())));
      }
      next.put(name, group);
    }
    return new Step(
        now,
        new LagState(sample.topicId(), sample.logs().size(), transactions, marks, limits, next),
        reports);
  }

  /** The step for a sample that failed: nothing is forgotten, and nothing is claimed. */
  public Step unreadable(long now, LagRule rule) {
    List<Report> reports = new ArrayList<>();
    for (String name : rule.groups()) {
      GroupLagState group = groups.getOrDefault(name, GroupLagState.unseen(now));
      reports.add(unknown(name, group, partitions, now, rule));
    }
    return new Step(now, this, reports);
  }

  /** What was seen earlier in the window still holds for the window. */
  private static Report unknown(
      String name, GroupLagState group, int partitions, long now, LagRule rule) {
    StragglerShares shares = group.shares().at(now, rule.windows());
    List<LagSample.Log> logs = Collections.nCopies(partitions, new LagSample.Log(0, 0, 0));
    GroupStanding nothing = new GroupStanding(Map.of(), logs, group.tick(), rule);
    return new Report(
        nothing.report(name, shares, LagRecovery.NONE, RetentionLimits.UNKNOWN), null);
  }
}
