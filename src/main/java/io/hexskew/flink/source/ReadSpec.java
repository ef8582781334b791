package io.hexskew.flink.source;

import io.hexskew.kafka.KafkaAccess;
import io.hexskew.key.CellFields;
import io.hexskew.model.CountMode;
import io.hexskew.model.Scope;
import io.hexskew.model.Tumbling;
import io.hexskew.routing.RoutingTable;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What to read of one topic, and how.
 *
 * @param routing for a shadow run: records count where this table would have put them
 */
public record ReadSpec(
    KafkaAccess access,
    Scope scope,
    Start start,
    Tumbling windows,
    Duration grace,
    CountMode count,
    CellFields fields,
    @Nullable RoutingTable routing)
    implements Serializable {

  /**
   * The topic as it was at launch.
   *
   * @param offsets where each partition starts; {@link Cursor#UNKNOWN} where it could not be
   *     reached
   * @param lead how far in event time one partition may be read ahead of the slowest
   */
  public record Start(String topicId, long[] offsets, Duration lead) implements Serializable {}

  String topic() {
    return scope.topic();
  }

  Duration window() {
    return Duration.ofMillis(windows.size());
  }

  /** The end of the last window; {@link Long#MAX_VALUE} for a live job. */
  long to() {
    return scope.to() == null ? Long.MAX_VALUE : scope.to().toEpochMilli();
  }

  boolean bounded() {
    return scope.to() != null;
  }
}
