package io.hexskew.model;

import java.time.Instant;
import java.util.List;

/**
 * A line in a run's {@code cells/}: some of one window's cells. Cell {@code cells[i]} had {@code
 * events[i]} records on {@code partitions[i]}. All of a cell's partitions stand in the same line.
 *
 * @param finerCells cells one and two resolutions finer than the run's, where the input tells them
 * @param finerEvents their records, scaled up from a sample where {@link Scope#finerSample} is over
 *     1
 */
public record CellCounts(
    int schema,
    String topic,
    Instant start,
    List<String> cells,
    int[] partitions,
    long[] events,
    List<String> finerCells,
    long[] finerEvents) {}
