package io.hexskew.count;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.TriedKey;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.datasketches.frequencies.LongsSketch;

/**
 * Partial counts of one window. All rows of one id share a bucket, which is the key of the first
 * shuffle. What belongs to no id, the loads and the tried keys, is in bucket 0.
 *
 * @param loads sorted by partition
 * @param cellKeys records by the cell in their key
 * @param opaqueKeys records by a key that holds no cell
 * @param keyError the most records that any one opaque key may have beyond those in its rows
 * @param places records without a cell in their key, by the cell of their value
 * @param finer a sample of the records that have a cell, by the finest that is known of them
 */
public record PartialCounts(
    long window,
    int bucket,
    PartitionLoad[] loads,
    KeyCounts cellKeys,
    KeyCounts opaqueKeys,
    long keyError,
    KeyCounts places,
    KeyCounts finer,
    TriedKey[] tried) {
  /** Stored state depends on this number. */
  public static final int BUCKETS = 32;

  /** A window's opaque keys are counted exactly up to this many. One on two partitions is two. */
  public static final int EXACT_KEYS = 20_000;

  /** A sketch fills three quarters of this: over twice a bucket's share of the exact keys. */
  private static final int BUCKET_SKETCH = 2048;

  public static int bucketOf(long id) {
    return (int) ((((id * 0x9E3779B97F4A7C15L) >>> 32) * BUCKETS) >>> 32);
  }

  /** A finer cell goes with its coarsest ancestor that counts, so one bucket can sum them all. */
  public static int bucketOfFiner(long cell) {
    return bucketOf(Cells.parent(cell, coarsestAbove(cell)));
  }

  /** The coarsest resolution to which a finer cell adds. */
  static int coarsestAbove(long cell) {
    Grid grid = Grid.of(cell);
    return Math.max(grid.minResolution(), Cells.resolution(cell) - grid.finerSteps() + 1);
  }

  /** How many rows of ids there are. */
  public int size() {
    return cellKeys.size() + opaqueKeys.size() + places.size() + finer.size();
  }

  /** A measure of the memory that it takes. */
  public int rows() {
    return loads.length + cellKeys.size() + opaqueKeys.size() + places.size() + finer.size();
  }

  /** The sum of two counts of the same window and bucket. */
  public PartialCounts plus(PartialCounts other) {
    KeyCounts keys = opaqueKeys.plus(other.opaqueKeys);
    long error = keyError + other.keyError;
    if (keys.size() > BUCKET_SKETCH * 3 / 4) {
      LongsSketch sketch = new LongsSketch(BUCKET_SKETCH);
      for (int row = 0; row < keys.size(); row++) {
        sketch.update(row, keys.events()[row]);
      }
      keys = lowerBounds(keys, sketch);
      error += sketch.getMaximumError();
    }
    return new PartialCounts(
        window,
        bucket,
        ByPartition.sum(loads, other.loads, PartitionLoad::plus),
        cellKeys.plus(other.cellKeys),
        keys,
        error,
        places.plus(other.places),
        finer.plus(other.finer),
        sum(tried, other.tried));
  }

  private static KeyCounts lowerBounds(KeyCounts keys, LongsSketch sketch) {
    KeyCounts.Builder kept = new KeyCounts.Builder(sketch.getNumActiveItems(), true);
    for (int row = 0; row < keys.size(); row++) {
      long events = sketch.getLowerBound(row);
      if (events > 0) {
        long bytes = Math.round((double) keys.bytes()[row] * events / keys.events()[row]);
        kept.add(keys.ids()[row], keys.partitions()[row], events, bytes);
        kept.describe(keys.fnv1a()[row], keys.names()[row]);
      }
    }
    return kept.build();
  }

  private static TriedKey[] sum(TriedKey[] some, TriedKey[] more) {
    if (some.length != more.length) {
      return some.length > more.length ? some : more;
    }
    return IntStream.range(0, some.length)
        .mapToObj(
            i ->
                new TriedKey(
                    some[i].path(),
                    some[i].joined(),
                    sum(some[i].counts(), more[i].counts()),
                    sum(some[i].bytes(), more[i].bytes()),
                    some[i].moved() + more[i].moved(),
                    some[i].missing() + more[i].missing()))
        .toArray(TriedKey[]::new);
  }

  private static long[] sum(long[] some, long[] more) {
    long[] sum = Arrays.copyOf(some, Math.max(some.length, more.length));
    for (int i = 0; i < more.length; i++) {
      sum[i] += more[i];
    }
    return sum;
  }
}
