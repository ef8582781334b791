package io.hexskew.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A scan's {@code cluster.json}: who led and who consumed the partitions when it ended.
 *
 * @param brokers by id, each one's host and port
 * @param leaders by topic, the broker of each partition, or -1 where it had none
 * @param consumption by topic, the groups that have committed to it
 * @param memberships by topic, the running groups that have members
 * @param problems what could not be looked up, a sentence each
 */
public record ClusterView(
    int schema,
    Instant at,
    SortedMap<Integer, String> brokers,
    Map<String, List<Integer>> leaders,
    Map<String, List<Consumption>> consumption,
    Map<String, List<Membership>> memberships,
    List<String> problems) {

  /** Refuses a file that lacks a part. Format 2 has no memberships. */
  public ClusterView {
    requireNonNull(brokers);
    requireNonNull(leaders);
    requireNonNull(consumption);
    memberships = requireNonNullElse(memberships, Map.of());
    problems = List.copyOf(problems);
  }

  /** The furthest behind first. */
  public List<Membership> memberships(String topic) {
    return memberships.getOrDefault(topic, List.of());
  }

  /**
   * A group's size, and how it shares a topic.
   *
   * @param assignment the member that holds each partition, or null where none does
   * @param capacity the records a second that a member handles; null unless that was measured
   */
  public record Membership(
      String group, int members, List<@Nullable String> assignment, @Nullable Double capacity) {}

  /**
   * How one group stands on a topic: on the partition where it is furthest behind.
   *
   * @param partition null in a scan of format 2, which looked only at the hot one
   * @param finding null likewise
   * @param records unread; null where the group has not committed there
   * @param seconds the age of the oldest of them, if it is known
   * @param lagging that is more than the lag threshold
   * @param everywhere so it is on most other partitions, which skew does not explain
   * @param holder null unless the group lags and a member of it holds the partition
   * @param summary the finding and its step in sentences, where it is about this topic
   */
  public record Consumption(
      String group,
      @Nullable Integer partition,
      @Nullable GroupFinding finding,
      @Nullable Long records,
      @Nullable Double seconds,
      boolean lagging,
      boolean everywhere,
      @Nullable Holder holder,
      @Nullable String summary) {
    public boolean running() {
      return finding == null || finding.isRunning();
    }
  }

  /**
   * The member of a group that holds a partition.
   *
   * @param instanceId its {@code group.instance.id}
   * @param also its other partitions, by topic
   */
  public record Holder(
      String clientId,
      String host,
      @Nullable String instanceId,
      SortedMap<String, List<Integer>> also) {}
}
