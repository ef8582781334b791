package io.hexskew.flink.source;

import io.hexskew.model.CountMode;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What a checkpoint holds of the {@link TopicEnumerator}.
 *
 * @param topics those that have splits, by name
 * @param finished a backfill's readers have all been at the end
 */
public record EnumeratorState(
    Map<String, Counting> topics, List<PartitionSplit> unassigned, boolean finished) {
  static final EnumeratorState EMPTY = new EnumeratorState(Map.of(), List.of(), false);

  /**
   * The settings that a topic's positions depend on.
   *
   * @param to the end of its range; {@link Long#MAX_VALUE} in a live job
   */
  public record Counting(Duration window, CountMode count, long to) {}
}
