package io.hexskew.count;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;

/**
 * One partition's decoded records, in columns, while they wait for its {@link PartitionClock}. It
 * holds no key or value, so a look far ahead costs a few dozen bytes a record.
 */
public final class RecordBuffer {
  private static final int LEAST_CAPACITY = 4;

  /** An emptied buffer keeps at most this capacity, so that what a backlog took is given back. */
  private static final int IDLE_CAPACITY = 256;

  private long[] offsets = new long[LEAST_CAPACITY];
  private long[] timestamps = new long[LEAST_CAPACITY];
  private long[] keys = new long[LEAST_CAPACITY];
  private int[] sizes = new int[LEAST_CAPACITY];
  private int[] partitions = new int[LEAST_CAPACITY];
  private final Long2ObjectMap<long[]> finer = new Long2ObjectOpenHashMap<>(0);
  private int size;

  private final int finerSample;

  /** {@code finerSample} is how many records each one with finer cells stands for. */
  public RecordBuffer(int finerSample) {
    this.finerSample = finerSample;
  }

  /** {@code partition} is the one to count the record on, which a shadow run changes. */
  public void add(long offset, long timestamp, long key, int bytes, int partition) {
    if (size == offsets.length) {
      resize(2 * size);
    }
    offsets[size] = offset;
    timestamps[size] = timestamp;
    keys[size] = key;
    sizes[size] = bytes;
    partitions[size] = partition;
    size++;
  }

  public int size() {
    return size;
  }

  public long firstOffset() {
    return offsets[0];
  }

  /** How many of the records lie before this offset. */
  public int countBefore(long offset) {
    int found = Arrays.binarySearch(offsets, 0, size, offset);
    return found < 0 ? -found - 1 : found;
  }

  /** The last record also counts in these cells. */
  public void addFiner(long[] cells) {
    finer.put(offsets[size - 1], cells);
  }

  /** Counts the first records where the clock places them, and removes them. */
  public void release(int count, long now, PartitionClock clock, LocalAggregator into) {
    if (count == 0) {
      return;
    }
    clock.place(
        timestamps,
        size,
        count,
        now,
        (from, to, window, late) -> count(from, to, window, late, into));
    if (!finer.isEmpty()) {
      long last = offsets[count - 1];
      finer.keySet().removeIf((long offset) -> offset <= last);
    }
    size -= count;
    for (Object column : new Object[] {offsets, timestamps, keys, sizes, partitions}) {
      System.arraycopy(column, count, column, 0, size);
    }
    if (size == 0 && offsets.length > IDLE_CAPACITY) {
      resize(IDLE_CAPACITY);
    }
  }

  private void count(int from, int to, long window, boolean late, LocalAggregator into) {
    LocalAggregator.Slot slot = into.slot(window, partitions[from]);
    for (int i = from; i < to; i++) {
      if (i > from && partitions[i] != partitions[i - 1]) {
        slot = into.slot(window, partitions[i]);
      }
      slot.record(keys[i], sizes[i]);
      if (late) {
        slot.add(PartialCounts.LATE, 1);
      }
      long[] cells = finer.isEmpty() ? null : finer.get(offsets[i]);
      if (cells != null) {
        for (long cell : cells) {
          into.slot(window, PartialCounts.FINER).add(cell, finerSample);
        }
      }
    }
  }

  private void resize(int capacity) {
    offsets = Arrays.copyOf(offsets, capacity);
    timestamps = Arrays.copyOf(timestamps, capacity);
    keys = Arrays.copyOf(keys, capacity);
    sizes = Arrays.copyOf(sizes, capacity);
    partitions = Arrays.copyOf(partitions, capacity);
  }
}
