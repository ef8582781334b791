package io.hexskew.lag;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.GroupLag;
import io.hexskew.model.GroupMembers;
import io.hexskew.model.GroupView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * Follows groups over all of their topics from one sample to the next, and diagnoses each. It
 * remembers only the topics and groups of the latest sample.
 */
public final class LagMonitor {
  /** Members matter once a group is behind, so one that keeps up is described only this often. */
  private static final long MEMBERS_FRESH_FOR = 60_000;

  private static final long LOOK_UPS_KEPT_FOR = 600_000;

  /** What the monitor asks of the brokers, once it has seen a sample. */
  public interface Cluster extends TimestampLookup {
    /** A group that cannot be described is absent. */
    Map<String, GroupMembers> members(Collection<String> groups);
  }

  private final Map<String, LagState> states = new HashMap<>();
  private final Map<String, GroupHistory> histories = new HashMap<>();
  private final Map<TopicPartition, NavigableMap<Long, TimestampLookup.Stamp>> lookUps =
      new HashMap<>();
  private long lookUpsSince;

  /** Goes on from a stored state. Rates are not stored, and take a few commits to measure again. */
  public void restore(String topic, LagState state) {
    states.put(topic, state);
  }

  /** The groups that the latest sample had on a topic. */
  public Set<String> groupsOn(String topic) {
    return state(topic).groups().keySet();
  }

  /** The offsets by which each partition of a sampled topic has lately grown. */
  public long[] arrivals(String topic) {
    return state(topic).history().growth();
  }

  public Set<String> topics() {
    return Set.copyOf(states.keySet());
  }

  /**
   * @param groups all that are to be diagnosed, with those that have no topic
   * @param unreadable those whose commits could not be read
   * @param rules for each topic of those groups
   * @param samples by topic; one that could not be read is absent
   */
  public LagRound after(
      long now,
      Set<String> groups,
      Set<String> unreadable,
      Map<String, LagRule> rules,
      Map<String, LagSample> samples,
      Cluster cluster) {
    states.keySet().retainAll(rules.keySet());
    histories.keySet().retainAll(groups);
    forgetOldLookUps(now, samples);
    follow(now, rules, samples, cluster);
    Map<String, Diagnosed> diagnoses = diagnose(now, groups, unreadable, rules, samples, cluster);

    Map<String, LagState.Step> steps = new TreeMap<>();
    Map<String, SortedMap<String, GroupLag>> lags = new HashMap<>();
    rules.forEach(
        (topic, rule) -> {
          LagState.Step step = state(topic).judged(topic, now, samples.get(topic), diagnoses, rule);
          states.put(topic, step.state());
          steps.put(topic, step);
          for (LagState.Report report : step.reports()) {
            lags.computeIfAbsent(report.lag().group(), g -> new TreeMap<>())
                .put(topic, report.lag());
          }
        });
    Map<String, GroupView> views = new TreeMap<>();
    diagnoses.forEach(
        (group, found) ->
            views.put(
                group,
                new GroupView(
                    found.diagnosis(),
                    lags.getOrDefault(group, new TreeMap<>()),
                    found.behind(),
                    history(group).members().latest(),
                    found.capacity())));
    return new LagRound(now, steps, views);
  }

  /** The round for a sample that failed as a whole. */
  public LagRound unreadable(long now, Set<String> groups, Map<String, LagRule> rules) {
    Cluster silent =
        new Cluster() {
          @Override
          public Map<String, GroupMembers> members(Collection<String> unused) {
            return Map.of();
          }

          @Override
          public Map<TopicPartition, Stamp> firstSince(Map<TopicPartition, Long> unused) {
            return Map.of();
          }
        };
    return after(now, groups, groups, rules, Map.of(), silent);
  }

  private void follow(
      long now, Map<String, LagRule> rules, Map<String, LagSample> samples, Cluster cluster) {
    OffsetTimeResolver times = new OffsetTimeResolver(now, lookUps);
    samples.forEach(
        (topic, sample) ->
            states.put(
                topic,
                state(topic)
                    .followed(topic, sample, times, cluster, requireNonNull(rules.get(topic)))));
    times.lookUp(cluster);
    samples.forEach(
        (topic, sample) ->
            states.put(
                topic, state(topic).dated(topic, sample, times, requireNonNull(rules.get(topic)))));
  }

  private Map<String, Diagnosed> diagnose(
      long now,
      Set<String> groups,
      Set<String> unreadable,
      Map<String, LagRule> rules,
      Map<String, LagSample> samples,
      Cluster cluster) {
    Map<String, List<PartitionLag>> partitions = new HashMap<>();
    groups.forEach(group -> partitions.put(group, new ArrayList<>()));
    Set<String> incomplete = new HashSet<>(unreadable);
    new TreeMap<>(rules)
        .forEach(
            (topic, rule) -> {
              LagSample sample = samples.get(topic);
              for (String group : rule.groups()) {
                if (sample != null && sample.commits().containsKey(group)) {
                  requireNonNull(partitions.get(group))
                      .addAll(state(topic).lagOf(group, topic, sample, rule));
                } else {
                  incomplete.add(group);
                }
              }
            });
    Map<String, GroupMembers> described =
        cluster.members(
            groups.stream()
                .filter(group -> !unreadable.contains(group))
                .filter(
                    group ->
                        now - history(group).members().describedAt() >= MEMBERS_FRESH_FOR
                            || requireNonNull(partitions.get(group)).stream()
                                .anyMatch(PartitionLag::isOverdue))
                .toList());
    OffsetTimeResolver times = new OffsetTimeResolver(now, lookUps);
    partitions.forEach(
        (group, lags) -> {
          GroupHistory history =
              history(group).after(now, lags, !incomplete.contains(group), described.get(group));
          histories.put(group, history);
          for (OffsetTimeResolver.Wanted offset : history.lastReadOffsets()) {
            String topic = offset.partition().topic();
            times.want(offset, state(topic).history(), requireNonNull(rules.get(topic)));
          }
        });
    times.lookUp(cluster);
    histories.replaceAll((group, history) -> history.dated(times));
    Map<String, Diagnosed> diagnoses = new HashMap<>();
    histories.forEach(
        (group, history) -> diagnoses.put(group, GroupDiagnoser.diagnose(group, history)));
    return diagnoses;
  }

  private void forgetOldLookUps(long now, Map<String, LagSample> samples) {
    if (now - lookUpsSince > LOOK_UPS_KEPT_FOR) {
      lookUps.clear();
      lookUpsSince = now;
    }
    lookUps
        .keySet()
        .removeIf(
            partition -> {
              LagSample sample = samples.get(partition.topic());
              return sample == null || !state(partition.topic()).isOf(sample);
            });
  }

  private LagState state(String topic) {
    return states.getOrDefault(topic, LagState.opening(0));
  }

  private GroupHistory history(String group) {
    return histories.getOrDefault(group, GroupHistory.EMPTY);
  }
}
