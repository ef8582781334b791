package io.hexskew.fileimport;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.PartialCounts;
import io.hexskew.key.Spot;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.FailureException;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.IOException;
import java.util.LongSummaryStatistics;

/** Counts placed rows into a {@link WindowSort}. */
final class RowCounts {
  /** A window costs far more memory than a row does, and sparse history has one for each row. */
  private static final int MOST_WINDOWS = 1 << 14;

  private static final int FINER_STEPS = 2;

  private final FileRequest request;
  private final WindowSort sort;
  private final LocalAggregator aggregator = new LocalAggregator();
  private final LongSet windows = new LongOpenHashSet();
  private final LongSummaryStatistics counted = new LongSummaryStatistics();
  private boolean allHaveFiner = true;

  RowCounts(FileRequest request, WindowSort sort) {
    this.request = request;
    this.sort = sort;
  }

  void add(long window, int partition, Spot spot, long cell, int size) {
    counted.accept(window);
    aggregator.slot(window, partition).record(cell, size);
    for (int steps = 1; steps <= FINER_STEPS && cell != Cells.NONE; steps++) {
      long finer = spot.finer(request.fields().resolution(), steps);
      if (finer != Cells.NONE) {
        aggregator.slot(window, PartialCounts.FINER).add(finer, 1);
      } else if (steps == 1) {
        allHaveFiner = false;
      }
    }
    windows.add(window);
    if (aggregator.isFull() || windows.size() >= MOST_WINDOWS) {
      spill();
    }
  }

  /** The windows of the rows that were added. */
  LongSummaryStatistics windows() {
    return counted;
  }

  boolean allHaveFiner() {
    return allHaveFiner;
  }

  /** Hands over all that was added. */
  void spill() {
    windows.clear();
    try {
      sort.add(aggregator.drain());
    } catch (IOException e) {
      throw new FailureException(
          "Cannot sort the rows in "
              + System.getProperty("java.io.tmpdir")
              + ": "
              + e.getMessage()
              + ". Free some space there, or set java.io.tmpdir.");
    }
  }
}
