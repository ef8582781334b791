package io.hexskew.plan.table;

import static io.hexskew.plan.table.LoadProfile.TOTAL;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import io.hexskew.plan.traffic.KeyCensus;
import io.hexskew.plan.traffic.ProducerModel;
import io.hexskew.plan.traffic.TopicTraffic;
import io.hexskew.routing.internal.RoutingTable;
import it.unimi.dsi.fastutil.longs.Long2DoubleOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** Fits routing tables to the windows up to some position, each starting from the one in force. */
public final class TableFitter {
  /** A cell above this share of a partition's fair load is hot. */
  private static final double HOT = 0.5;

  /** A hot cell is cut into pieces of at most this share. Larger ones drift from day to day. */
  private static final double PIECE = 0.1;

  private final TopicTraffic traffic;
  private final KeyCensus census;
  private final ProducerModel producer;
  private final RoutingTable base;
  private final int end;
  private final LoadProfile profile;
  private final double fair;

  public TableFitter(TopicTraffic traffic, KeyCensus census, ProducerModel producer, int end) {
    this.traffic = traffic;
    this.census = census;
    this.producer = producer;
    this.end = end;
    base = producer.table();
    profile = profile(producer.needsFinerCells(base), this::unit);
    fair = profile.total(TOTAL) / base.partitions();
  }

  /** How many of a table's entries spread records over several partitions. */
  public static int spreadKeys(RoutingTable table) {
    return (int) table.entries().values().stream().filter(list -> list.length > 1).count();
  }

  /** The most that a handful of moves achieve. */
  public RoutingTable fewMoves() {
    Pieces pieces = pieces(profile, base);
    Balancer.fewMoves(pieces, Math.max(5, base.partitions() / 2));
    return entries(profile, pieces).applyTo(base, producer);
  }

  /** As even as whole cells or keys allow. */
  public RoutingTable isolate() {
    return even(profile, pieces(profile, base)).applyTo(base, producer);
  }

  /** The same for a new topic of so many partitions. */
  public RoutingTable isolateOn(int partitions) {
    RoutingTable empty = new RoutingTable(base.header().on(partitions), new TreeMap<>());
    return even(profile, pieces(profile, empty)).applyTo(empty, producer);
  }

  /** Spreads the records of hot cells or keys over several partitions. */
  public RoutingTable spread() {
    IntFunction<int[]> cut =
        unit -> {
          int[] list = producer.route(base, profile.id(unit));
          double load = profile.load(unit, TOTAL);
          int times = load > HOT * fair ? (int) Math.ceil(load / (PIECE * fair) / list.length) : 1;
          return IntStream.range(0, list.length * times).map(i -> list[i % list.length]).toArray();
        };
    Pieces pieces = new Pieces(profile, base.partitions(), cut);
    Balancer.scatter(pieces);
    return even(profile, pieces).applyTo(base, producer);
  }

  /** Routes hot cells by their descendants, each as coarse as it can be. */
  public RoutingTable split(int keyResolution) {
    LongSet hot = new LongOpenHashSet();
    IntStream.range(0, profile.size())
        .filter(unit -> profile.load(unit, TOTAL) > HOT * fair)
        .forEach(unit -> hot.add(profile.id(unit)));

    RoutingTable nested = new RoutingTable(base.header().nested(keyResolution), base.entries());
    LoadProfile leaves =
        profile(
            producer.needsFinerCells(nested),
            id ->
                hot.contains(nested.unit(id)) ? Cells.parent(id, keyResolution) : nested.unit(id));
    Long2DoubleOpenHashMap loads = new Long2DoubleOpenHashMap();
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      long id = leaves.id(leaf);
      for (int r = Cells.resolution(nested.unit(id)); r < Cells.resolution(id); r++) {
        loads.addTo(Cells.parent(id, r), leaves.load(leaf, TOTAL));
      }
    }
    LoadProfile cut =
        leaves.grouped(
            id -> {
              int r = Cells.resolution(nested.unit(id));
              while (r < Cells.resolution(id) && loads.get(Cells.parent(id, r)) > PIECE * fair) {
                r++;
              }
              return Cells.parent(id, r);
            });
    TableEntries entries = even(cut, pieces(cut, nested));
    // The hot cell itself stays, for producers that do not yet key finer.
    entries.addAncestors(id -> Cells.resolution(nested.unit(id)) + 1);
    return entries.applyTo(nested, producer);
  }

  /** Gives each partition a run of neighbouring cells. */
  public RoutingTable regions() {
    int[] homes = Regions.of(profile, base.partitions(), id -> producer.route(base, id)[0]);
    TableEntries entries = new TableEntries();
    for (int unit = 0; unit < homes.length; unit++) {
      entries.put(profile.id(unit), new int[] {homes[unit]});
    }
    int reach = reach(base.header().space().grid());
    entries.addAncestors(
        id -> Math.max(1, Math.min(Cells.resolution(id), base.resolution()) - reach));
    return entries.applyTo(
        new RoutingTable(base.header().nested(base.keyResolution()), Map.of()), producer);
  }

  /** How many steps up an ancestor holds some hundreds of cells. A new city is not caught in it. */
  private static int reach(Grid grid) {
    return switch (grid) {
      case H3 -> 3;
      case GEOHASH -> 2;
      case S2, QUADKEY -> 4;
    };
  }

  private long unit(long id) {
    return producer.isMovable(id) ? base.unit(id) : Cells.NONE;
  }

  private LoadProfile profile(boolean finer, LongUnaryOperator unit) {
    LoadProfile loads = new LoadProfile(traffic.basis(), base.partitions());
    boolean rehashed = !producer.isReproduced() || producer.isStale();
    traffic.forEach(
        0,
        end,
        census,
        window ->
            loads.add(
                window,
                finer ? window.finer() : window.rows(),
                unit,
                window.rest(base.partitions(), rehashed)));
    return loads;
  }

  private Pieces pieces(LoadProfile loads, RoutingTable start) {
    return new Pieces(loads, start.partitions(), unit -> producer.route(start, loads.id(unit)));
  }

  private static TableEntries even(LoadProfile loads, Pieces pieces) {
    Balancer.even(pieces);
    return entries(loads, pieces);
  }

  private static TableEntries entries(LoadProfile loads, Pieces pieces) {
    TableEntries entries = new TableEntries();
    for (int unit = 0; unit < loads.size(); unit++) {
      entries.put(loads.id(unit), pieces.list(unit));
    }
    return entries;
  }
}
