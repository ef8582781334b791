package io.hexskew.flink.operator;

import io.hexskew.count.PartialCounts;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.CellCounts;
import io.hexskew.model.Json;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spells one bucket of one window out for a run folder. */
final class CellLines {
  private CellLines() {}

  /** Null where the bucket holds no cell. */
  static @Nullable CellCounts of(String topic, PartialCounts rows) {
    int[] placed = IntStream.range(0, rows.size()).filter(rows::isCell).toArray();
    int[] finer =
        IntStream.range(0, rows.size())
            .filter(i -> rows.partitions()[i] == PartialCounts.FINER)
            .toArray();
    if (placed.length + finer.length == 0) {
      return null;
    }
    return new CellCounts(
        Json.SCHEMA,
        topic,
        Instant.ofEpochMilli(rows.window()),
        cells(rows, placed),
        IntStream.of(placed).map(i -> rows.partitions()[i]).toArray(),
        amounts(rows, placed),
        cells(rows, finer),
        amounts(rows, finer));
  }

  private static List<String> cells(PartialCounts rows, int[] chosen) {
    return IntStream.of(chosen).mapToObj(i -> Cells.hex(rows.cells()[i])).toList();
  }

  private static long[] amounts(PartialCounts rows, int[] chosen) {
    return IntStream.of(chosen).mapToLong(i -> rows.amounts()[i]).toArray();
  }
}
