package io.hexskew.plan.fix;

import io.hexskew.model.Alert.Basis;
import io.hexskew.plan.traffic.KeyCensus;
import io.hexskew.plan.traffic.KeyRows;
import io.hexskew.plan.traffic.ProducerModel;
import io.hexskew.plan.traffic.RecordsAndBytes;
import io.hexskew.plan.traffic.WindowTraffic;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.LongFunction;

/** Places today's cells or keys, as the run counted them. */
final class KeyLayout implements Scenario {

  /** From this many records per entry on, a normal curve stands in for drawing one by one. */
  private static final int MANY = 20;

  private static final int STAYS = -1;
  private static final int SPREAD = -2;

  private final int partitions;
  private final double lightMoved;
  private final int[] observed;
  private final int[] routes;
  private final Map<Integer, int[]> spread = new HashMap<>();

  /**
   * Routes each key of the run.
   *
   * @param route the partitions of a cell or key, as in a routing table, or {@link
   *     ProducerModel#STAY}
   * @param lightMoved the share that moves of the keys too light for the run to list. Unless it is
   *     0, they spread evenly
   */
  KeyLayout(KeyCensus census, int partitions, LongFunction<int[]> route, double lightMoved) {
    this.partitions = partitions;
    this.lightMoved = lightMoved;
    observed = census.homes();
    routes = new int[census.size()];
    for (int key = 0; key < routes.length; key++) {
      int[] list = route.apply(census.id(key));
      routes[key] = list.length == 0 ? STAYS : list.length == 1 ? list[0] : SPREAD;
      if (list.length > 1) {
        spread.put(key, list);
      }
    }
  }

  @Override
  public Placed place(WindowTraffic window) {
    RecordsAndBytes loads = window.rest(partitions, lightMoved > 0);
    long moved = Math.round(window.light().total(Basis.RECORDS) * lightMoved);
    KeyRows rows = window.rows();
    int[] keys = window.numbers();
    for (int i = 0; i < keys.length; i++) {
      int route = routes[keys[i]];
      if (route == SPREAD) {
        int[] list = Objects.requireNonNull(spread.get(keys[i]));
        moved += distribute(rows, i, list, window.position(), loads);
      } else {
        int from = rows.partitions()[i];
        int to = route == STAYS ? from % partitions : route;
        loads.add(to, rows.events()[i], rows.bytes()[i]);
        moved += to == from ? 0 : rows.events()[i];
      }
    }
    return new Placed(loads, moved);
  }

  @Override
  public int[] homes() {
    int[] homes = new int[routes.length];
    Arrays.setAll(
        homes,
        key ->
            switch (routes[key]) {
              case STAYS -> observed[key];
              case SPREAD -> KeyCensus.SCATTERED;
              default -> routes[key];
            });
    return homes;
  }

  /**
   * Distributes a row's records by chance, as hashing their values will: an even split would
   * promise windows smoother than any real one. The seed makes a plan repeatable.
   *
   * @return how many change partition
   */
  static long distribute(KeyRows rows, int row, int[] list, int window, RecordsAndBytes loads) {
    long events = rows.events()[row];
    long[] counts = new long[list.length];
    if (list.length == 1) {
      counts[0] = events;
    } else {
      draw(events, counts, new SplittableRandom(Objects.hash(rows.ids()[row], window, events)));
    }
    double size = (double) rows.bytes()[row] / Math.max(1, events);
    long moved = 0;
    for (int entry = 0; entry < list.length; entry++) {
      loads.add(list[entry], counts[entry], Math.round(counts[entry] * size));
      moved += list[entry] == rows.partitions()[row] ? 0 : counts[entry];
    }
    return moved;
  }

  private static void draw(long events, long[] counts, SplittableRandom random) {
    if (events < (long) MANY * counts.length) {
      random.ints(events, 0, counts.length).forEach(entry -> counts[entry]++);
      return;
    }
    long left = events;
    for (int entry = 0; entry < counts.length; entry++) {
      double chance = 1.0 / (counts.length - entry);
      double drawn =
          left * chance + random.nextGaussian() * Math.sqrt(left * chance * (1 - chance));
      counts[entry] = Math.max(0, Math.min(left, Math.round(drawn)));
      left -= counts[entry];
    }
  }
}
