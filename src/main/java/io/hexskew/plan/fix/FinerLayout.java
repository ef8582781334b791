package io.hexskew.plan.fix;

import io.hexskew.model.Alert.Basis;
import io.hexskew.plan.traffic.KeyCensus;
import io.hexskew.plan.traffic.KeyRows;
import io.hexskew.plan.traffic.RecordsAndBytes;
import io.hexskew.plan.traffic.WindowTraffic;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.LongFunction;

/** Places records by the finest cells that the run knows of them. */
final class FinerLayout implements Scenario {
  /**
   * Where finer cells come from a sample, windows are pooled until it has so many records for each
   * partition. A window's own few would show the sample's noise as skew.
   */
  private static final int SAMPLED_PER_PARTITION = 200;

  /** The pool starts even, with so many for each partition, or its first windows would breach. */
  private static final int HEAD_START = 5;

  private final KeyCensus census;
  private final LongFunction<int[]> route;
  private final int oneIn;
  private final int partitions;
  private final MajorityVote vote = new MajorityVote();

  /** The recent windows' loads, by basis and partition. */
  private final Map<Basis, double[]> pooled = new EnumMap<>(Basis.class);

  /**
   * Starts with an empty pool.
   *
   * @param oneIn the finer cells are known of one record in this many
   */
  FinerLayout(KeyCensus census, int partitions, LongFunction<int[]> route, int oneIn) {
    this.census = census;
    this.partitions = partitions;
    this.route = route;
    this.oneIn = oneIn;
  }

  @Override
  public Placed place(WindowTraffic window) {
    KeyRows rows = window.finer();
    RecordsAndBytes placed = RecordsAndBytes.none(partitions);
    long moved = 0;
    for (int i = 0; i < rows.size(); i++) {
      int[] list = route.apply(rows.ids()[i]);
      moved += KeyLayout.distribute(rows, i, list, window.position(), placed);
      int key = census.numberOfParent(rows.ids()[i]);
      if (key >= 0) {
        vote.add(key, list[i % list.length], rows.events()[i]);
      }
    }
    long known = placed.total(Basis.RECORDS);
    double enough = oneIn > 1 ? (double) oneIn * SAMPLED_PER_PARTITION * partitions : 1;
    double kept = Math.max(0, 1 - known / enough);
    RecordsAndBytes keyed = window.keyed();
    RecordsAndBytes loads = window.rest(partitions, false);
    for (Basis basis : Basis.values()) {
      double[] pool = pooled.computeIfAbsent(basis, unused -> new double[partitions]);
      if (oneIn > 1 && known > 0 && Arrays.stream(pool).sum() == 0) {
        Arrays.fill(pool, (double) HEAD_START * oneIn * placed.total(basis) / known);
      }
      Arrays.setAll(pool, p -> pool[p] * kept + placed.of(basis)[p]);
      share(keyed.of(basis), pool, loads.of(basis));
    }
    double movedShare = (double) moved / Math.max(1, known);
    return new Placed(loads, Math.round(movedShare * keyed.total(Basis.RECORDS)));
  }

  @Override
  public int[] homes() {
    return vote.winners(census.size());
  }

  /** Adds the window's keyed total to {@code loads}, in the pool's proportions. */
  static void share(long[] keyed, double[] pool, long[] loads) {
    double all = Arrays.stream(pool).sum();
    if (all == 0) {
      for (int p = 0; p < keyed.length; p++) {
        loads[p % loads.length] += keyed[p];
      }
      return;
    }
    double scale = Arrays.stream(keyed).sum() / all;
    double due = 0;
    for (int p = 0; p < pool.length; p++) {
      loads[p] += Math.round(due + pool[p] * scale) - Math.round(due);
      due += pool[p] * scale;
    }
  }
}
