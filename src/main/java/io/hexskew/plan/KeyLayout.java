package io.hexskew.plan;

import io.hexskew.model.Alert.Basis;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.LongFunction;

/** Places today's cells or keys, as the run counted them. */
final class KeyLayout implements Scenario {
  /** The route of records that remain wherever they were found. */
  static final int[] STAY = {};

  /** From this many records per entry on, a normal curve stands in for dealing one by one. */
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
   * @param route the partitions of a cell or key, as in a routing table, or {@link #STAY}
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
        moved += deal(rows, i, list, window.position(), loads);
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
              case SPREAD -> MajorityVote.SCATTERED;
              default -> routes[key];
            });
    return homes;
  }

  /**
   * Deals a row's records by chance, as hashing their values will: an even split would promise
   * windows smoother than any real one. The seed makes a plan repeatable.
   *
   * @return how many change partition
   */
  static long deal(KeyRows rows, int row, int[] list, int window, RecordsAndBytes loads) {
    long events = rows.events()[row];
    long[] dealt = new long[list.length];
    if (list.length == 1) {
      dealt[0] = events;
    } else {
      draw(events, dealt, new SplittableRandom(Objects.hash(rows.ids()[row], window, events)));
    }
    double size = (double) rows.bytes()[row] / Math.max(1, events);
    long moved = 0;
    for (int entry = 0; entry < list.length; entry++) {
      loads.add(list[entry], dealt[entry], Math.round(dealt[entry] * size));
      moved += list[entry] == rows.partitions()[row] ? 0 : dealt[entry];
    }
    return moved;
  }

  private static void draw(long events, long[] dealt, SplittableRandom random) {
    if (events < (long) MANY * dealt.length) {
      random.ints(events, 0, dealt.length).forEach(entry -> dealt[entry]++);
      return;
    }
    long left = events;
    for (int entry = 0; entry < dealt.length; entry++) {
      double chance = 1.0 / (dealt.length - entry);
      double drawn =
          left * chance + random.nextGaussian() * Math.sqrt(left * chance * (1 - chance));
      dealt[entry] = Math.max(0, Math.min(left, Math.round(drawn)));
      left -= dealt[entry];
    }
  }
}
