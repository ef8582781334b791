package io.hexskew.plan.traffic;

import io.hexskew.finding.LoadByKey;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert.Basis;
import io.hexskew.skew.PartitionLoads;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.BitSet;

/** A run's cells or keys, numbered, with where each lay and what it carried in the scored part. */
public final class KeyCensus {
  /** In place of a partition: no one partition has most of the cell's or key's records. */
  public static final int SCATTERED = -1;

  private final int resolution;
  private final Long2IntOpenHashMap numbers = new Long2IntOpenHashMap();
  private final LongArrayList ids = new LongArrayList();
  private final LoadByKey records = new LoadByKey();
  private final RecordsAndBytes fittedLoads;
  private final RecordsAndBytes scoredLoads;
  private final long[] scored;
  private final int[] homes;
  private final BitSet whole = new BitSet();
  private long fixedEvents;

  public KeyCensus(TopicTraffic traffic) {
    resolution = traffic.rows().resolution();
    numbers.defaultReturnValue(-1);
    fittedLoads = RecordsAndBytes.none(traffic.partitions());
    scoredLoads = RecordsAndBytes.none(traffic.partitions());
    LoadByKey later = new LoadByKey();
    traffic.forEach(0, traffic.timeline().size(), null, window -> add(window, traffic, later));
    scored = ids.longStream().map(later.totals()::get).toArray();
    homes = new int[size()];
    Arrays.fill(homes, SCATTERED);
    Long2LongMap totals = records.totals();
    records
        .byPartition()
        .forEach(
            (partition, keys) ->
                keys.forEach(
                    (key, load) -> {
                      long id = key;
                      if (2 * load > totals.get(id)) {
                        homes[number(id)] = partition;
                        whole.set(number(id), load == totals.get(id));
                      }
                    }));
  }

  public int size() {
    return ids.size();
  }

  public long id(int number) {
    return ids.getLong(number);
  }

  /** -1 for one that the run never saw. */
  public int number(long id) {
    return numbers.get(id);
  }

  /** The number of a finer cell's ancestor at the run's resolution, or -1. */
  public int numberOfParent(long finer) {
    return number(Cells.parent(finer, resolution));
  }

  /** Each one's partition in the run, or {@link #SCATTERED}. */
  public int[] homes() {
    return homes;
  }

  /** Whether every one of its records lay on one partition. */
  boolean isWhole(int number) {
    return whole.get(number);
  }

  public boolean isActive(int number) {
    return scored[number] > 0;
  }

  /** Its records or bytes, whichever the plan evens out. */
  public long scored(int number) {
    return scored[number];
  }

  /** Over the whole run. */
  public LoadByKey records() {
    return records;
  }

  /** The number of the one that carries the most. */
  public int hottest() {
    return PartitionLoads.busiest(scored);
  }

  public RecordsAndBytes fittedLoads() {
    return fittedLoads;
  }

  public RecordsAndBytes scoredLoads() {
    return scoredLoads;
  }

  /** The whole run's records without a key or a readable cell. */
  public long fixedEvents() {
    return fixedEvents;
  }

  private void add(WindowTraffic window, TopicTraffic traffic, LoadByKey later) {
    boolean isScored = window.position() >= traffic.timeline().split();
    if (window.position() < traffic.timeline().fitEnd()) {
      fittedLoads.add(window.found());
    }
    fixedEvents += window.fixed().total(Basis.RECORDS);
    window.rows().addTo(records, Basis.RECORDS);
    if (isScored) {
      scoredLoads.add(window.found());
      window.rows().addTo(later, traffic.basis());
    }
    for (long id : window.rows().ids()) {
      if (numbers.putIfAbsent(id, size()) < 0) {
        ids.add(id);
      }
    }
  }
}
