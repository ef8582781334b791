package io.hexskew.flink.source;

import io.hexskew.count.LocalAggregator;
import org.jspecify.annotations.Nullable;

/** A way to count what partitions hold. One thread uses it, for a fixed set of cursors. */
interface PartitionCounter extends AutoCloseable {
  /**
   * Counts a little more, waiting a few dozen milliseconds at most while the cluster is well.
   *
   * @param proof the latest probe that may close windows, if there is one yet
   * @param limit partitions whose oldest open window is later than this should wait for the others
   */
  void step(@Nullable EndOffsets proof, long limit, LocalAggregator tally);

  @Override
  void close();
}
