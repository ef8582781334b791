package io.hexskew.count;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Counts a window by its offsets, less the transaction markers that a few clusters show. It reads
 * the busiest partition, and the others only where there are markers.
 */
public final class MarkerCheck implements WindowReading {
  private static final int FIRST_DRAWS = 2;

  /** Producers may differ in the size of their transactions, so one cluster does not do. */
  private static final int DRAWS_WITH_MARKERS = 4;

  /** How much to read. */
  public enum Extent {
    NOTHING,
    /** Nothing, though the counts look skewed, because reading is not allowed. */
    REFUSED,
    BUSIEST_FIRST,
    EVERY_PARTITION
  }

  private final long window;
  private final List<PartitionSample> samples;
  private final Extent extent;

  public MarkerCheck(WindowOffsets offsets, Extent extent) {
    window = offsets.window();
    samples =
        offsets.samples(
            new PartitionSample.Length(offsets.longestCluster(), offsets.longestCluster()));
    this.extent = extent;
  }

  @Override
  public List<Cluster> next() {
    List<Cluster> next = new ArrayList<>();
    if (extent == Extent.EVERY_PARTITION || foundMarkers()) {
      samples.forEach(s -> next.addAll(s.extendTo(s.markers() > 0 ? DRAWS_WITH_MARKERS : 1)));
    } else if (extent == Extent.BUSIEST_FIRST) {
      samples.stream()
          .max(Comparator.comparingLong(PartitionSample::events))
          .ifPresent(busiest -> next.addAll(busiest.extendTo(FIRST_DRAWS)));
    }
    return next;
  }

  @Override
  public boolean foundMarkers() {
    return samples.stream().anyMatch(sample -> sample.markers() > 0);
  }

  @Override
  public List<PartialCounts> counts() {
    LocalAggregator counts = new LocalAggregator();
    for (PartitionSample sample : samples) {
      LocalAggregator.Slot slot = counts.slot(window, sample.partition());
      slot.addUnread(sample.events());
      slot.add(
          SampleStats.unread(
              sample.events(),
              extent == Extent.REFUSED,
              sample.markers(),
              sample.eventsVariance()));
    }
    return counts.drain();
  }
}
