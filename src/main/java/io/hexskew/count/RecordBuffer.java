package io.hexskew.count;

import io.hexskew.key.CountedKey;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One partition's decoded records, in columns, while they wait for its {@link PartitionClock}. It
 * holds no value and only the start of a key, so a look far ahead costs little.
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

  /** Empty until a record has one, so that plain cells pay for neither column. */
  private @Nullable CountedKey[] opaque = new CountedKey[0];

  private @Nullable ValueFacts[] values = new ValueFacts[0];
  private int size;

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

  /** Appends the records of another buffer. */
  public void addAll(RecordBuffer more) {
    for (int i = 0; i < more.size; i++) {
      add(more.offsets[i], more.timestamps[i], more.keys[i], more.sizes[i], more.partitions[i]);
      CountedKey key = more.opaque.length == 0 ? null : more.opaque[i];
      if (key != null) {
        keyLast(key);
      }
      ValueFacts value = more.values.length == 0 ? null : more.values[i];
      if (value != null) {
        describeLast(value);
      }
    }
  }

  public int size() {
    return size;
  }

  public long firstOffset() {
    return offsets[0];
  }

  /** Forgets all records uncounted. */
  public void clear() {
    size = 0;
    opaque = new CountedKey[0];
    values = new ValueFacts[0];
    resize(LEAST_CAPACITY);
  }

  /** How many of the records lie before this offset. */
  public int countBefore(long offset) {
    int found = Arrays.binarySearch(offsets, 0, size, offset);
    return found < 0 ? -found - 1 : found;
  }

  /** The last record has this key in place of a cell. */
  public void keyLast(CountedKey key) {
    if (opaque.length == 0) {
      opaque = new CountedKey[offsets.length];
    }
    opaque[size - 1] = key;
  }

  /** The last record's value says this. */
  public void describeLast(ValueFacts value) {
    if (values.length == 0) {
      values = new ValueFacts[offsets.length];
    }
    values[size - 1] = value;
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
    size -= count;
    for (@Nullable Object[] column : new Object[][] {opaque, values}) {
      if (column.length > 0) {
        System.arraycopy(column, count, column, 0, size);
        Arrays.fill(column, size, size + count, null);
      }
    }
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
      count(i, 1, late, slot);
    }
  }

  /** Counts one record as so many. */
  void count(int i, long weight, boolean late, LocalAggregator.Slot slot) {
    CountedKey key = opaque.length == 0 ? null : opaque[i];
    if (key == null) {
      slot.record(keys[i], sizes[i], weight);
    } else {
      slot.record(key, sizes[i], weight);
    }
    if (late) {
      slot.addLate(weight);
    }
    ValueFacts value = values.length == 0 ? null : values[i];
    if (value != null) {
      slot.add(value, sizes[i], weight);
    }
  }

  /** The id of a record's key, whether a cell or not. */
  long id(int i) {
    CountedKey key = opaque.length == 0 ? null : opaque[i];
    return key == null ? keys[i] : key.id();
  }

  long timestamp(int i) {
    return timestamps[i];
  }

  private void resize(int capacity) {
    offsets = Arrays.copyOf(offsets, capacity);
    timestamps = Arrays.copyOf(timestamps, capacity);
    keys = Arrays.copyOf(keys, capacity);
    sizes = Arrays.copyOf(sizes, capacity);
    partitions = Arrays.copyOf(partitions, capacity);
    opaque = opaque.length == 0 ? opaque : Arrays.copyOf(opaque, capacity);
    values = values.length == 0 ? values : Arrays.copyOf(values, capacity);
  }
}
