package io.hexskew.count;

import io.hexskew.key.OpaqueKey;
import io.hexskew.key.grid.Geo;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/**
 * Some of a window's cells, or of its opaque keys, in a size that does not grow with their number.
 * Since no id is in two summaries, adding them up loses nothing.
 *
 * @param top the busiest ids, busiest first, each with its records on all partitions
 * @param sizes the distinct numbers of records that ids have, ascending; at most √(2N) of them
 * @param idsOfSize how many ids have each of those sizes
 */
public record KeySummary(Part[] parts, Busy[] top, long[] sizes, long[] idsOfSize) {
  public static final KeySummary NONE =
      new KeySummary(new Part[0], new Busy[0], new long[0], new long[0]);

  /**
   * The ids on one partition, by their records and bytes there.
   *
   * @param nullIsland the records in the cell at 0°, 0°
   */
  public record Part(
      int partition, long events, long ids, long nullIsland, Busy busiest, Busy heaviest)
      implements ByPartition {
    private static Part of(Busy row) {
      boolean nullIsland = !OpaqueKey.isId(row.id()) && Geo.isNullIsland(row.id());
      return new Part(row.partition(), row.events(), 1, nullIsland ? row.events() : 0, row, row);
    }

    private Part plus(Part other) {
      return new Part(
          partition,
          events + other.events,
          ids + other.ids,
          nullIsland + other.nullIsland,
          Busy.BUSIEST_FIRST.compare(busiest, other.busiest) <= 0 ? busiest : other.busiest,
          Busy.HEAVIEST_FIRST.compare(heaviest, other.heaviest) <= 0 ? heaviest : other.heaviest);
    }
  }

  static KeySummary of(KeyCounts rows, int most) {
    if (rows.size() == 0) {
      return NONE;
    }
    Int2ObjectMap<Part> parts = new Int2ObjectOpenHashMap<>();
    Busiest top = new Busiest(most);
    Long2LongOpenHashMap sizes = new Long2LongOpenHashMap();
    for (int next = 0; next < rows.size(); ) {
      Busy whole = null;
      long mostOnOne = 0;
      do {
        Busy row = rows.row(next++);
        parts.merge(row.partition(), Part.of(row), Part::plus);
        whole = whole == null ? row : row.events() > mostOnOne ? row.plus(whole) : whole.plus(row);
        mostOnOne = Math.max(mostOnOne, row.events());
      } while (next < rows.size() && rows.ids()[next] == whole.id());
      sizes.addTo(whole.events(), 1);
      top.offer(whole);
    }
    Part[] sorted = parts.values().toArray(Part[]::new);
    Arrays.sort(sorted, Comparator.comparingInt(Part::partition));
    return assemble(sorted, top.toArray(), sizes, most);
  }

  KeySummary plus(KeySummary other, int most) {
    if (parts.length == 0 || other.parts.length == 0) {
      return parts.length == 0 ? other : this;
    }
    Long2LongOpenHashMap allSizes = new Long2LongOpenHashMap(sizes, idsOfSize);
    for (int i = 0; i < other.sizes.length; i++) {
      allSizes.addTo(other.sizes[i], other.idsOfSize[i]);
    }
    return assemble(
        ByPartition.sum(parts, other.parts, Part::plus),
        ArrayUtils.addAll(top, other.top),
        allSizes,
        most);
  }

  /** How many different ids there are. */
  public long distinct() {
    return Arrays.stream(idsOfSize).sum();
  }

  public long[] each(int partitions, ToLongFunction<Part> figure) {
    return ByPartition.each(parts, partitions, figure);
  }

  public long total(ToLongFunction<Part> figure) {
    return Stream.of(parts).mapToLong(figure).sum();
  }

  private static KeySummary assemble(Part[] parts, Busy[] busy, Long2LongMap idsBySize, int most) {
    long[] sizes = idsBySize.keySet().toLongArray();
    Arrays.sort(sizes);
    long[] ids = new long[sizes.length];
    Arrays.setAll(ids, i -> idsBySize.get(sizes[i]));
    Arrays.sort(busy, Busy.BUSIEST_FIRST);
    return new KeySummary(parts, Arrays.copyOf(busy, Math.min(most, busy.length)), sizes, ids);
  }
}
