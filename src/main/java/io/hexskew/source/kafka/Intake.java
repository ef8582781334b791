package io.hexskew.source.kafka;

import io.hexskew.source.Tally;
import org.jspecify.annotations.Nullable;

/** A way to count what partitions hold. One thread uses it, for a fixed set of cursors. */
interface Intake extends AutoCloseable {
  /**
   * Counts a little more, waiting a few dozen milliseconds at most while the cluster is well.
   *
   * @param proof the latest probe that may close windows, if there is one yet
   * @param limit partitions whose oldest open window is later than this should wait for the others
   */
  void step(@Nullable Probe proof, long limit, Tally tally);

  @Override
  void close();
}
