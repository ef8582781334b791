package io.hexskew.flink.sink;

import org.apache.flink.streaming.api.datastream.DataStream;

/** Where a job's results go. */
public interface Outputs {
  /** Takes one topic's windows, alerts and closing line. */
  void results(String topic, DataStream<Line> lines);

  /** Whether {@link #cells} wants anything; spelling out every cell is not free. */
  default boolean keepsCells() {
    return false;
  }

  /** Takes one topic's counts by cell. */
  default void cells(String topic, DataStream<Line> lines) {}
}
