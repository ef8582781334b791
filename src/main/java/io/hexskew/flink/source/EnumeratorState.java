package io.hexskew.flink.source;

import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.model.Words;
import io.hexskew.skew.ScoringConfig;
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
  public record Counting(Duration window, CountMode count, long to) {
    static Counting of(ScoringConfig scoring, long to) {
      return new Counting(Duration.ofMillis(scoring.windows().size()), scoring.count(), to);
    }

    /** Refuses options under which the topic's saved positions would mean something else. */
    public void requireFits(String topic, ScoringConfig scoring) {
      if (!equals(of(scoring, to))) {
        String setting =
            count == scoring.count()
                ? "--window " + Words.span(window).replace(" ", "")
                : "--count " + Words.name(count);
        throw new InputException(
            "The saved state of topic "
                + topic
                + " was made with "
                + setting
                + " and fits no other. Keep that, or start afresh: without the savepoint, or with another --state-dir.");
      }
    }
  }
}
