package io.hexskew.rollout;

import io.hexskew.key.grid.Cells;
import io.hexskew.run.RunFolder;
import io.hexskew.skew.PartitionLoads;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Sorts a run's keys into bins by their share of the traffic, so that any two runs compare. */
final class KeyHistogram {
  private static final double[] BINS = {0.1, 0.01, 0.001, 0.0001, 0};

  /** With more keys than this, those far below the last named bin are forgotten. */
  private static final int MOST_KEYS = 1_000_000;

  private final Long2LongOpenHashMap totals = new Long2LongOpenHashMap();
  private final long keyed;

  private KeyHistogram(long keyed) {
    this.keyed = keyed;
  }

  /**
   * @param opaque the keys are no cells. A run lists only each window's busiest of those
   * @param keyed how many records had a key
   */
  static List<RunProfile.Bin> of(RunFolder run, String topic, boolean opaque, long keyed) {
    KeyHistogram histogram = new KeyHistogram(keyed);
    run.forEachCells(
        topic,
        line -> {
          if (!opaque) {
            histogram.add(line.cells(), line.events());
          } else if (line.keys() != null) {
            histogram.add(line.keys().ids(), line.keys().events());
          }
        });
    return histogram.bins();
  }

  private void add(List<String> ids, long[] events) {
    for (int i = 0; i < events.length; i++) {
      totals.addTo(Cells.ofHex(ids.get(i)), events[i]);
    }
    if (totals.size() > MOST_KEYS) {
      totals.values().removeIf((long records) -> records <= 2 * keyed / MOST_KEYS);
    }
  }

  private List<RunProfile.Bin> bins() {
    long[] listed = totals.values().toLongArray();
    double all = Math.max(keyed, PartitionLoads.total(listed));
    List<RunProfile.Bin> bins = new ArrayList<>();
    for (int b = 0; b < BINS.length && listed.length > 0; b++) {
      double from = BINS[b];
      double to = b == 0 ? Double.POSITIVE_INFINITY : BINS[b - 1];
      long[] held = Arrays.stream(listed).filter(n -> n / all >= from && n / all < to).toArray();
      double unlisted = from == 0 ? all - PartitionLoads.total(listed) : 0;
      double traffic = (PartitionLoads.total(held) + unlisted) / all;
      bins.add(new RunProfile.Bin(from, held.length, unlisted > 0, traffic));
    }
    return bins;
  }
}
