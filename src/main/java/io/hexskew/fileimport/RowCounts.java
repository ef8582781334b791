package io.hexskew.fileimport;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.ValueFacts;
import io.hexskew.key.CountedKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.FailureException;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.IOException;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** Counts placed rows into a {@link WindowSort}. */
final class RowCounts {
  /** A window costs far more memory than a row does, and sparse history has one for each row. */
  private static final int MOST_WINDOWS = 1 << 14;

  private final WindowSort sort;
  private final LocalAggregator aggregator = new LocalAggregator();
  private final LongSet windows = new LongOpenHashSet();
  private final LongSummaryStatistics counted = new LongSummaryStatistics();
  private boolean allHaveFiner = true;
  private boolean anyHasFiner;

  RowCounts(WindowSort sort) {
    this.sort = sort;
  }

  /** The key holds the cell, or is the opaque one, or is absent. */
  void add(
      long window, int partition, long cell, @Nullable CountedKey key, ValueFacts value, int size) {
    counted.accept(window);
    LocalAggregator.Slot slot = aggregator.slot(window, partition);
    if (key == null) {
      slot.record(cell, size);
    } else {
      slot.record(key, size);
    }
    slot.add(value, size);
    boolean located = cell != Cells.NONE || value.place() != Cells.NONE;
    anyHasFiner |= value.finer() != Cells.NONE;
    allHaveFiner &= !located || value.weight() == 0 || value.finer() != Cells.NONE;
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
    return anyHasFiner && allHaveFiner;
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
