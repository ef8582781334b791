package io.hexskew.plan.table;

import static io.hexskew.plan.table.LoadProfile.MEASURES;
import static io.hexskew.plan.table.LoadProfile.TOTAL;

import io.hexskew.key.grid.Geo;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.Long2DoubleMap;
import it.unimi.dsi.fastutil.longs.Long2DoubleOpenHashMap;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;

/** Lines cells up along a Hilbert curve, and cuts the line into runs of even load. */
final class Regions {
  private static final int BITS = 30;

  /** Curves through the same cells, each shifted against the last. The most even one is kept. */
  private static final int CURVES = 8;

  /** With more cells than this, any curve cuts evenly. */
  private static final int MANY_CELLS = 50_000;

  private final LoadProfile profile;
  private final int partitions;
  private final double[] east;
  private final double[] north;

  private Regions(LoadProfile profile, int partitions) {
    this.profile = profile;
    this.partitions = partitions;
    east = new double[profile.size()];
    north = new double[profile.size()];
    for (int unit = 0; unit < east.length; unit++) {
      Geo.Point centre = Geo.centre(profile.id(unit));
      east[unit] = (centre.lng() + 180) / 360;
      north[unit] = (centre.lat() + 90) / 360;
    }
  }

  /**
   * The partition of each unit.
   *
   * @param today a cell's partition now, so that each region goes where most of it already is
   */
  static int[] of(LoadProfile profile, int partitions, LongToIntFunction today) {
    Regions regions = new Regions(profile, partitions);
    int[] runs =
        IntStream.range(0, profile.size() > MANY_CELLS ? 1 : CURVES)
            .mapToObj(curve -> regions.cut(regions.order(curve)))
            .min(Comparator.comparingDouble(regions::unevenness))
            .orElseThrow();
    int[] owners = regions.owners(runs, today);
    return IntStream.of(runs).map(run -> owners[run]).toArray();
  }

  /** The units along one curve. The world takes a quarter of its square, so there is room. */
  private int[] order(int curve) {
    double shift = 0.1 * Math.sqrt(curve);
    long[] distances = new long[east.length];
    Arrays.setAll(distances, unit -> distance(step(east[unit], shift), step(north[unit], shift)));
    int[] order = IntStream.range(0, east.length).toArray();
    IntArrays.quickSort(
        order,
        (a, b) ->
            distances[a] != distances[b]
                ? Long.compare(distances[a], distances[b])
                : Long.compare(profile.id(a), profile.id(b)));
    return order;
  }

  private static int step(double position, double shift) {
    return (int) ((position / 2 + shift) * (1 << BITS));
  }

  /** How far along the Hilbert curve a point lies. */
  private static long distance(int startX, int startY) {
    long distance = 0;
    int x = startX;
    int y = startY;
    for (int side = 1 << (BITS - 1); side > 0; side >>= 1) {
      boolean right = (x & side) != 0;
      boolean up = (y & side) != 0;
      distance = 4 * distance + (right ? (up ? 2 : 3) : (up ? 1 : 0));
      if (!up) {
        int turned = right ? ~y : y;
        y = right ? ~x : x;
        x = turned;
      }
    }
    return distance;
  }

  /** The run of each unit, under the lowest limit on a run's load that the partitions can meet. */
  private int[] cut(int[] order) {
    int[] runs = new int[order.length];
    double low = 0;
    double high = profile.total(TOTAL) + 1;
    for (int halving = 0; halving < BITS; halving++) {
      double limit = (low + high) / 2;
      if (fill(order, limit, runs)) {
        high = limit;
      } else {
        low = limit;
      }
    }
    fill(order, high, runs);
    return runs;
  }

  /** A cell above the limit gets a run to itself, so one hot cell does not excuse the others. */
  private boolean fill(int[] order, double limit, int[] runs) {
    int run = 0;
    double load = 0;
    for (int unit : order) {
      if (load > 0 && load + profile.load(unit, TOTAL) > limit) {
        run++;
        load = 0;
      }
      load += profile.load(unit, TOTAL);
      runs[unit] = run;
    }
    return run < partitions;
  }

  /** The busiest run's load, summed over the measures: in total and at each time of day. */
  private double unevenness(int[] runs) {
    double[][] loads = new double[MEASURES][partitions];
    for (int unit = 0; unit < runs.length; unit++) {
      for (int m = 0; m < MEASURES; m++) {
        loads[m][runs[unit]] += profile.load(unit, m);
      }
    }
    return Arrays.stream(loads).mapToDouble(load -> Arrays.stream(load).max().orElse(0)).sum();
  }

  /** The partition of each run: pairs that already share the most traffic are matched first. */
  private int[] owners(int[] runs, LongToIntFunction today) {
    Long2DoubleOpenHashMap shared = new Long2DoubleOpenHashMap();
    for (int unit = 0; unit < runs.length; unit++) {
      long pair = (long) runs[unit] * partitions + today.applyAsInt(profile.id(unit));
      shared.addTo(pair, profile.load(unit, TOTAL));
    }
    int[] owners = new int[partitions];
    Arrays.fill(owners, -1);
    BitSet taken = new BitSet();
    shared.long2DoubleEntrySet().stream()
        .sorted(
            Comparator.comparingDouble((Long2DoubleMap.Entry pair) -> -pair.getDoubleValue())
                .thenComparingLong(Long2DoubleMap.Entry::getLongKey))
        .forEachOrdered(
            pair -> {
              int run = (int) (pair.getLongKey() / partitions);
              int partition = (int) (pair.getLongKey() % partitions);
              if (owners[run] < 0 && !taken.get(partition)) {
                owners[run] = partition;
                taken.set(partition);
              }
            });
    for (int run = 0; run < partitions; run++) {
      if (owners[run] < 0) {
        owners[run] = taken.nextClearBit(0);
        taken.set(owners[run]);
      }
    }
    return owners;
  }
}
