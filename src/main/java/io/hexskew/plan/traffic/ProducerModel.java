package io.hexskew.plan.traffic;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hexskew.finding.LoadByKey;
import io.hexskew.key.Key;
import io.hexskew.key.Shown;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.InputException;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Placing;
import io.hexskew.model.Plan;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.skew.PartitionLoads;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a run shows of today's producers: how they spell keys, and how they place them. Where a
 * field, a header or a cell places the records, the run counted that in place of the key.
 */
public final class ProducerModel {
  /** The route of records that remain wherever they were found. */
  public static final int[] STAY = {};

  /** Under this share the best partitioner matches only by chance. */
  private static final double MAJORITY = 0.5;

  /** How a record's key follows from what the run counted. */
  public enum Keys {
    /** A cell has one key, which can be spelled. */
    ONE_PER_CELL,
    /** Keys hold a salt or a prefix that the run did not keep, so they cannot be hashed again. */
    VARYING,
    /** Keys are finer than the run's cells. Any change starts with keying by those. */
    ROLLED_UP,
    /** Keys hold no cell, and the run knows the busiest by their hashes. */
    OPAQUE,
    /** The run knows no keys, or they placed nothing. Neither did any cells in the values. */
    UNKNOWN
  }

  private final TopicTraffic traffic;
  private final KeyCensus census;
  private final KeySpelling spelling;
  private final Placing placing;

  /** The partition count that producers hash over, which may be an earlier one. */
  private final int hashedOver;

  private final Map<KnownPartitioner, Double> shares = new EnumMap<>(KnownPartitioner.class);
  private final @Nullable RoutingTable inForce;
  private final Keys keys;
  private final KnownPartitioner partitioner;
  private final double explained;
  private final RoutingTable table;

  /**
   * Works out the placement.
   *
   * @param given the table that producers apply today; null for the published one, if any
   */
  public ProducerModel(TopicTraffic traffic, KeyCensus census, @Nullable RoutingTable given) {
    this.traffic = traffic;
    this.census = census;
    placing = traffic.scope().placing();
    hashedOver = requireNonNullElse(placing.stalePartitions(), traffic.partitions());
    inForce =
        given != null || placing.table() == null
            ? given
            : RoutingTable.parse(
                placing.table().getBytes(StandardCharsets.UTF_8), "the run's routing table");
    Scope.Keying sample = traffic.scope().keys();
    spelling = KeySpelling.of(traffic, census);
    for (KnownPartitioner known : KnownPartitioner.values()) {
      shares.put(
          known,
          shareOf(census.records(), (id, p) -> spelling.partition(id, known, hashedOver) == p));
    }
    KnownPartitioner best = Collections.max(shares.keySet(), Comparator.comparing(this::share));
    keys = classify(best);
    if (inForce != null) {
      checkFits(inForce);
      partitioner = inForce.header().fallback();
      table = inForce;
      explained =
          shareOf(
              needsFinerCells(table) ? traffic.finerRecords(census) : census.records(),
              (id, p) -> route(table, id) == STAY || ArrayUtils.contains(route(table, id), p));
    } else {
      Scope.Keying decisive = keys == Keys.VARYING ? sample : null;
      KnownPartitioner likely = share(best) >= MAJORITY ? best : KnownPartitioner.MURMUR2;
      partitioner = decisive != null ? KnownPartitioner.named(decisive.partitioner()) : likely;
      explained = decisive != null ? decisive.explained() : share(partitioner);
      // A table would leave every new cell to a faulty partitioner.
      table = emptyTable(isFaulty() ? KnownPartitioner.MURMUR2 : partitioner, traffic.partitions());
    }
  }

  public Keys keys() {
    return keys;
  }

  /** What the units of this run are called. */
  public String noun() {
    PlacedBy by = placedBy();
    if (keys != Keys.OPAQUE) {
      return "cell";
    }
    return by == null
        ? "key"
        : Shown.text(requireNonNullElse(by.field(), "" + by.header())) + " value";
  }

  /** What places the records in place of their keys, if anything does. */
  public @Nullable PlacedBy placedBy() {
    return placing.replacesKey() ? placing.placedBy() : null;
  }

