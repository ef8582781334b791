package io.hexskew.count;

import java.util.List;

/** What is read of a window whose offsets are known, in passes that each build on the last. */
public interface WindowReading {
  /** The clusters to read next, once the last ones have been; none when it is done. */
  List<Cluster> next();

  boolean foundMarkers();

  /** The window's counts by what has been read. */
  List<PartialCounts> counts();
}
