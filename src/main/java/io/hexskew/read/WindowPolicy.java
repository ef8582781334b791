package io.hexskew.read;

import io.hexskew.count.Cluster;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.SampleCost;
import io.hexskew.count.WindowOffsets;
import io.hexskew.count.WindowReading;
import io.hexskew.model.Notice;
import java.util.List;
import java.util.Optional;

/** What a {@link LookUpReading} fetches of one topic's windows, once their offsets are known. */
interface WindowPolicy {
  /** What to read before the first window, given the offsets that are unread. */
  default List<Cluster> measure(List<WindowOffsets.Range> backlog) {
    return List.of();
  }

  /** Those clusters have been read. The backlog spans at most so many windows. */
  default void measured(List<Cluster> clusters, List<WindowOffsets.Range> backlog, long windows) {}

  /**
   * {@code late} says that the limit on bytes has kept a live job from this window for too long.
   */
  WindowReading begin(WindowEnds.Found window, boolean late);

  /** Where what was read contradicts the offsets at which a partition's window was taken to end. */
  default List<Notice.Doubt> doubts(WindowEnds.Closed closed, WindowReading reading, long now) {
    return List.of();
  }

  /** Learns from a window that has been read, and returns its counts. */
  List<PartialCounts> end(WindowEnds.Found window, WindowReading reading);

  /** Whether the last window with records had transaction markers. */
  boolean hasMarkers();

  /** The topic may not be read. Returns whether counting can go on without. */
  default boolean readingRefused() {
    return false;
  }

  default boolean mayRead() {
    return true;
  }

  /** Whether the log's ends at a window's two boundaries are all that it needs to know. */
  default boolean needsOnlyEnds() {
    return false;
  }

  /** Present where the topic's windows are so small that it had better be read whole. */
  default Optional<SampleCost> tooSmall() {
    return Optional.empty();
  }
}