  public boolean knowsKeys() {
    return keys != Keys.UNKNOWN;
  }

  public boolean hasCells() {
    return knowsKeys() && keys != Keys.OPAQUE;
  }

  /** Whether the run can tell where another hash or partition count would put the keys. */
  public boolean canHash() {
    return knowsKeys() && !isSalted();
  }

  /** Whether they place keys by something that the run did not find. */
  public boolean hasUnknownPartitioner() {
    return explained < MAJORITY && inForce == null && keys != Keys.ROLLED_UP;
  }

  public boolean isStale() {
    return hashedOver != traffic.partitions();
  }

  public Grid grid() {
    return spelling.space().grid();
  }

  /** Whether one cell has many keys, by salts or prefixes that the run did not keep. */
  public boolean isSalted() {
    return keys == Keys.VARYING;
  }

  /** Whether a spread cell would be placed by its keys' suffixes, which the run did not keep. */
  public boolean hasSuffix() {
    return spelling.hasSuffix();
  }

  /** The partitioner in use, or the Java client's where none explains most records. */
  public KnownPartitioner partitioner() {
    return partitioner;
  }

  /**
   * Whether the partitioner computes on a cell's bits, and so reaches at most half as many
   * partitions as a hash would.
   */
  public boolean isFaulty() {
    return !hashesTheKey(partitioner)
        && keys == Keys.ONE_PER_CELL
        && 2 * reached(partitioner) <= reached(KnownPartitioner.MURMUR2);
  }

  public boolean isReproduced() {
    return explained >= Scope.Keying.CONVINCING;
  }

  public boolean hasTableInForce() {
    return inForce != null;
  }

  /** The table in force, or else an empty one. That moves no key, unless {@link #isFaulty}. */
  public RoutingTable table() {
    return table;
  }

  /** Whether a table can move this cell whole. Salts that the run did not keep scatter some. */
  public boolean isMovable(long id) {
    return keys != Keys.VARYING || census.isWhole(census.number(id));
  }

  /** Whether a table tells apart records that the run counted as one cell. */
  public boolean needsFinerCells(RoutingTable routing) {
    return routing.keyResolution() > Math.max(routing.resolution(), traffic.rows().resolution());
  }

  /** The partitions of a cell or key under a table, or {@link #STAY}. */
  public int[] route(RoutingTable routing, long id) {
    int[] list = routing.list(id);
    if (list != null) {
      return list;
    }
    if (keys == Keys.VARYING) {
      return isMovable(id) ? new int[] {census.homes()[census.number(id)]} : STAY;
    }
    return new int[] {
      spelling.partition(routing.hashedAs(id), routing.header().fallback(), routing.partitions())
    };
  }

  /** Where a partitioner puts the records of a cell or key. */
  public LongToIntFunction hashing(KnownPartitioner known, int partitions) {
    return id -> spelling.partition(id, known, partitions);
  }

  /** Of a great many keys, the share that would change partition under this partitioner. */
  public double lightMoved(KnownPartitioner known, int partitions) {
    int most = Math.max(hashedOver, partitions);
    if (known != partitioner || !isReproduced()) {
      return 1 - 1.0 / most;
    }
    int staying =
        known == KnownPartitioner.RING
            ? Math.min(hashedOver, partitions)
            : BigInteger.valueOf(hashedOver).gcd(BigInteger.valueOf(partitions)).intValue();
    return 1 - (double) staying / most;
  }

  public Plan.Today describe() {
    Map<String, Double> reproduced = new LinkedHashMap<>();
    if (keys != Keys.VARYING) {
      shares.forEach((known, share) -> reproduced.put(known.label(), share));
    }
    if (inForce == null) {
      reproduced.put(partitioner.label(), explained);
    }
    boolean cells = spelling.example() != null;
    return new Plan.Today(
        traffic.partitions(),
        cells ? grid().label() : null,
        cells ? traffic.rows().resolution() : null,
        keys == Keys.UNKNOWN || keys == Keys.ROLLED_UP ? null : spelling.form(),
        partitioner.label(),
        inForce == null ? null : inForce.version(),
        reproduced,
        summary());
  }

