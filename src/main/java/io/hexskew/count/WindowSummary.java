package io.hexskew.count;

import io.hexskew.key.KeySpace;
import io.hexskew.key.grid.Cells;
import it.unimi.dsi.fastutil.ints.Int2ObjectAVLTreeMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongMaps;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/**
 * What stage two knows of some of a window's buckets. Its size does not grow with their keys. The
 * parts are those of {@link PartialCounts}.
 *
 * @param finer the busiest cells of each resolution that the finer sample reaches
 */
public record WindowSummary(
    long window,
    PartitionLoad[] loads,
    KeySummary cellKeys,
    KeySummary opaqueKeys,
    long keyError,
    KeySummary places,
    Busy[] finer) {
  private static final int FINER_OF_EACH_RESOLUTION = 16;

  /** Finer cells are summed over all partitions. */
  private static final int ANY_PARTITION = -1;

  public static WindowSummary empty(long window) {
    KeySummary none = KeySummary.NONE;
    return new WindowSummary(window, new PartitionLoad[0], none, none, 0, none, new Busy[0]);
  }

  /** Summarises the final counts of one bucket. */
  public static WindowSummary of(PartialCounts counts, int top) {
    return new WindowSummary(
        counts.window(),
        counts.loads(),
        KeySummary.of(counts.cellKeys(), top),
        KeySummary.of(counts.opaqueKeys(), top),
        counts.keyError(),
        KeySummary.of(counts.places(), top),
        busiestOfEachResolution(withAncestors(counts.finer())));
  }

  public WindowSummary plus(WindowSummary other, int top) {
    return new WindowSummary(
        window,
        ByPartition.sum(loads, other.loads, PartitionLoad::plus),
        cellKeys.plus(other.cellKeys, top),
        opaqueKeys.plus(other.opaqueKeys, top),
        Math.max(keyError, other.keyError),
        places.plus(other.places, top),
        busiestOfEachResolution(ArrayUtils.addAll(finer, other.finer)));
  }

  /** One more than the highest partition that has a record. */
  public int partitions() {
    return loads.length == 0 ? 0 : loads[loads.length - 1].partition() + 1;
  }

  /** One figure of each of so many partitions, which are at least {@link #partitions}. */
  public long[] each(int partitions, ToLongFunction<PartitionLoad> figure) {
    return ByPartition.each(loads, partitions, figure);
  }

  public long total(ToLongFunction<PartitionLoad> figure) {
    return Stream.of(loads).mapToLong(figure).sum();
  }

  /** Of all partitions together. */
  public SampleStats sample() {
    return Stream.of(loads)
        .map(PartitionLoad::sampleOrNone)
        .reduce(SampleStats.NONE, SampleStats::plus);
  }

  /** Whether some of its records were not read. */
  public boolean isEstimated() {
    return Stream.of(loads).anyMatch(load -> load.sampleOrNone().keyVariance() > 0);
  }

  /** Whether the keys are cells. Then one that holds none is broken, and counts as no key. */
  public boolean keyedByCells() {
    return KeySpace.areCells(cellKeys.total(KeySummary.Part::events), total(PartitionLoad::opaque));
  }

  /** What placed the records. */
  public KeySummary keys() {
    return keyedByCells() ? cellKeys : opaqueKeys;
  }

  /** Where the records are on the map. */
  public KeySummary cells() {
    return keyedByCells() ? cellKeys : places;
  }

  /** The records of a load that have no key, or on a topic of cells a broken one. */
  public ToLongFunction<PartitionLoad> unkeyed() {
    return keyedByCells() ? load -> load.unkeyed() + load.opaque() : PartitionLoad::unkeyed;
  }

  /** Coarsest first, and then busiest first. */
  public static Busy[] busiestOfEachResolution(Busy[] cells) {
    Int2ObjectMap<Busiest> byResolution = new Int2ObjectAVLTreeMap<>();
    for (Busy cell : cells) {
      byResolution
          .computeIfAbsent(
              Cells.resolution(cell.id()), unseen -> new Busiest(FINER_OF_EACH_RESOLUTION))
          .offer(cell);
    }
    return byResolution.values().stream()
        .flatMap(busiest -> Stream.of(busiest.toArray()).sorted(Busy.BUSIEST_FIRST))
        .toArray(Busy[]::new);
  }

  private static Busy[] withAncestors(KeyCounts finest) {
    Long2LongOpenHashMap sums = new Long2LongOpenHashMap(finest.size());
    for (int row = 0; row < finest.size(); row++) {
      long cell = finest.ids()[row];
      for (int at = PartialCounts.coarsestAbove(cell); at <= Cells.resolution(cell); at++) {
        sums.addTo(Cells.parent(cell, at), finest.events()[row]);
      }
    }
    Busy[] cells = new Busy[sums.size()];
    int next = 0;
    for (Long2LongMap.Entry sum : Long2LongMaps.fastIterable(sums)) {
      cells[next++] = Busy.cell(sum.getLongKey(), ANY_PARTITION, sum.getLongValue());
    }
    return cells;
  }
}
