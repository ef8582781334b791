package io.hexskew.plan;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.CellCounts;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongMaps;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * One topic of a run, with its cells numbered. Only totals are held: per-window counts are streamed
 * from disk again when needed, so memory does not grow with cells times windows.
 */
final class CellTraffic {
  private final RunFolder run;
  private final String topic;
  private final PlanTimeline timeline;
  private final Map<Instant, Integer> positions = new HashMap<>();

  private final Long2IntOpenHashMap numbers = new Long2IntOpenHashMap();
  private final LongArrayList cells = new LongArrayList();
  private final LongArrayList earlier = new LongArrayList();
  private final LongArrayList later = new LongArrayList();

  /** Events by cell number, in the high half of the key, and partition. */
  private final Long2LongOpenHashMap placed = new Long2LongOpenHashMap();

  private final long[][] unkeyed;
  private final long[] byResolution = new long[Cells.MAX_RESOLUTION + 1];
  private final long[] finerByResolution = new long[Cells.MAX_RESOLUTION + 1];
  private long cellPeak;

  /** Takes a cell's events on one partition over the whole run. */
  interface Placed {
    void accept(int cell, int partition, long events);
  }

  private CellTraffic(RunFolder run, String topic) {
    this.run = run;
    this.topic = topic;
    timeline = PlanTimeline.of(run.windows(topic));
    numbers.defaultReturnValue(-1);
    unkeyed = new long[timeline.size()][];
    for (int w = 0; w < unkeyed.length; w++) {
      Window window = timeline.windows().get(w);
      unkeyed[w] = new long[timeline.partitions()];
      if (PlanTimeline.isWhole(window)) {
        positions.put(window.start(), w);
        unkeyed[w] = window.counts().clone();
      }
    }
  }

  static CellTraffic read(RunFolder run, String topic) {
    if (run.manifest().count() == CountMode.OFFSETS) {
      throw new InputException(
          "The run in "
              + run.path()
              + " counted offsets, so it knows no cells to plan with. Backfill again without"
              + " --count offsets.");
    }
    CellTraffic traffic = new CellTraffic(run, topic);
    traffic.forEach(0, traffic::add);
    traffic.checkSums();
    if (traffic.size() == 0) {
      throw new InputException(
          "No whole window of "
              + topic
              + " in this run has a record with a readable cell, so there is nothing to plan with."
              + " Backfill a range that has traffic; inspect shows how it is keyed.");
    }
    return traffic;
  }

  /** Streams the counts of the whole windows from position {@code from} on, in no order. */
  void forEach(int from, Consumer<Batch> action) {
    run.forEachCells(
        topic,
        line -> {
          int window = positions.getOrDefault(line.start(), -1);
          if (window >= from) {
            action.accept(batch(window, line));
          }
        });
  }

  void forEachPlaced(Placed action) {
    Long2LongMaps.fastForEach(
        placed,
        row ->
            action.accept(
                (int) (row.getLongKey() >>> Integer.SIZE),
                (int) row.getLongKey(),
                row.getLongValue()));
  }

  PlanTimeline timeline() {
    return timeline;
  }

  int partitions() {
    return timeline.partitions();
  }

  /** The number of distinct cells. */
  int size() {
    return cells.size();
  }

  long cell(int number) {
    return cells.getLong(number);
  }

  /** A cell's number, or -1 if the run never saw it. */
  int number(long cell) {
    return numbers.get(cell);
  }

  /** A window's records without a cell, by partition. */
  long[] unkeyed(int window) {
    return unkeyed[window];
  }

  /** The most events that one cell had in one window. */
  long cellPeak() {
    return cellPeak;
  }

  /** The resolution that carries the most events. */
  int resolution() {
    return IntStream.range(0, byResolution.length)
        .reduce(0, (a, b) -> byResolution[b] > byResolution[a] ? b : a);
  }

  /** Every resolution met, coarsest first. */
  int[] resolutions() {
    return IntStream.range(0, byResolution.length).filter(r -> byResolution[r] > 0).toArray();
  }

  /** The share of keyed events whose cell at this finer resolution is known. */
  double knownAt(int resolution) {
    return (double) finerByResolution[resolution] / Arrays.stream(byResolution).sum();
  }

  Load fitted() {
    return timeline.heldOut() ? load(earlier.toLongArray(), 0, timeline.split()) : whole();
  }

  Load scored() {
    return load(later.toLongArray(), timeline.split(), timeline.size());
  }

  Load whole() {
    long[] both = new long[size()];
    Arrays.setAll(both, c -> earlier.getLong(c) + later.getLong(c));
    return load(both, 0, timeline.size());
  }

  private Load load(long[] byCell, int from, int to) {
    long[] observed = new long[partitions()];
    long[] cellless = new long[partitions()];
    for (int w = from; w < to; w++) {
      Window window = timeline.windows().get(w);
      for (int p = 0; p < observed.length && PlanTimeline.isWhole(window); p++) {
        observed[p] += window.counts()[p];
        cellless[p] += unkeyed[w][p];
      }
    }
    return new Load(byCell, observed, cellless);
  }

  private Batch batch(int window, CellCounts line) {
    return new Batch(
        window,
        line.cells().stream().mapToLong(Cells::ofHex).mapToInt(this::enrol).toArray(),
        line.partitions(),
        line.events(),
        line.finerCells().stream().mapToLong(Cells::ofHex).toArray(),
        line.finerEvents());
  }

  private int enrol(long cell) {
    int number = numbers.get(cell);
    if (number < 0) {
      number = cells.size();
      numbers.put(cell, number);
      cells.add(cell);
      earlier.add(0);
      later.add(0);
    }
    return number;
  }

  private void add(Batch batch) {
    LongArrayList totals = batch.window() < timeline.split() ? earlier : later;
    long inCell = 0;
    for (int i = 0; i < batch.cells().length; i++) {
      int cell = batch.cells()[i];
      int partition = batch.partitions()[i];
      long events = batch.events()[i];
      if (partition < 0 || partition >= partitions()) {
        throw damaged(batch.window());
      }
      totals.set(cell, totals.getLong(cell) + events);
      placed.addTo(((long) cell << Integer.SIZE) | partition, events);
      unkeyed[batch.window()][partition] -= events;
      byResolution[Cells.resolution(cell(cell))] += events;
      inCell = i > 0 && batch.cells()[i - 1] == cell ? inCell + events : events;
      cellPeak = Math.max(cellPeak, inCell);
    }
    for (int i = 0; i < batch.finerCells().length; i++) {
      finerByResolution[Cells.resolution(batch.finerCells()[i])] += batch.finerEvents()[i];
    }
  }

  /** A part file lost in a copy would otherwise pass for traffic without cells. */
  private void checkSums() {
    for (int w : positions.values()) {
      if (!Objects.equals(timeline.windows().get(w).unkeyed(), Arrays.stream(unkeyed[w]).sum())) {
        throw damaged(w);
      }
    }
  }

  private InputException damaged(int window) {
    return new InputException(
        "The run in "
            + run.path()
            + " is damaged: its cells do not add up to the window of "
            + timeline.windows().get(window).start()
            + ". Run the backfill again.");
  }
}
