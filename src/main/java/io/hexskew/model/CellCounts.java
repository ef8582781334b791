package io.hexskew.model;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line in a run's {@code cells/}: some of one window's cells and keys. Cell {@code cells[i]}, an
 * id in hex, had {@code events[i]} records of {@code bytes[i]} bytes on {@code partitions[i]}. All
 * of a cell's partitions stand in the same line. Format 1 has none of the nullable fields.
 *
 * @param finerCells the finest known cells below the run's, where the input tells them; in format
 *     1, those one and two resolutions finer
 * @param finerEvents their records, scaled up from a sample where {@link Scope#finerSample} is over
 *     1
 * @param keys the busiest keys that hold no cell. Where they placed the records, the cells are only
 *     positions
 * @param unkeyed records with a null or empty key by partition, in at most one line of a window
 * @param tried the outcomes of {@code try-key}, in at most one line of a window
 * @param keyed see {@link #keyedRecords}; null where that is the sum of {@code events}
 */
public record CellCounts(
    int schema,
    String topic,
    Instant start,
    List<String> cells,
    int[] partitions,
    long[] events,
    long @Nullable [] bytes,
    List<String> finerCells,
    int @Nullable [] finerPartitions,
    long[] finerEvents,
    long @Nullable [] finerBytes,
    @Nullable KeyLoads keys,
    long @Nullable [] unkeyed,
    @Nullable List<TriedKey> tried,
    @Nullable Long keyed) {

  /** The records with a key that this line accounts for. A window's lines add up to all of its. */
  public long keyedRecords() {
    return keyed != null ? keyed : Arrays.stream(events).sum();
  }
}
