package io.hexskew.count;

import io.hexskew.key.CountedKey;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import it.unimi.dsi.fastutil.ints.IntPriorityQueue;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.LongToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums records and bytes by id, on one partition in one window. */
final class KeyTable {
  /** So many of the busiest opaque keys leave the reader with their text. No other key does. */
  private static final int NAMED = 32;

  private static final int NAMED_FOR_BYTES = 4;
  private static final int ABSENT = -1;
  private static final int ID = 0;
  private static final int EVENTS = 1;
  private static final int BYTES = 2;
  private static final int COLUMNS = 3;

  private final int partition;
  private final Long2IntOpenHashMap index = new Long2IntOpenHashMap(2);
  private final List<CountedKey> opaque = new ArrayList<>(0);

  /** Each row's id, records and bytes side by side, since a record touches them together. */
  private long[] rows = LongArrays.EMPTY_ARRAY;

  KeyTable(int partition) {
    this.partition = partition;
    index.defaultReturnValue(ABSENT);
  }

  /** Returns false, and adds nothing, where the id has no row yet. */
  boolean addIfPresent(long id, long events, long bytes) {
    int at = index.get(id);
    if (at == ABSENT) {
      return false;
    }
    rows[at + EVENTS] += events;
    rows[at + BYTES] += bytes;
    return true;
  }

  /** All rows of a table have an opaque key, or none has. */
  void insert(long id, long events, long bytes, @Nullable CountedKey key) {
    int at = COLUMNS * index.size();
    index.put(id, at);
    rows = LongArrays.grow(rows, at + COLUMNS);
    rows[at + ID] = id;
    rows[at + EVENTS] = events;
    rows[at + BYTES] = bytes;
    if (key != null) {
      opaque.add(key.compact());
    }
  }

  /** The rows with at least so many records in some tables of one kind, by bucket. */
  static KeyCounts[] pack(List<KeyTable> tables, long least, LongToIntFunction bucketOf) {
    int[] sizes = new int[PartialCounts.BUCKETS];
    for (KeyTable table : tables) {
      table.forRowsWith(least, row -> sizes[bucketOf.applyAsInt(table.get(row, ID))]++);
    }
    boolean opaque = tables.stream().anyMatch(table -> !table.opaque.isEmpty());
    KeyCounts.Builder[] buckets = new KeyCounts.Builder[sizes.length];
    Arrays.setAll(buckets, b -> sizes[b] == 0 ? null : new KeyCounts.Builder(sizes[b], opaque));
    for (KeyTable table : tables) {
      table.addTo(buckets, least, bucketOf);
    }
    return Stream.of(buckets)
        .map(bucket -> bucket == null ? KeyCounts.NONE : bucket.sorted())
        .toArray(KeyCounts[]::new);
  }

  private void addTo(KeyCounts.Builder[] buckets, long least, LongToIntFunction bucketOf) {
    BitSet named = new BitSet();
    if (!opaque.isEmpty()) {
      markLargest(EVENTS, NAMED, least, named);
      markLargest(BYTES, NAMED_FOR_BYTES, least, named);
    }
    forRowsWith(
        least,
        row -> {
          KeyCounts.Builder bucket = buckets[bucketOf.applyAsInt(get(row, ID))];
          bucket.add(get(row, ID), partition, get(row, EVENTS), get(row, BYTES));
          if (!opaque.isEmpty()) {
            CountedKey key = opaque.get(row);
            bucket.describe(key.fnv1a(), named.get(row) ? key.text() : null);
          }
        });
  }

  /** Ties go to the lower id, as they do among a window's top keys. */
  private void markLargest(int column, int most, long least, BitSet marked) {
    IntComparator smallestFirst =
        (a, b) ->
            get(a, column) != get(b, column)
                ? Long.compare(get(a, column), get(b, column))
                : Long.compare(get(b, ID), get(a, ID));
    IntPriorityQueue largest = new IntHeapPriorityQueue(smallestFirst);
    forRowsWith(
        least,
        row -> {
          if (largest.size() == most && smallestFirst.compare(row, largest.firstInt()) > 0) {
            largest.dequeueInt();
          }
          if (largest.size() < most) {
            largest.enqueue(row);
          }
        });
    while (!largest.isEmpty()) {
      marked.set(largest.dequeueInt());
    }
  }

  private void forRowsWith(long leastEvents, IntConsumer action) {
    for (int row = 0; row < index.size(); row++) {
      if (get(row, EVENTS) >= leastEvents) {
        action.accept(row);
      }
    }
  }

  private long get(int row, int column) {
    return rows[COLUMNS * row + column];
  }
}
