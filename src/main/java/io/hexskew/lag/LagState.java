package io.hexskew.lag;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.GroupLag;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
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
  public record Step(long time, LagState state, List<Report> reports) {
    /** With the reports on these groups alone. */
    public Step only(Set<String> groups) {
      return new Step(
          time,
          state,
          reports.stream().filter(report -> groups.contains(report.lag().group())).toList());
    }
  }

  /** With the sample's offsets. What they leave to be dated is wanted of {@code times}. */
  LagState followed(
      String topic,
      LagSample sample,
      OffsetTimeResolver times,
      TimestampLookup stamps,
      LagRule rule) {
    LagState before = isOf(sample) ? this : opening(partitions);
    EndOffsetHistory ends = before.history.after(sample);
    boolean transactions =
        before.transactional || sample.logs().stream().anyMatch(LagSample.Log::inTransaction);
    Map<String, GroupLagState> next = new TreeMap<>();
    for (String name : rule.groups()) {
      GroupLagState group = before.groups.getOrDefault(name, GroupLagState.unseen(sample.time()));
      Map<Integer, Long> commits = sample.commits().get(name);
      if (commits != null) {
        group = group.followed(commits, sample, transactions, rule);
        group
            .undated(topic, sample.logs())
            .values()
            .forEach(wanted -> times.want(wanted, ends, rule));
      }
      next.put(name, group);
    }
    return new LagState(
        sample.topicId(),
        sample.logs().size(),
        transactions,
        ends,
        before.expiry.after(topic, sample, stamps),
        next);
  }

  /** Some brokers give no topic an id, and only a topic that was made again has shrunk. */
  boolean isOf(LagSample sample) {
    return sample.topicId().equals(topicId) && sample.logs().size() >= partitions;
  }

  LagState dated(String topic, LagSample sample, OffsetTimeResolver times, LagRule rule) {
    Map<String, GroupLagState> next = new TreeMap<>(groups);
    next.replaceAll(
        (name, group) ->
            sample.commits().containsKey(name)
                ? group.dated(topic, sample.logs(), times, rule)
                : group);
    return with(next);
  }

  /** The partitions on which a group of the sample has a commit. */
  List<PartitionLag> lagOf(String name, String topic, LagSample sample, LagRule rule) {
    GroupLagState group = requireNonNull(groups.get(name));
    List<PartitionLag> lags = new ArrayList<>();
    group
        .tracks()
        .forEach(
            (p, track) ->
                lags.add(
                    track.lag(
                        new TopicPartition(topic, p),
                        sample.logs(),
                        transactional,
                        group.tick(),
                        rule)));
    return lags;
  }

  /**
   * Reports on each group of the rule. Of one that could not be read, nothing is forgotten and
   * nothing is claimed, but what was seen earlier in the window still holds for the window.
   *
   * @param sample null where the topic could not be read
   */
  Step judged(
      String topic,
      long now,
      @Nullable LagSample sample,
      Map<String, Diagnosed> diagnoses,
      LagRule rule) {
    Map<String, GroupLagState> next = new TreeMap<>();
    List<Report> reports = new ArrayList<>();
    for (String name : rule.groups()) {
      GroupLagState group = groups.getOrDefault(name, GroupLagState.unseen(now));
      Diagnosed diagnosed = requireNonNull(diagnoses.get(name));
      if (sample == null || !sample.commits().containsKey(name)) {
        List<LagSample.Log> logs = Collections.nCopies(partitions, new LagSample.Log(0, 0, 0));
        GroupFigures none = new GroupFigures(Map.of(), logs, group.tick(), false, rule);
        StragglerShares shares = group.shares().at(now, rule.windows());
        reports.add(
            new Report(
                none.report(diagnosed, topic, shares, LagRecovery.NONE, RetentionLimits.UNKNOWN),
                null));
      } else {
        GroupFigures figures =
            new GroupFigures(
                group.tracks(), sample.logs(), group.tick(), diagnosed.isStoppedOn(topic), rule);
        group = group.judged(figures, rule);
        reports.add(
            new Report(
                figures.report(diagnosed, topic, group.shares(), group.recovery(), expiry),
                group.shares().trailing(now, rule.windows())));
      }
      next.put(name, group);
    }
    // A topic that no group reads is not sampled, so its history would only grow stale.
    return new Step(now, next.isEmpty() ? opening(partitions) : with(next), reports);
  }

  private LagState with(Map<String, GroupLagState> next) {
    return new LagState(topicId, partitions, transactional, history, expiry, next);
  }
}
