package io.hexskew.plan;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The totals of a stretch of windows.
 *
 * @param cells by cell number
 * @param observed by partition, as the records were found
 * @param unkeyed by partition, the part of {@code observed} without a cell
 */
record Load(long[] cells, long[] observed, long[] unkeyed) {
  long total() {
    return Arrays.stream(observed).sum();
  }

  /** The number of the busiest cell. */
  int hottest() {
    return IntStream.range(0, cells.length).reduce(0, (a, b) -> cells[b] > cells[a] ? b : a);
  }
}
