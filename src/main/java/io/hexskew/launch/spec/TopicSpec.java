package io.hexskew.launch.spec;

import io.hexskew.key.format.DecodingConfig;
import io.hexskew.skew.ScoringConfig;
import java.io.Serializable;
import java.time.Instant;
import java.util.NavigableMap;

/**
 * The options that may differ from one topic of a job to the next.
 *
 * @param partitionsAt the partition counts that the user gave for past times
 */
public record TopicSpec(
    ScoringConfig scoring,
    DecodingConfig decoding,
    NavigableMap<Instant, Integer> partitionsAt,
    GroupSubscription groups)
    implements Serializable {
  TopicSpec forTopic(String topic) {
    return new TopicSpec(scoring, decoding.forTopic(topic), partitionsAt, groups);
  }
}
