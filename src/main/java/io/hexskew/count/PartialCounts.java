package io.hexskew.count;

import java.util.Arrays;

/**
 * Partial counts of one window, as rows of (cell, partition, amount) sorted by cell and partition.
 * All rows of one cell share a bucket, which is the key of the first shuffle.
 *
 * <p>Whatever else is summed per partition travels as a row too, under a number that no cell has.
 */
public record PartialCounts(
    long window, int bucket, long[] cells, int[] partitions, long[] amounts) {
  /** Stored state depends on this number. */
  public static final int BUCKETS = 32;

  /** Records without a readable cell. */
  public static final long UNKEYED = 0;

  /** Key and value bytes. */
  public static final long BYTES = 1;

  /** Records, already counted in another row, that could not count in their own window. */
  public static final long LATE = 2;

  /** The partition of rows that count records once more, at a finer resolution. */
  public static final int FINER = -1;

  public static int bucketOf(long cell) {
    return (int) ((((cell * 0x9E3779B97F4A7C15L) >>> 32) * BUCKETS) >>> 32);
  }

  public int size() {
    return cells.length;
  }

  /** Whether row {@code i} counts a real cell on a real partition. */
  public boolean isCell(int i) {
    return cells[i] > LATE && partitions[i] != FINER;
  }

  /** The sum of two sets of rows of the same window and bucket. */
  public PartialCounts plus(PartialCounts other) {
    int most = size() + other.size();
    long[] sumCells = new long[most];
    int[] sumPartitions = new int[most];
    long[] sumAmounts = new long[most];
    int rows = 0;
    for (int i = 0, j = 0; i < size() || j < other.size(); rows++) {
      int order = i == size() ? 1 : j == other.size() ? -1 : compare(i, other, j);
      sumCells[rows] = order <= 0 ? cells[i] : other.cells[j];
      sumPartitions[rows] = order <= 0 ? partitions[i] : other.partitions[j];
      sumAmounts[rows] = (order <= 0 ? amounts[i++] : 0) + (order >= 0 ? other.amounts[j++] : 0);
    }
    return new PartialCounts(
        window,
        bucket,
        Arrays.copyOf(sumCells, rows),
        Arrays.copyOf(sumPartitions, rows),
        Arrays.copyOf(sumAmounts, rows));
  }

  /** Orders row {@code i} against row {@code j} of {@code other}. */
  public int compare(int i, PartialCounts other, int j) {
    int byCell = Long.compare(cells[i], other.cells[j]);
    return byCell != 0 ? byCell : Integer.compare(partitions[i], other.partitions[j]);
  }
}
