package io.hexskew.read;

import io.hexskew.count.PartialCounts;
import io.hexskew.count.PartitionLoad;
import io.hexskew.count.SampleCost;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Watches a sampled topic that is read whole for now, and tells when its windows outgrow that. */
final class SmallWindowWatch {
  /** A backlog of up to so many small windows is read whole, however it falls into windows. */
  private static final int SMALL_BACKLOG = 4;

  /** Large records can come to this many small windows before their clocks place any. */
  private static final int MOST_UNPLACED = 16;

  /** About what the consumer has fetched ahead of a partition, and a switch would throw away. */
  private static final int FETCHED_AHEAD = 2 << 20;

  private final SampleCost cost;
  private final NavigableMap<Long, Double> sizes = new TreeMap<>();
  private long records;
  private long bytes;
  private long unplacedBytes;
  private double sinceHandover;

  SmallWindowWatch(SampleCost cost) {
    this.cost = cost;
  }

  /** With the size of the records seen so far. */
  SampleCost cost() {
    return cost.withRecords(records, bytes);
  }

  boolean isSmallBacklog(long offsets) {
    return cost().size((double) offsets) <= SMALL_BACKLOG;
  }

  /** Whether to sample the rest would save more than the switch costs. */
  boolean isWorthSampling(long offsets) {
    return !isSmallBacklog(offsets)
        && offsets * cost().recordBytes() > (double) FETCHED_AHEAD * cost.partitions();
  }

  void decoded(int moreRecords, long moreBytes) {
    records += moreRecords;
    bytes += moreBytes;
    unplacedBytes += moreBytes;
    sinceHandover += cost.size(moreRecords, (double) moreBytes);
  }

  /** Whether a window may have outgrown it, which only the counts can tell. */
  boolean wantsCounts() {
    return sinceHandover > SMALL_BACKLOG;
  }

  /** Takes the counts of a handover. Returns whether a window is no longer small. */
  boolean isOutgrownBy(List<PartialCounts> counts, long oldestOpen) {
    for (PartialCounts bucket : counts) {
      for (PartitionLoad load : bucket.loads()) {
        sizes.merge(bucket.window(), cost.size(load.events(), (double) load.bytes()), Double::sum);
        unplacedBytes -= load.bytes();
      }
    }
    boolean outgrown =
        sizes.values().stream().anyMatch(size -> size > 1)
            || cost.size(0, (double) unplacedBytes) > MOST_UNPLACED;
    sizes.headMap(oldestOpen).clear();
    sinceHandover = 0;
    return outgrown;
  }
}
