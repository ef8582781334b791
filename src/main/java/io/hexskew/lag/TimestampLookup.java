package io.hexskew.lag;

import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** Kafka's look-up of offsets by timestamp, which dates records without fetching any. */
public interface TimestampLookup {
  record Stamp(long offset, long time) {}

  /** Stands for "no record is stamped that late". */
  Stamp NONE = new Stamp(Long.MAX_VALUE, Long.MAX_VALUE);

  /**
   * Each partition's first record stamped at or after its time. A partition that could not be asked
   * is absent.
   */
  Map<TopicPartition, Stamp> firstSince(Map<TopicPartition, Long> times);
}
