package io.hexskew.flink.operator;

import io.hexskew.count.KeyCounts;
import io.hexskew.count.PartialCounts;
import io.hexskew.count.PartitionLoad;
import io.hexskew.key.KeyMask;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.CellCounts;
import io.hexskew.model.Json;
import io.hexskew.model.KeyLoads;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one bucket of one window into a line of a run's {@code cells/}. */
final class CellLines {
  /** A run folder must not grow with the records, even where every key is new. */
  private static final int KEYS_PER_LINE = 128;

  private CellLines() {}

  /** Null where there is nothing to say. */
  static @Nullable CellCounts of(String topic, PartialCounts counts, @Nullable KeyMask mask) {
    KeyCounts cells = counts.cellKeys().plus(counts.places());
    KeyCounts keys = counts.opaqueKeys().heaviest(KEYS_PER_LINE);
    KeyCounts finer = counts.finer();
    long[] unkeyed = unkeyed(counts.loads());
    long opaque = Stream.of(counts.loads()).mapToLong(PartitionLoad::opaque).sum();
    if (opaque + cells.size() + keys.size() + finer.size() + counts.tried().length == 0
        && unkeyed == null) {
      return null;
    }
    return new CellCounts(
        Json.SCHEMA,
        topic,
        Instant.ofEpochMilli(counts.window()),
        ids(cells),
        cells.partitions(),
        cells.events(),
        cells.bytes(),
        ids(finer),
        finer.partitions(),
        finer.events(),
        finer.bytes(),
        keys.size() == 0
            ? null
            : new KeyLoads(
                ids(keys),
                keys.fnv1a(),
                keys.partitions(),
                keys.events(),
                keys.bytes(),
                mask == null ? null : maskedIds(keys, mask)),
        unkeyed,
        counts.tried().length == 0 ? null : List.of(counts.tried()),
        opaque + counts.places().size() == 0
            ? null
            : opaque + LongStream.of(counts.cellKeys().events()).sum());
  }

  private static List<String> ids(KeyCounts rows) {
    return LongStream.of(rows.ids()).mapToObj(Cells::hex).toList();
  }

  private static List<String> maskedIds(KeyCounts rows, KeyMask mask) {
    return LongStream.of(rows.ids()).mapToObj(id -> KeyMask.shownId(mask.of(id))).toList();
  }

  private static long @Nullable [] unkeyed(PartitionLoad[] loads) {
    long[] unkeyed = new long[loads.length == 0 ? 0 : loads[loads.length - 1].partition() + 1];
    for (PartitionLoad load : loads) {
      unkeyed[load.partition()] = load.unkeyed();
    }
    return LongStream.of(unkeyed).anyMatch(records -> records > 0) ? unkeyed : null;
  }
}
