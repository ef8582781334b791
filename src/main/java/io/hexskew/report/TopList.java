package io.hexskew.report;

import io.hexskew.finding.LoadByKey;
import io.hexskew.finding.ShareIntervals;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Interval;
import io.hexskew.place.Places;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The busiest cells or keys of some windows: of all partitions, and of each. */
record TopList(List<Entry> all, Map<Integer, List<Entry>> byPartition) {
  private static final int LENGTH = 10;

  /** A look-up takes time, so in the lists of single partitions only about so many get a place. */
  private static final int MOST_PLACES = 240;

  /**
   * @param partition the one that holds most of the load meant
   * @param interval that of {@code events}, where they are an estimate
   * @param bytes present where the list is in their order
   * @param at a cell's centre
   */
  record Entry(
      String name,
      int partition,
      long events,
      @Nullable Interval interval,
      @Nullable Long bytes,
      Geo.@Nullable Point at,
      @Nullable String place) {
    Entry in(@Nullable String where) {
      return new Entry(name, partition, events, interval, bytes, at, where);
    }
  }

  /** In the order of {@code bytes}, or of {@code records} where that is empty. */
  static TopList of(
      LoadByKey records,
      LoadByKey bytes,
      LongFunction<String> names,
      ShareIntervals intervals,
      Budget budget) {
    boolean byBytes = !bytes.isEmpty();
    LoadByKey ranked = byBytes ? bytes : records;
    List<Entry> all = new ArrayList<>();
    List<Long> top = List.copyOf(LoadByKey.busiest(ranked.totals(), LENGTH));
    for (long id : top) {
      int partition = ranked.partitionOf(id);
      Long size = byBytes ? bytes.total(id) : null;
      all.add(entry(id, names.apply(id), intervals, partition, records.total(id), size));
    }
    int partitions = ranked.byPartition().size();
    int each = Math.max(1, Math.min(LENGTH, budget.listed() / partitions));
    Map<Integer, List<Entry>> byPartition = new TreeMap<>();
    for (int p : ranked.byPartition().keySet()) {
      List<Entry> entries = new ArrayList<>();
      List<Long> ids = List.copyOf(LoadByKey.busiest(ranked.on(p), each));
      for (long id : ids) {
        Long size = byBytes ? bytes.on(p).get(id) : null;
        entries.add(entry(id, names.apply(id), intervals, p, records.on(p).get(id), size));
      }
      byPartition.put(p, placed(entries, ids, MOST_PLACES / partitions));
    }
    return new TopList(placed(all, top, LENGTH), byPartition);
  }

  private static List<Entry> placed(List<Entry> entries, List<Long> ids, int most) {
    List<@Nullable String> places =
        Places.apart(ids.stream().limit(most).takeWhile(id -> id > Cells.NONE).toList());
    for (int i = 0; i < places.size(); i++) {
      entries.set(i, entries.get(i).in(places.get(i)));
    }
    return entries;
  }

  private static Entry entry(
      long id,
      String name,
      ShareIntervals intervals,
      int partition,
      long events,
      @Nullable Long bytes) {
    boolean cell = id > Cells.NONE;
    return new Entry(
        name,
        partition,
        events,
        intervals.ofRecords(id, events),
        bytes,
        cell ? Geo.centre(id) : null,
        null);
  }
}
