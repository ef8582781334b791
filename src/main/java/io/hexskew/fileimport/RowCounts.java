package io.hexskew.fileimport;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.hexskew.count.LocalAggregator;
import io.hexskew.count.PartialCounts;
import io.hexskew.key.Spot;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.FailureException;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.IOException;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** Places rows as their producer would have, and counts them into a {@link WindowSort}. */
final class RowCounts {
  /** A window costs the tally far more than a row does, and sparse history has one for each row. */
  private static final int MOST_WINDOWS = 1 << 14;

  private static final int FINER_STEPS = 2;

  private final FileRequest request;
  private final WindowSort sort;
  private final LocalAggregator tally = new LocalAggregator();
  private final LongSet windows = new LongOpenHashSet();
  private final Long2LongOpenHashMap unkeyedRows = new Long2LongOpenHashMap();
  private final Long2LongOpenHashMap unkeyedBytes = new Long2LongOpenHashMap();
  private final LongSummaryStatistics counted = new LongSummaryStatistics();
  private long leastCell = Long.MAX_VALUE;
  private long keyed;
  private long moved;
  private boolean allHaveFiner = true;

  RowCounts(FileRequest request, WindowSort sort) {
    this.request = request;
    this.sort = sort;
  }

  void add(long window, Spot spot, long cell, byte[] value) {
    counted.accept(window);
    if (cell == Cells.NONE) {
      unkeyedRows.addTo(window, 1);
      unkeyedBytes.addTo(window, value.length);
      return;
    }
    byte[] key = key(cell);
    Producing producing = request.producing();
    int usual = producing.partitioner().partition(key, cell, producing.partitions());
    int partition = producing.table() == null ? usual : producing.table().partition(key, value);
    tally.slot(window, partition).record(cell, key.length + value.length);
    keyed++;
    moved += partition == usual ? 0 : 1;
    leastCell = Math.min(leastCell, cell);
    for (int steps = 1; steps <= FINER_STEPS; steps++) {
      long finer = spot.finer(request.fields().resolution(), steps);
      if (finer != Cells.NONE) {
        tally.slot(window, PartialCounts.FINER).add(finer, 1);
      } else if (steps == 1) {
        allHaveFiner = false;
      }
    }
    spillIfFull(window);
  }

  /** Hands over what is left. Nothing may be added afterwards. */
  void finish() {
    unkeyedRows
        .keySet()
        .forEach(
            (long window) -> {
              spreadUnkeyed(window, unkeyedRows.get(window), unkeyedBytes.get(window));
              spillIfFull(window);
            });
    spill();
  }

  /** The windows of the rows that were added. */
  LongSummaryStatistics windows() {
    return counted;
  }

  /** The key of some row, the same in whatever order they came; null if none had a cell. */
  byte @Nullable [] exampleKey() {
    return leastCell == Long.MAX_VALUE ? null : key(leastCell);
  }

  /** The share of keyed rows that are where the partitioner puts them: all but a table's. */
  double explained() {
    return 1 - (double) moved / keyed;
  }

  boolean allHaveFiner() {
    return allHaveFiner;
  }

  /**
   * Round robin, as a producer treats records with no key. Going by the window's total makes the
   * result independent of the order and the spelling of the rows.
   */
  private void spreadUnkeyed(long window, long rows, long bytes) {
    int partitions = request.producing().partitions();
    long turn = Math.floorDiv(window, request.windows().size());
    for (int i = 0; i < Math.min(rows, partitions); i++) {
      long share = rows / partitions + (i < rows % partitions ? 1 : 0);
      LocalAggregator.Slot slot = tally.slot(window, Math.floorMod(turn + i, partitions));
      slot.add(PartialCounts.UNKEYED, share);
      slot.add(PartialCounts.BYTES, share * (bytes / rows) + (i == 0 ? bytes % rows : 0));
    }
  }

  private void spillIfFull(long window) {
    windows.add(window);
    if (tally.isFull() || windows.size() >= MOST_WINDOWS) {
      spill();
    }
  }

  private void spill() {
    windows.clear();
    try {
      sort.add(tally.drain().stream().map(reading -> requireNonNull(reading.counts())).toList());
    } catch (IOException e) {
      throw new FailureException(
          "Cannot sort the rows in "
              + System.getProperty("java.io.tmpdir")
              + ": "
              + e.getMessage()
              + ". Free some space there, or set java.io.tmpdir.");
    }
  }

  private static byte[] key(long cell) {
    return Cells.hex(cell).getBytes(US_ASCII);
  }
}
