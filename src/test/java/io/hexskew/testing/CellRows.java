package io.hexskew.testing;

import io.hexskew.model.CellCounts;
import io.hexskew.model.Json;
import java.time.Instant;
import java.util.List;

/** Lines of a run's {@code cells/}. */
public final class CellRows {
  private CellRows() {}

  /** With records by cell and nothing else. */
  public static CellCounts of(
      String topic, Instant start, List<String> cells, int[] partitions, long[] events) {
    return new CellCounts(
        Json.SCHEMA,
        topic,
        start,
        cells,
        partitions,
        events,
        null,
        List.of(),
        null,
        new long[0],
        null,
        null,
        null,
        null,
        null);
  }
}
