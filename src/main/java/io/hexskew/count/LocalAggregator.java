package io.hexskew.count;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongMaps;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.List;

/**
 * Stage one: counts records by window, partition and cell where they are read, on primitive maps,
 * so that what is shuffled grows with distinct cells and a hot cell costs no more than a cold one.
 */
public final class LocalAggregator {
  /** Rows at which the owner should {@link #drain}. Bounds this stage to some tens of megabytes. */
  public static final int FULL = 1 << 19;

  /** An empty slot takes about as much memory as this many rows. */
  private static final int ROWS_OF_A_SLOT = 8;

  private final Long2ObjectMap<Int2ObjectMap<Slot>> windows = new Long2ObjectOpenHashMap<>();
  private int rows;

  /** The counts of one partition in one window. Valid until the next {@link #drain}. */
  public final class Slot {
    private final Long2LongOpenHashMap cells = new Long2LongOpenHashMap(4);
    private long bytes;

    private Slot() {
      rows += ROWS_OF_A_SLOT;
    }

    /** Counts one record. A cell of 0 counts it as unkeyed. */
    public void record(long cell, int size) {
      add(cell, 1);
      bytes += size;
    }

    /**
     * Adds a positive amount to a cell's row, or to one of the special rows of {@link
     * PartialCounts}.
     */
    public void add(long cell, long amount) {
      if (cells.addTo(cell, amount) == 0) {
        rows++;
      }
    }
  }

  public Slot slot(long window, int partition) {
    return windows
        .computeIfAbsent(window, unused -> new Int2ObjectOpenHashMap<>())
        .computeIfAbsent(partition, unused -> new Slot());
  }

  public int rows() {
    return rows;
  }

  public boolean isFull() {
    return rows >= FULL;
  }

  /** Everything counted so far, packed for the shuffle. The tally is empty afterwards. */
  public List<PartialCounts> drain() {
    List<PartialCounts> packed = new ArrayList<>();
    for (Long2ObjectMap.Entry<Int2ObjectMap<Slot>> window : windows.long2ObjectEntrySet()) {
      pack(window.getLongKey(), window.getValue(), packed);
    }
    windows.clear();
    rows = 0;
    return packed;
  }

  private static void pack(long window, Int2ObjectMap<Slot> slots, List<PartialCounts> packed) {
    int[] sizes = new int[PartialCounts.BUCKETS];
    for (Slot slot : slots.values()) {
      if (slot.bytes > 0) {
        slot.add(PartialCounts.BYTES, slot.bytes);
      }
      slot.cells.keySet().forEach((long cell) -> sizes[PartialCounts.bucketOf(cell)]++);
    }
    PartialCounts[] buckets = new PartialCounts[PartialCounts.BUCKETS];
    for (int b = 0; b < buckets.length; b++) {
      buckets[b] =
          new PartialCounts(window, b, new long[sizes[b]], new int[sizes[b]], new long[sizes[b]]);
    }
    for (Int2ObjectMap.Entry<Slot> slot : slots.int2ObjectEntrySet()) {
      for (Long2LongMap.Entry row : Long2LongMaps.fastIterable(slot.getValue().cells)) {
        PartialCounts bucket = buckets[PartialCounts.bucketOf(row.getLongKey())];
        int at = --sizes[bucket.bucket()];
        bucket.cells()[at] = row.getLongKey();
        bucket.partitions()[at] = slot.getIntKey();
        bucket.amounts()[at] = row.getLongValue();
      }
    }
    for (PartialCounts bucket : buckets) {
      if (bucket.size() > 0) {
        sort(bucket);
        packed.add(bucket);
      }
    }
  }

  private static void sort(PartialCounts rows) {
    it.unimi.dsi.fastutil.Arrays.quickSort(
        0,
        rows.size(),
        (i, j) -> rows.compare(i, rows, j),
        (i, j) -> {
          LongArrays.swap(rows.cells(), i, j);
          IntArrays.swap(rows.partitions(), i, j);
          LongArrays.swap(rows.amounts(), i, j);
        });
  }
}
