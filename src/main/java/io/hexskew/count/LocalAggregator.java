package io.hexskew.count;

import io.hexskew.key.CountedKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.TriedKey;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.datasketches.frequencies.LongsSketch;
import org.jspecify.annotations.Nullable;

/**
 * Stage one: counts records by window, partition and key where they are read, on primitive maps, so
 * that what is shuffled grows with distinct keys and a hot key costs no more than a cold one.
 *
 * <p>Once a window has {@link PartialCounts#EXACT_KEYS} opaque keys, a new key gets a row only when
 * a frequent-items sketch has seen it a few times. From then on it is counted exactly.
 */
public final class LocalAggregator {
  /** Rows at which the owner should {@link #drain}. Bounds this stage to some tens of megabytes. */
  public static final int FULL = 1 << 19;

  /** An empty slot takes about as much memory as this many rows, and an opaque key likewise. */
  private static final int ROWS_OF_A_SLOT = 8;

  private static final int ROWS_OF_A_KEY = 2;

  /** The sketch misses at most 3.5 in this many of a window's records, of any one key. */
  private static final int SKETCH = 1 << 13;

  private static final int SIGHTINGS_FOR_A_ROW = 3;
  private static final TriedKey[] NOT_TRIED = new TriedKey[0];
  private static final PartitionLoad[] NO_LOADS = new PartitionLoad[0];

  private final Long2ObjectMap<Window> windows = new Long2ObjectOpenHashMap<>();
  private int rows;

  private static final class Window {
    private final Int2ObjectMap<Slot> slots = new Int2ObjectOpenHashMap<>();
    private int opaqueRows;
    private @Nullable LongsSketch sketch;
    private KeyTrials.@Nullable Sums tried;
  }

  /** The counts of one partition in one window. Valid until the next {@link #drain}. */
  public final class Slot {
    private final Window window;
    private final int partition;
    private @Nullable KeyTable cellKeys;
    private @Nullable KeyTable opaqueKeys;
    private @Nullable KeyTable places;
    private @Nullable KeyTable finer;
    private long events;
    private long bytes;
    private long unkeyed;
    private long opaque;
    private long late;
    private @Nullable SampleStats sample;

    private Slot(Window window, int partition) {
      this.window = window;
      this.partition = partition;
      rows += ROWS_OF_A_SLOT;
    }

    /** Counts a record whose key holds this cell, or with {@link Cells#NONE} one without a key. */
    public void record(long cell, int size) {
      record(cell, size, 1);
    }

    /** Counts a record whose key holds no cell. */
    public void record(CountedKey key, int size) {
      record(key, size, 1);
    }

    /** Adds what its value says about a record that has been counted. */
    public void add(ValueFacts value, int size) {
      add(value, size, 1);
    }

    /** A record of a sample stands for {@code weight} records. */
    void record(long cell, int size, long weight) {
      events += weight;
      bytes += weight * size;
      if (cell == Cells.NONE) {
        unkeyed += weight;
      } else if (cellKeys == null) {
        cellKeys = add(null, cell, weight, weight * size);
      } else {
        // Storing the reference again would take the collector's write barrier.
        add(cellKeys, cell, weight, weight * size);
      }
    }

    void record(CountedKey key, int size, long weight) {
      events += weight;
      bytes += weight * size;
      opaque += weight;
      opaqueKeys = opaqueKeys == null ? new KeyTable(partition) : opaqueKeys;
      if (!opaqueKeys.addIfPresent(key.id(), weight, weight * size)) {
        // A sample's own size bounds its keys.
        boolean room = weight > 1 || window.opaqueRows < PartialCounts.EXACT_KEYS;
        long seen = room ? weight : sightings(key.id());
        if (seen > 0) {
          opaqueKeys.insert(key.id(), seen, seen * size, key);
          window.opaqueRows++;
          rows += ROWS_OF_A_KEY;
        }
      }
    }

