package io.hexskew.plan;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Words;
import io.hexskew.routing.internal.RoutingTable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * The options that a routing table carries out. Each is fitted twice: on the earlier windows, to be
 * scored on the later ones, and on the whole run, to be deployed.
 */
final class TableCandidates {
  static final String REGIONS = "regions";
  static final String FEWER = "fewer";

  /** A partition under this share of its fair load is idle. */
  private static final double IDLE = 0.1;

  /** From this share of idle partitions on, fewer are offered. */
  private static final double MANY_IDLE = 0.25;

  /** Room for the busiest of fewer partitions to stay under the busiest of today's. */
  private static final double HEADROOM = 1.2;

  private final TopicTraffic traffic;
  private final KeyCensus census;
  private final ProducerModel producer;
  private final int partitions;
  private final TableFitter earlier;
  private final TableFitter whole;

  TableCandidates(TopicTraffic traffic, KeyCensus census, ProducerModel producer) {
    this.traffic = traffic;
    this.census = census;
    this.producer = producer;
    partitions = traffic.partitions();
    earlier = new TableFitter(traffic, census, producer, traffic.timeline().fitEnd());
    whole = new TableFitter(traffic, census, producer, traffic.timeline().size());
  }

  /** How many of a table's entries deal records over several partitions. */
  static int spreadEntries(RoutingTable table) {
    return (int) table.entries().values().stream().filter(list -> list.length > 1).count();
  }

  LoadProfile fitted() {
    return earlier.profile();
  }

  Candidate fewMoves() {
    RoutingTable table = whole.fewMoves();
    long moved = changes(table).count();
    String what =
        moved == 0 ? "a few " + producer.noun() + "s" : Words.count(moved, producer.noun());
    return of("few_cells", "Move " + what, table, TableFitter::fewMoves);
  }

  Candidate isolate() {
    String change = "Isolate hot " + producer.noun() + "s, merge cold ones";
    return of("isolate", change, whole.isolate(), TableFitter::isolate);
  }

  Candidate regions() {
    String change = "Give each partition a region";
    return producer.isSalted()
        ? Candidate.of(REGIONS, change, partitions).noting(Candidates.SALTED)
        : of(REGIONS, change, whole.regions(), TableFitter::regions);
  }

  /** Where many partitions are idle: the fewest that each carry no more than today's busiest. */
  List<Candidate> fewerPartitions() {
    Basis basis = traffic.basis();
    RecordsAndBytes loads = census.fittedLoads();
    double idleBelow = IDLE * loads.total(basis) / partitions;
    long idle = Arrays.stream(loads.of(basis)).filter(load -> load < idleBelow).count();
    int count = (int) Math.ceil(HEADROOM * partitions / loads.ratio(basis));
    if (idle < MANY_IDLE * partitions || count >= partitions || producer.isSalted()) {
      return List.of();
    }
    String change = "Shrink to " + Words.count(count, "partition");
    return List.of(
        of(FEWER, change, whole.isolateOn(count), fitter -> fitter.isolateOn(count))
            .noting(
                "%s of today's are idle. This needs a new topic, and relieves no consumer"
                    .formatted(Words.number(idle))));
  }

  Candidate split() {
    boolean rekeys = producer.table().keyResolution() < producer.splitResolution();
    Candidate unscored =
        Candidate.of("split", "Split hot cells", partitions)
            .costing(Plan.Order.PER_FINER_CELL_IN_HOT_CELLS, true);
    if (producer.splitResolution() <= producer.table().resolution() || producer.isSalted()) {
      return unscored.noting(producer.isSalted() ? Candidates.SALTED : Candidates.NO_FINER_CELLS);
    }
    RoutingTable table = whole.split();
    long cut =
        changes(table)
            .filter(id -> Cells.resolution(id) > table.resolution())
            .map(table::hashedAs)
            .distinct()
            .count();
    if (cut == 0) {
      return unscored.noting(notNeeded());
    }
    String note = "needs keys of resolution " + table.keyResolution();
    boolean overhangs = producer.grid() == Grid.H3;
    return of("split", "Split " + Words.count(cut, "hot cell"), table, TableFitter::split)
        .costing(unscored.order(), rekeys)
        .noting(
            !rekeys
                ? null
                : overhangs
                    ? note + ", which puts a few records near borders in the next cell"
                    : note);
  }

  Candidate spread() {
    Plan.Order order = Plan.Order.LOST_IN_HOT_CELLS;
    String hot = "hot " + producer.noun();
    Candidate unscored =
        Candidate.of("spread", "Spread " + hot + "s", partitions).costing(order, false);
    if (producer.hasSuffix()) {
      return unscored.noting(
          "a spread cell is dealt by its keys' suffixes, which are not in the run");
    }
    RoutingTable table = whole.spread();
    int spread = spreadEntries(table);
    return spread == 0
        ? unscored.noting(notNeeded())
        : of("spread", "Spread " + Words.count(spread, hot), table, TableFitter::spread)
            .costing(order, false)
            .noting("deals records by their values, which must differ");
  }

  private Candidate of(
      String id, String change, RoutingTable deployed, Function<TableFitter, RoutingTable> fit) {
    RoutingTable table = traffic.timeline().heldOut() ? fit.apply(earlier) : deployed;
    LongFunction<int[]> route = key -> producer.route(table, key);
    double lightMoved = producer.lightMoved(table.header().fallback(), table.partitions());
    Scenario scenario =
        producer.needsFinerCells(table)
            ? new FinerLayout(census, table.partitions(), route, traffic.scope().finerSample())
            : new KeyLayout(census, table.partitions(), route, lightMoved);
    return Candidate.of(id, change, table.partitions()).placing(scenario).deploying(deployed);
  }

  /** The cells or keys whose entries differ from those of the table in force. */
  private Stream<Long> changes(RoutingTable table) {
    Map<Long, int[]> before = producer.table().entries();
    Map<Long, int[]> after = table.entries();
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .filter(id -> !Arrays.equals(before.get(id), after.get(id)));
  }

  private String notNeeded() {
    return "no " + producer.noun() + " is hot enough to need it";
  }
}
