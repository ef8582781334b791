package io.hexskew.count;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import it.unimi.dsi.fastutil.objects.ObjectArrays;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Records and bytes by id and partition, in columns sorted by those two.
 *
 * @param fnv1a each opaque key's third hash; empty where the ids are cells
 * @param names the text of the busiest opaque keys and null for the others; empty likewise
 */
public record KeyCounts(
    long[] ids,
    int[] partitions,
    long[] events,
    long[] bytes,
    int[] fnv1a,
    @Nullable String[] names) {
  public static final KeyCounts NONE = new Builder(0, false).build();

  public int size() {
    return ids.length;
  }

  Busy row(int i) {
    return new Busy(
        ids[i], partitions[i], events[i], bytes[i], names.length == 0 ? null : names[i]);
  }

  public KeyCounts plus(KeyCounts other) {
    if (size() == 0 || other.size() == 0) {
      return size() == 0 ? other : this;
    }
    Builder sum = new Builder(size() + other.size(), fnv1a.length > 0);
    for (int i = 0, j = 0; i < size() || j < other.size(); ) {
      if (j == other.size() || (i < size() && compare(i, other, j) <= 0)) {
        sum.add(this, i++);
      } else {
        sum.add(other, j++);
      }
    }
    return sum.build();
  }

  private KeyCounts filter(IntPredicate row) {
    Builder kept = new Builder(size(), fnv1a.length > 0);
    for (int i = 0; i < size(); i++) {
      if (row.test(i)) {
        kept.add(this, i);
      }
    }
    return kept.build();
  }

  /** At most so many rows: those with the most records, and those with the most bytes. */
  public KeyCounts heaviest(int most) {
    if (size() <= most) {
      return this;
    }
    long lightestBytes = nthLargest(bytes, most / 4);
    long lightestEvents = nthLargest(events, most - most / 4);
    return filter(i -> events[i] > lightestEvents || bytes[i] > lightestBytes);
  }

  /** The largest value that the first {@code n} of them leave out. */
  private static long nthLargest(long[] values, int n) {
    long[] sorted = values.clone();
    Arrays.sort(sorted);
    return sorted[sorted.length - 1 - n];
  }

  private int compare(int i, KeyCounts other, int j) {
    int byId = Long.compare(ids[i], other.ids[j]);
    return byId != 0 ? byId : Integer.compare(partitions[i], other.partitions[j]);
  }

  /** Takes rows in their order, and sums those that repeat. */
  public static final class Builder {
    private final KeyCounts rows;
    private final boolean opaque;
    private int size;

    public Builder(int most, boolean opaque) {
      this.opaque = opaque;
      int hashed = opaque ? most : 0;
      rows =
          new KeyCounts(
              new long[most],
              new int[most],
              new long[most],
              new long[most],
              new int[hashed],
              new String[hashed]);
    }

    void add(KeyCounts from, int i) {
      add(from.ids[i], from.partitions[i], from.events[i], from.bytes[i]);
      if (opaque) {
        describe(from.fnv1a[i], from.names[i]);
      }
    }

    public void add(long id, int partition, long events, long bytes) {
      if (size == 0 || rows.ids[size - 1] != id || rows.partitions[size - 1] != partition) {
        rows.ids[size] = id;
        rows.partitions[size++] = partition;
      }
      rows.events[size - 1] += events;
      rows.bytes[size - 1] += bytes;
    }

    /** Says more about the opaque key of the last row. */
    void describe(int fnv1a, @Nullable String name) {
      rows.fnv1a[size - 1] = fnv1a;
      if (name != null) {
        rows.names[size - 1] = name;
      }
    }

    /** For rows that were added in any order, each once. */
    KeyCounts sorted() {
      it.unimi.dsi.fastutil.Arrays.quickSort(
          0,
          size,
          (i, j) -> rows.compare(i, rows, j),
          (i, j) -> {
            LongArrays.swap(rows.ids, i, j);
            IntArrays.swap(rows.partitions, i, j);
            LongArrays.swap(rows.events, i, j);
            LongArrays.swap(rows.bytes, i, j);
            if (opaque) {
              IntArrays.swap(rows.fnv1a, i, j);
              ObjectArrays.swap(rows.names, i, j);
            }
          });
      return build();
    }

    public KeyCounts build() {
      if (size == rows.size()) {
        return rows;
      }
      return new KeyCounts(
          Arrays.copyOf(rows.ids, size),
          Arrays.copyOf(rows.partitions, size),
          Arrays.copyOf(rows.events, size),
          Arrays.copyOf(rows.bytes, size),
          Arrays.copyOf(rows.fnv1a, opaque ? size : 0),
          Arrays.copyOf(rows.names, opaque ? size : 0));
    }
  }
}