    void add(ValueFacts value, int size, long weight) {
      if (value.place() != Cells.NONE) {
        places = add(places, value.place(), weight, weight * size);
      }
      if (value.finer() != Cells.NONE) {
        finer = add(finer, value.finer(), weight * value.weight(), weight * value.weight() * size);
      }
      KeyTrials.Outcome outcome = value.tried();
      if (outcome != null) {
        if (window.tried == null) {
          window.tried = outcome.trials().sums();
          rows += outcome.partitions().length * outcome.trials().partitions();
        }
        window.tried.add(outcome, partition, size, weight);
      }
    }

    /** Says how the records that have been counted were estimated. */
    void add(SampleStats stats) {
      sample = sample == null ? stats : sample.plus(stats);
    }

    /** Counts records that were not read, of which nothing more is known. */
    public void addUnread(long records) {
      events += records;
    }

    /** Marks records that have been counted as late. */
    public void addLate(long records) {
      late += records;
    }

    private KeyTable add(@Nullable KeyTable soFar, long cell, long records, long size) {
      KeyTable table = soFar == null ? new KeyTable(partition) : soFar;
      if (!table.addIfPresent(cell, records, size)) {
        table.insert(cell, records, size, null);
        rows++;
      }
      return table;
    }

    /** How many records of a key without a row the sketch is sure of; 0 while they are few. */
    private long sightings(long id) {
      if (window.sketch == null) {
        window.sketch = new LongsSketch(SKETCH);
        rows += SKETCH;
      }
      long onThisPartition = id + partition;
      window.sketch.update(onThisPartition);
      long seen = window.sketch.getLowerBound(onThisPartition);
      return seen >= SIGHTINGS_FOR_A_ROW ? seen : 0;
    }
  }

  public Slot slot(long window, int partition) {
    Window counts = windows.computeIfAbsent(window, unused -> new Window());
    Slot slot = counts.slots.get(partition);
    if (slot == null) {
      slot = new Slot(counts, partition);
      counts.slots.put(partition, slot);
    }
    return slot;
  }

  public int rows() {
    return rows;
  }

  public boolean isFull() {
    return rows >= FULL;
  }

  /** Everything counted so far, packed for the shuffle. Nothing is left afterwards. */
  public List<PartialCounts> drain() {
    List<PartialCounts> packed = new ArrayList<>();
    windows.forEach((start, window) -> pack(start, window, packed));
    windows.clear();
    rows = 0;
    return packed;
  }

  private static void pack(long start, Window window, List<PartialCounts> into) {
    // Keys that came before the sketch and stayed as rare as those in it go the same way.
    long least = window.sketch == null ? 1 : SIGHTINGS_FOR_A_ROW;
    long error = window.sketch == null ? 0 : window.sketch.getMaximumError() + least - 1;
    KeyCounts[] cellKeys =
        KeyTable.pack(tables(window, slot -> slot.cellKeys), 1, PartialCounts::bucketOf);
    KeyCounts[] opaqueKeys =
        KeyTable.pack(tables(window, slot -> slot.opaqueKeys), least, PartialCounts::bucketOf);
    KeyCounts[] places =
        KeyTable.pack(tables(window, slot -> slot.places), 1, PartialCounts::bucketOf);
    KeyCounts[] finer =
        KeyTable.pack(tables(window, slot -> slot.finer), 1, PartialCounts::bucketOfFiner);
    for (int b = 0; b < PartialCounts.BUCKETS; b++) {
      PartialCounts bucket =
          new PartialCounts(
              start,
              b,
              b == 0 ? loads(window) : NO_LOADS,
              cellKeys[b],
              opaqueKeys[b],
              error,
              places[b],
              finer[b],
              b == 0 && window.tried != null ? window.tried.results() : NOT_TRIED);
      if (b == 0 || error > 0 || bucket.size() > 0) {
        into.add(bucket);
      }
    }
  }

  private static List<KeyTable> tables(Window window, Function<Slot, @Nullable KeyTable> kind) {
    return window.slots.values().stream().map(kind).filter(Objects::nonNull).toList();
  }

  private static PartitionLoad[] loads(Window window) {
    return window.slots.values().stream()
        .map(
            s ->
                new PartitionLoad(
                    s.partition, s.events, s.bytes, s.unkeyed, s.opaque, s.late, s.sample))
        .sorted(Comparator.comparingInt(PartitionLoad::partition))
        .toArray(PartitionLoad[]::new);
  }
}