  private String summary() {
    if (keys == Keys.UNKNOWN) {
      return placing.kind() == Placing.Kind.NOTHING
          ? "The keys place nothing: each is on many partitions."
          : "No key that the run holds placed the records.";
    }
    if (placedBy() != null) {
      return "The records are placed by %s.".formatted(Shown.text(placedBy().name()));
    }
    String reproduces =
        "%s reproduces %s of the observed placement%s."
            .formatted(
                inForce == null ? partitioner.label() : "The routing table in force",
                Words.percent(explained),
                isStale()
                    ? " on " + hashedOver + " partitions"
                    : isSalted() && inForce == null ? " in a sample of the keys" : "");
    return explained < MAJORITY && inForce == null
        ? "No known partitioner explains most records: " + reproduces
        : reproduces;
  }

  private long reached(KnownPartitioner known) {
    return IntStream.range(0, census.size())
        .map(key -> spelling.partition(census.id(key), known, traffic.partitions()))
        .distinct()
        .count();
  }

  private double share(KnownPartitioner known) {
    return requireNonNull(shares.get(known));
  }

  /** One that leaves every key to its fallback. */
  public RoutingTable emptyTable(KnownPartitioner fallback, int partitions) {
    int finest = spelling.finest();
    return new RoutingTable(
        new RoutingTable.Header(
            2, spelling.space(), finest, finest, partitions, fallback, spelling.form()),
        Map.of());
  }

  /** The two others compute on a cell's bits, and can leave whole partitions unused. */
  public static boolean hashesTheKey(KnownPartitioner known) {
    return known != KnownPartitioner.MODULO && known != KnownPartitioner.LONG_HASHCODE;
  }

  /** The share of the records whose key and partition pass a test. */
  private static double shareOf(LoadByKey records, BiPredicate<Long, Integer> belongs) {
    long[] wrongAndRight = new long[2];
    records
        .byPartition()
        .forEach(
            (p, keys) -> keys.forEach((id, n) -> wrongAndRight[belongs.test(id, p) ? 1 : 0] += n));
    return PartitionLoads.share(wrongAndRight, 1);
  }

  private Keys classify(KnownPartitioner best) {
    if (placing.kind() == Placing.Kind.NOTHING || placing.kind() == Placing.Kind.NO_KEYS) {
      return Keys.UNKNOWN;
    }
    Key example = spelling.example();
    if (example == null) {
      return census.size() == 0 ? Keys.UNKNOWN : Keys.OPAQUE;
    }
    boolean reproduced = share(best) >= Scope.Keying.CONVINCING;
    if (!spelling.sampled()) {
      return reproduced ? Keys.ONE_PER_CELL : Keys.UNKNOWN;
    }
    boolean finer = Cells.resolution(example.cell()) > spelling.finest();
    if (!reproduced && finer && inForce == null) {
      return Keys.ROLLED_UP;
    }
    // Only a hash of the whole key can prove that what surrounds the cell is always the same.
    boolean constant = reproduced && hashesTheKey(best);
    boolean surrounded = hasSuffix() || Scope.Keying.isComposite(spelling.form());
    boolean whole = IntStream.range(0, census.size()).allMatch(census::isWhole);
    return surrounded && !constant && !(inForce != null && whole && !hasSuffix())
        ? Keys.VARYING
        : Keys.ONE_PER_CELL;
  }

  private void checkFits(RoutingTable routing) {
    String fault = null;
    if (routing.partitions() != traffic.partitions()) {
      fault =
          "is for %s, and the topic has %s"
              .formatted(
                  Words.count(routing.partitions(), "partition"),
                  Words.number(traffic.partitions()));
    } else if (spelling.example() != null && routing.header().space().grid() != grid()) {
      fault = "is for another grid than the run's, which is " + grid().label();
    } else if (needsFinerCells(routing)
        && (keys == Keys.VARYING || traffic.rows().finerResolution() < routing.keyResolution())) {
      fault =
          "routes keys of resolution %d, which the run does not hold. Backfill without --resolution"
              .formatted(routing.keyResolution());
    }
    if (fault != null) {
      throw new InputException("The routing table in force " + fault + ".");
    }
  }
}
