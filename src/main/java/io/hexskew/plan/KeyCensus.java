package io.hexskew.plan;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert.Basis;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.stream.IntStream;

/** A run's cells or keys, numbered, with where each lay and what it carried in the scored part. */
final class KeyCensus {
  private final Basis basis;
  private final int resolution;
  private final Long2IntOpenHashMap numbers = new Long2IntOpenHashMap();
  private final LongArrayList ids = new LongArrayList();
  private final LongArrayList scored = new LongArrayList();
  private final LongArrayList records = new LongArrayList();
  private final MajorityVote vote = new MajorityVote();
  private final RecordsAndBytes fittedLoads;
  private final RecordsAndBytes scoredLoads;
  private final RecordsAndBytes scoredFixed;
  private final int[] homes;
  private long fixedEvents;

  KeyCensus(TopicTraffic traffic) {
    basis = traffic.basis();
    resolution = traffic.rows().resolution();
    numbers.defaultReturnValue(-1);
    fittedLoads = RecordsAndBytes.none(traffic.partitions());
    scoredLoads = RecordsAndBytes.none(traffic.partitions());
    scoredFixed = RecordsAndBytes.none(traffic.partitions());
    PlanTimeline timeline = traffic.timeline();
    traffic.forEach(0, timeline.size(), null, window -> add(window, timeline));
    homes = vote.winners(size());
  }

  int size() {
    return ids.size();
  }

  long id(int number) {
    return ids.getLong(number);
  }

  /** -1 for one that the run never saw. */
  int number(long id) {
    return numbers.get(id);
  }

  /** The number of a finer cell's ancestor at the run's resolution, or -1. */
  int numberOfParent(long finer) {
    return number(Cells.parent(finer, resolution));
  }

  /** Each one's partition in the run, or {@link MajorityVote#SCATTERED}. */
  int[] homes() {
    return homes;
  }

  /** Whether every one of its records lay on one partition. */
  boolean isWhole(int number) {
    return vote.isUnanimous(number);
  }

  boolean isActive(int number) {
    return scored(number) > 0;
  }

  /** Its records or bytes, whichever the plan evens out. */
  long scored(int number) {
    return scored.getLong(number);
  }

  /** Its records over the whole run. */
  long records(int number) {
    return records.getLong(number);
  }

  /** The number of the one that carries the most. */
  int hottest() {
    return IntStream.range(0, size()).reduce(0, (a, b) -> scored(b) > scored(a) ? b : a);
  }

  RecordsAndBytes fittedLoads() {
    return fittedLoads;
  }

  RecordsAndBytes scoredLoads() {
    return scoredLoads;
  }

  /** The part of {@link #scoredLoads} without a key or a readable cell. */
  RecordsAndBytes scoredFixed() {
    return scoredFixed;
  }

  /** The whole run's records without a key or a readable cell. */
  long fixedEvents() {
    return fixedEvents;
  }

  private void add(WindowTraffic window, PlanTimeline timeline) {
    boolean isScored = window.position() >= timeline.split();
    if (window.position() < timeline.fitEnd()) {
      fittedLoads.add(window.found());
    }
    if (isScored) {
      scoredLoads.add(window.found());
      scoredFixed.add(window.fixed());
    }
    fixedEvents += window.fixed().total(Basis.RECORDS);
    KeyRows rows = window.rows();
    for (int i = 0; i < rows.size(); i++) {
      int number = enrol(rows.ids()[i]);
      vote.add(number, rows.partitions()[i], rows.events()[i]);
      records.set(number, records(number) + rows.events()[i]);
      if (isScored) {
        scored.set(number, scored(number) + rows.of(basis)[i]);
      }
    }
  }

  private int enrol(long id) {
    int number = numbers.putIfAbsent(id, size());
    if (number < 0) {
      ids.add(id);
      scored.add(0);
      records.add(0);
    }
    return number < 0 ? size() - 1 : number;
  }
}
