package io.hexskew.count;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What stage two knows of some of a window's cells. Its size does not grow with their number, and
 * since no cell is in two summaries, adding them up keeps every figure exact.
 *
 * @param loads one entry per partition, up to the highest that has a record
 * @param top the busiest cells, busiest first
 * @param sizes the distinct numbers of events that cells have, ascending; at most √(2N) of them
 * @param cellsOfSize how many cells have each of those sizes
 * @param finer the busiest cells of each finer resolution at which records were counted too
 */
public record WindowSummary(
    long window, Load[] loads, Busy[] top, long[] sizes, long[] cellsOfSize, Busy[] finer) {
  private static final int FINER_OF_EACH_RESOLUTION = 16;

  /** A summary that knows no finer cells. */
  public WindowSummary(long window, Load[] loads, Busy[] top, long[] sizes, long[] cellsOfSize) {
    this(window, loads, top, sizes, cellsOfSize, new Busy[0]);
  }

  /** One partition's part. {@code topEvents} counts {@code topCell} on this partition alone. */
  public record Load(
      long events,
      long bytes,
      long unkeyed,
      long late,
      long nullIsland,
      long cells,
      long topCell,
      long topEvents) {
    static final Load NONE = new Load(0, 0, 0, 0, 0, 0, Cells.NONE, 0);

    static Load ofRow(long cell, long amount) {
      if (cell == PartialCounts.UNKEYED) {
        return new Load(amount, 0, amount, 0, 0, 0, Cells.NONE, 0);
      }
      if (cell == PartialCounts.BYTES) {
        return new Load(0, amount, 0, 0, 0, 0, Cells.NONE, 0);
      }
      if (cell == PartialCounts.LATE) {
        return new Load(0, 0, 0, amount, 0, 0, Cells.NONE, 0);
      }
      return new Load(amount, 0, 0, 0, Geo.isNullIsland(cell) ? amount : 0, 1, cell, amount);
    }

    Load plus(Load other) {
      boolean keepsTop =
          topEvents > other.topEvents || (topEvents == other.topEvents && topCell < other.topCell);
      Load leader = keepsTop ? this : other;
      return new Load(
          events + other.events,
          bytes + other.bytes,
          unkeyed + other.unkeyed,
          late + other.late,
          nullIsland + other.nullIsland,
          cells + other.cells,
          leader.topCell,
          leader.topEvents);
    }
  }

  /** A cell's events on all partitions together, and its busiest partition. */
  public record Busy(long cell, int partition, long events) {
    public static final Comparator<Busy> BUSIEST_FIRST =
        Comparator.comparingLong(Busy::events).reversed().thenComparingLong(Busy::cell);
  }

  public static WindowSummary empty(long window) {
    return new WindowSummary(window, new Load[0], new Busy[0], new long[0], new long[0]);
  }

  /** Summarises the final counts of one bucket. */
  public static WindowSummary of(PartialCounts rows, int topCells) {
    Load[] loads = new Load[Arrays.stream(rows.partitions()).max().orElse(-1) + 1];
    Arrays.fill(loads, Load.NONE);
    Queue<Busy> top = new PriorityQueue<>(Busy.BUSIEST_FIRST.reversed());
    Long2LongOpenHashMap sizes = new Long2LongOpenHashMap();
    long events = 0;
    int busiest = -1;
    for (int i = 0; i < rows.size(); i++) {
      int partition = rows.partitions()[i];
      long cell = rows.cells()[i];
      if (partition != PartialCounts.FINER) {
        loads[partition] = loads[partition].plus(Load.ofRow(cell, rows.amounts()[i]));
      }
      if (!rows.isCell(i)) {
        continue;
      }
      events += rows.amounts()[i];
      busiest = busiest < 0 || rows.amounts()[i] > rows.amounts()[busiest] ? i : busiest;
      if (i + 1 == rows.size() || rows.cells()[i + 1] != cell) {
        sizes.addTo(events, 1);
        keep(top, new Busy(cell, rows.partitions()[busiest], events), topCells);
        events = 0;
        busiest = -1;
      }
    }
    Stream<Busy> finer =
        IntStream.range(0, rows.size())
            .filter(i -> rows.partitions()[i] == PartialCounts.FINER)
            .mapToObj(i -> new Busy(rows.cells()[i], PartialCounts.FINER, rows.amounts()[i]));
    return assemble(rows.window(), loads, top.stream(), sizes, finer, topCells);
  }

  public WindowSummary plus(WindowSummary other, int topCells) {
    Load[] sum = new Load[Math.max(loads.length, other.loads.length)];
    Arrays.setAll(sum, p -> load(p).plus(other.load(p)));
    Long2LongOpenHashMap allSizes = new Long2LongOpenHashMap(sizes, cellsOfSize);
    for (int i = 0; i < other.sizes.length; i++) {
      allSizes.addTo(other.sizes[i], other.cellsOfSize[i]);
    }
    return assemble(
        window,
        sum,
        Stream.concat(Stream.of(top), Stream.of(other.top)),
        allSizes,
        Stream.concat(Stream.of(finer), Stream.of(other.finer)),
        topCells);
  }

  public Load load(int partition) {
    return partition < loads.length ? loads[partition] : Load.NONE;
  }

  /** One figure of each of the first {@code partitions} partitions. */
  public long[] each(int partitions, ToLongFunction<Load> figure) {
    return IntStream.range(0, partitions).mapToObj(this::load).mapToLong(figure).toArray();
  }

  public long total(ToLongFunction<Load> figure) {
    return Stream.of(loads).mapToLong(figure).sum();
  }

  public static Busy[] busiestOfEachResolution(Stream<Busy> cells) {
    Map<Integer, Queue<Busy>> kept = new TreeMap<>();
    cells.forEach(
        cell ->
            keep(
                kept.computeIfAbsent(
                    Cells.resolution(cell.cell()),
                    resolution -> new PriorityQueue<>(Busy.BUSIEST_FIRST.reversed())),
                cell,
                FINER_OF_EACH_RESOLUTION));
    return kept.values().stream().flatMap(Queue::stream).toArray(Busy[]::new);
  }

  private static void keep(Queue<Busy> top, Busy cell, int topCells) {
    if (top.size() < topCells) {
      top.add(cell);
    } else if (Busy.BUSIEST_FIRST.compare(cell, top.element()) < 0) {
      top.remove();
      top.add(cell);
    }
  }

  private static WindowSummary assemble(
      long window,
      Load[] loads,
      Stream<Busy> busy,
      Long2LongMap cellsBySize,
      Stream<Busy> finer,
      int topCells) {
    long[] sizes = cellsBySize.keySet().toLongArray();
    Arrays.sort(sizes);
    Busy[] top = busy.sorted(Busy.BUSIEST_FIRST).limit(topCells).toArray(Busy[]::new);
    return new WindowSummary(
        window,
        loads,
        top,
        sizes,
        Arrays.stream(sizes).map(cellsBySize::get).toArray(),
        busiestOfEachResolution(finer));
  }
}
