package io.hexskew.flink.sink;

import org.apache.flink.streaming.api.datastream.DataStream;

/** Where a job's results go. */
public interface Outputs {
  /** Takes the windows, the alerts and each topic's closing line. */
  void results(DataStream<Line> lines);

  /** Whether {@link #cells} wants anything; spelling out every cell is not free. */
  default boolean keepsCells() {
    return false;
  }

  /** Takes the counts by cell. */
  default void cells(DataStream<Line> lines) {}
}
