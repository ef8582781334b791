package io.hexskew.plan;

/**
 * Some of one window's cell counts. Cell {@code cells[i]}, a number given by {@link CellTraffic},
 * had {@code events[i]} records on {@code partitions[i]}.
 *
 * @param window the window's position in {@link CellTraffic#windows}
 * @param finerCells H3 indexes, of any finer resolution
 */
record Batch(
    int window,
    int[] cells,
    int[] partitions,
    long[] events,
    long[] finerCells,
    long[] finerEvents) {}
