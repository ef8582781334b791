package io.hexskew.flink.source;

import io.hexskew.count.PartialCounts;
import io.hexskew.count.PartitionLoad;
import io.hexskew.count.SmallWindows;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Watches a sampled topic that is read whole for now, and tells when its windows outgrow that. */
final class WholeReading {
  /** A backlog of up to so many small windows is read whole, however it falls into windows. */
  private static final int SMALL_BACKLOG = 4;

  /** Large records can come to this many small windows before their clocks place any. */
  private static final int MOST_UNPLACED = 16;

  private final SmallWindows small;
  private final NavigableMap<Long, Double> sizes = new TreeMap<>();
  private long records;
  private long bytes;
  private long unplacedBytes;
  private double sinceHandover;

  WholeReading(int partitions) {
    small = new SmallWindows(partitions);
  }

  /** Whether so many unread records, of the size seen so far, are few. */
  boolean isSmallBacklog(long offsets) {
    return small.size(offsets, (double) offsets * bytes / Math.max(1, records)) <= SMALL_BACKLOG;
  }

  void decoded(int moreRecords, long moreBytes) {
    records += moreRecords;
    bytes += moreBytes;
    unplacedBytes += moreBytes;
    sinceHandover += small.size(moreRecords, (double) moreBytes);
  }

  /** Whether a window may have outgrown it, which only the counts can tell. */
  boolean wantsCounts() {
    return sinceHandover > SMALL_BACKLOG;
  }

  /** Takes the counts of a handover. Returns whether a window is no longer small. */
  boolean isOutgrownBy(List<PartialCounts> counts, long oldestOpen) {
    for (PartialCounts bucket : counts) {
      for (PartitionLoad load : bucket.loads()) {
        sizes.merge(bucket.window(), small.size(load.events(), (double) load.bytes()), Double::sum);
        unplacedBytes -= load.bytes();
      }
    }
    boolean outgrown =
        sizes.values().stream().anyMatch(size -> size > 1)
            || small.size(0, (double) unplacedBytes) > MOST_UNPLACED;
    sizes.headMap(oldestOpen).clear();
    sinceHandover = 0;
    return outgrown;
  }
}
