package io.hexskew.plan.table;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert.Basis;
import io.hexskew.plan.traffic.KeyRows;
import io.hexskew.plan.traffic.RecordsAndBytes;
import io.hexskew.plan.traffic.WindowTraffic;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.time.ZoneOffset;
import java.util.function.LongUnaryOperator;

/**
 * What a table is fitted to: the load of each unit, which is a key, a cell or an ancestor of cells,
 * over some windows. A load has several measures, and a good table evens out them all.
 */
public final class LoadProfile {
  /** The whole load, in the plan's basis: records or bytes. */
  static final int TOTAL = 0;

  /** The load in the other basis, scaled to the same sum. */
  private static final int OTHER = 1;

  /** The remaining measures are the parts of {@link #TOTAL} at each time of day. */
  private static final int FIRST_TIME = 2;

  private static final int HOURS = 4;
  static final int MEASURES = FIRST_TIME + 24 / HOURS;

  private final Basis basis;
  private final Long2IntOpenHashMap units = new Long2IntOpenHashMap();
  private final LongArrayList ids = new LongArrayList();
  private final DoubleArrayList loads = new DoubleArrayList();
  private final double[][] fixed;
  private final double[] totals;
  private final double[] records;

  LoadProfile(Basis basis, int partitions) {
    this(basis, new double[partitions][MEASURES], new double[MEASURES], new double[MEASURES]);
  }

  private LoadProfile(Basis basis, double[][] fixed, double[] totals, double[] records) {
    this.basis = basis;
    this.fixed = fixed;
    this.totals = totals;
    this.records = records;
    units.defaultReturnValue(-1);
  }

  /** A profile with nothing but totals, whose units have the ids 0, 1 and so on. */
  public static LoadProfile ofTotals(long[] amounts) {
    LoadProfile profile = new LoadProfile(Basis.RECORDS, 0);
    for (int id = 0; id < amounts.length; id++) {
      profile.book(profile.loads(id), id * MEASURES, FIRST_TIME, amounts[id], 0);
    }
    return profile;
  }

  /**
   * Adds a window.
   *
   * @param unit a row's unit, or {@link Cells#NONE} where no table can move it
   * @param rest what is in no row
   */
  void add(WindowTraffic window, KeyRows rows, LongUnaryOperator unit, RecordsAndBytes rest) {
    int time = FIRST_TIME + window.entry().start().atOffset(ZoneOffset.UTC).getHour() / HOURS;
    for (int p = 0; p < rest.partitions(); p++) {
      book(fixed[p], 0, time, rest.events()[p], rest.bytes()[p]);
    }
    for (int i = 0; i < rows.size(); i++) {
      long id = unit.applyAsLong(rows.ids()[i]);
      boolean movable = id != Cells.NONE;
      double[] to = movable ? loads(id) : fixed[rows.partitions()[i]];
      book(to, movable ? units.get(id) * MEASURES : 0, time, rows.events()[i], rows.bytes()[i]);
    }
  }

  /** The same load in larger units. */
  LoadProfile grouped(LongUnaryOperator group) {
    LoadProfile grouped = new LoadProfile(basis, fixed, totals, records);
    for (int unit = 0; unit < size(); unit++) {
      long id = group.applyAsLong(id(unit));
      double[] to = grouped.loads(id);
      int at = grouped.units.get(id) * MEASURES;
      for (int m = 0; m < MEASURES; m++) {
        to[at + m] += loads.getDouble(unit * MEASURES + m);
      }
    }
    return grouped;
  }

  /** The number of units. */
  int size() {
    return ids.size();
  }

  int partitions() {
    return fixed.length;
  }

  long id(int unit) {
    return ids.getLong(unit);
  }

  double load(int unit, int measure) {
    return loads.getDouble(unit * MEASURES + measure) * scale(measure);
  }

  /** The load on a partition that belongs to no unit. */
  double fixed(int partition, int measure) {
    return fixed[partition][measure] * scale(measure);
  }

  double total(int measure) {
    return totals[measure] * scale(measure);
  }

  /** How many records stand behind a measure. */
  double records(int measure) {
    return records[measure];
  }

  private double scale(int measure) {
    return measure == OTHER && totals[OTHER] > 0 ? totals[TOTAL] / totals[OTHER] : 1;
  }

  /** The array of all loads, grown to hold this unit's. */
  private double[] loads(long id) {
    if (units.putIfAbsent(id, ids.size()) < 0) {
      ids.add(id);
      loads.addElements(loads.size(), new double[MEASURES]);
    }
    return loads.elements();
  }

  private void book(double[] to, int at, int time, long events, long bytes) {
    boolean byBytes = basis == Basis.BYTES;
    bookOne(to, at, TOTAL, byBytes ? bytes : events, events);
    bookOne(to, at, time, byBytes ? bytes : events, events);
    bookOne(to, at, OTHER, byBytes ? events : bytes, events);
  }

  private void bookOne(double[] to, int at, int measure, long amount, long events) {
    to[at + measure] += (double) amount;
    totals[measure] += (double) amount;
    records[measure] += (double) events;
  }
}
