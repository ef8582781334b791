package io.hexskew.plan;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.hexskew.key.Key;
import io.hexskew.key.KeySpace;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.InputException;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** What a run shows of today's producers: how they spell keys, and how they place them. */
final class ProducerModel {
  /** Under this share the best partitioner is only the luckiest. */
  private static final double MAJORITY = 0.5;

  /** How a record's key follows from what the run counted. */
  enum Keys {
    /** A cell has one key, which can be spelled. */
    ONE_PER_CELL,
    /** Keys hold a salt or a prefix that the run did not keep, so they cannot be hashed again. */
    VARYING,
    /** Keys are finer than the run's cells. Any change starts with keying by those. */
    ROLLED_UP,
    /** Keys hold no cell, and the run knows the busiest by their hashes. */
    OPAQUE,
    /** The run does not know the keys. Any cells came from values, and placed nothing. */
    UNKNOWN
  }

  private final TopicTraffic traffic;
  private final KeyCensus census;
  private final KeySpace space;

  /** Null unless the run counted cells. */
  private final @Nullable Key example;

  private final String form;

  private final Map<KnownPartitioner, Double> shares = new EnumMap<>(KnownPartitioner.class);
  private final @Nullable RoutingTable inForce;
  private final Keys keys;
  private final KnownPartitioner partitioner;
  private final double explained;
  private final RoutingTable table;

  /**
   * Works out the placement.
   *
   * @param inForce the table that producers apply today, if any
   */
  ProducerModel(TopicTraffic traffic, KeyCensus census, @Nullable RoutingTable inForce) {
    this.traffic = traffic;
    this.census = census;
    this.inForce = inForce;
    Scope.Keying sample = traffic.scope().keys();
    boolean cells = census.size() > 0 && !traffic.rows().isOpaque();
    KeySpace sampled =
        sample == null ? KeySpace.H3 : new KeySpace(Grid.named(sample.grid()), sample.field());
    Key seen = sample == null || !cells ? null : sampled.parse(sample.example());
    space = seen != null || !cells ? sampled : new KeySpace(Grid.of(census.id(0)), null);
    example =
        seen != null || !cells ? seen : space.parse(Cells.text(census.id(0)).getBytes(US_ASCII));

    // Under mask-keys the example is the bare cell, so only the sample knows the form.
    form =
        example == null
            ? Scope.Keying.OPAQUE
            : seen != null && sample != null ? sample.form() : example.form();
    List<KnownPartitioner> all = List.of(KnownPartitioner.values());
    double[] found =
        explained(all.stream().map(known -> hashing(known, traffic.partitions())).toList());
    all.forEach(known -> shares.put(known, found[all.indexOf(known)]));
    KnownPartitioner best = all.stream().max(Comparator.comparing(this::share)).orElseThrow();
    keys = classify(best, seen != null);
    if (inForce != null) {
      checkFits(inForce);
      partitioner = inForce.header().fallback();
      table = inForce;
      explained = explainedByTable();
    } else {
      Scope.Keying decisive = keys == Keys.VARYING ? sample : null;
      KnownPartitioner likely = share(best) >= MAJORITY ? best : KnownPartitioner.MURMUR2;
      partitioner = decisive != null ? KnownPartitioner.named(decisive.partitioner()) : likely;
      explained = decisive != null ? decisive.explained() : share(partitioner);
      table = new RoutingTable(header(), Map.of());
    }
  }

  Keys keys() {
    return keys;
  }

  /** What the units of this run are called. */
  String noun() {
    return keys == Keys.OPAQUE ? "key" : "cell";
  }

  Grid grid() {
    return space.grid();
  }

  /** Whether one cell has many keys, by salts or prefixes that the run did not keep. */
  boolean isSalted() {
    return keys == Keys.VARYING;
  }

  /** Whether a spread cell would be dealt by its keys' suffixes, which the run did not keep. */
  boolean hasSuffix() {
    return form.equals("salted") || (example != null && example.suffix() != null);
  }

  /** The partitioner in use, or the Java client's where none explains most records. */
  KnownPartitioner partitioner() {
    return partitioner;
  }

  /**
   * Whether the partitioner computes on a cell's bits, and so reaches at most half as many
   * partitions as a hash would.
   */
  boolean isFaulty() {
    return !Candidates.hashesTheKey(partitioner)
        && keys == Keys.ONE_PER_CELL
        && 2 * reached(partitioner) <= reached(KnownPartitioner.MURMUR2);
  }

  boolean isReproduced() {
    return explained >= Scope.Keying.CONVINCING;
  }

  boolean hasTableInForce() {
    return inForce != null;
  }

  /** The table in force, or else an empty one. That moves no key, unless {@link #isFaulty}. */
  RoutingTable table() {
    return table;
  }

  /** Whether a table can move this cell whole. Salts that the run did not keep scatter some. */
  boolean isMovable(long id) {
    return keys != Keys.VARYING || census.isWhole(census.number(id));
  }

  /** The finest resolution to which a table could split cells. */
  int splitResolution() {
    return table.keyResolution() > table.resolution()
        ? table.keyResolution()
        : traffic.rows().finerResolution();
  }

  /** Whether a table tells apart records that the run counted as one cell. */
  boolean needsFinerCells(RoutingTable routing) {
    return routing.keyResolution() > Math.max(routing.resolution(), traffic.rows().resolution());
  }

  /** The partitions of a cell or key under a table, or {@link KeyLayout#STAY}. */
  int[] route(RoutingTable routing, long id) {
    int[] list = routing.list(id);
    if (list != null) {
      return list;
    }
    if (keys == Keys.VARYING) {
      return isMovable(id) ? new int[] {census.homes()[census.number(id)]} : KeyLayout.STAY;
    }
    return new int[] {
      partition(routing.hashedAs(id), routing.header().fallback(), routing.partitions())
    };
  }

  /** Where a partitioner puts the records of a cell or key. */
  LongToIntFunction hashing(KnownPartitioner known, int partitions) {
    return id -> partition(id, known, partitions);
  }

  /** Of a great many keys, the share that would change partition under this partitioner. */
  double lightMoved(KnownPartitioner known, int partitions) {
    int today = traffic.partitions();
    int most = Math.max(today, partitions);
    if (known != partitioner || !isReproduced()) {
      return 1 - 1.0 / most;
    }
    int staying =
        known == KnownPartitioner.RING
            ? Math.min(today, partitions)
            : BigInteger.valueOf(today).gcd(BigInteger.valueOf(partitions)).intValue();
    return 1 - (double) staying / most;
  }

  Plan.Today describe() {
    Map<String, Double> reproduced = new LinkedHashMap<>();
    if (keys != Keys.VARYING) {
      shares.forEach((known, share) -> reproduced.put(known.label(), share));
    }
    if (inForce == null) {
      reproduced.put(partitioner.label(), explained);
    }
    boolean cells = example != null;
    return new Plan.Today(
        traffic.partitions(),
        cells ? space.grid().label() : null,
        cells ? traffic.rows().resolution() : null,
        keys == Keys.UNKNOWN || keys == Keys.ROLLED_UP ? null : form,
        partitioner.label(),
        inForce == null ? null : inForce.version(),
        reproduced,
        summary());
  }

  private String summary() {
    if (keys == Keys.UNKNOWN) {
      return "The run does not hold the keys that placed the records.";
    }
    String reproduces =
        "%s reproduces %s of the observed placement%s."
            .formatted(
                inForce == null ? partitioner.label() : "The routing table in force",
                Words.percent(explained),
                keys == Keys.VARYING && inForce == null ? " in a sample of the keys" : "");
    return explained < MAJORITY && inForce == null
        ? "No known partitioner explains most records: " + reproduces
        : reproduces;
  }

  private int partition(long id, KnownPartitioner known, int partitions) {
    return example == null
        ? known.partition(id, traffic.rows().fnv1a(id), partitions)
        : known.partition(example.respell(id), id, partitions);
  }

  private long reached(KnownPartitioner known) {
    return IntStream.range(0, census.size())
        .map(key -> partition(census.id(key), known, traffic.partitions()))
        .distinct()
        .count();
  }

  private double share(KnownPartitioner known) {
    return requireNonNull(shares.get(known));
  }

  /** Schema 1 wherever it can say the same, since older plug-ins and other languages read that. */
  private RoutingTable.Header header() {
    // A table would leave every new cell to a faulty partitioner.
    KnownPartitioner fallback = isFaulty() ? KnownPartitioner.MURMUR2 : partitioner;
    int[] resolutions = traffic.rows().resolutions();
    if (example != null && space.equals(KeySpace.H3)) {
      return new RoutingTable.Header(
          traffic.rows().resolution(), traffic.partitions(), fallback, form);
    }
    int finest = example == null ? grid().maxResolution() : resolutions[resolutions.length - 1];
    return new RoutingTable.Header(2, space, finest, finest, traffic.partitions(), fallback, form);
  }

  /** For each way of placing keys, the share of the keyed records that are where it puts them. */
  private double[] explained(List<LongToIntFunction> ways) {
    int[][] homes = new int[ways.size()][census.size()];
    for (int key = 0; key < census.size(); key++) {
      for (int way = 0; way < homes.length; way++) {
        homes[way][key] = ways.get(way).applyAsInt(census.id(key));
      }
    }
    long[] right = new long[homes.length];
    long[] all = {0};
    traffic.forEach(
        0,
        traffic.timeline().size(),
        census,
        window -> {
          KeyRows rows = window.rows();
          for (int i = 0; i < rows.size(); i++) {
            all[0] += rows.events()[i];
            for (int way = 0; way < homes.length; way++) {
              boolean there = homes[way][window.numbers()[i]] == rows.partitions()[i];
              right[way] += there ? rows.events()[i] : 0;
            }
          }
        });
    return LongStream.of(right).mapToDouble(n -> (double) n / Math.max(1, all[0])).toArray();
  }

  private double explainedByTable() {
    long[] rightAndAll = new long[2];
    traffic.forEach(
        0,
        traffic.timeline().size(),
        census,
        window -> {
          KeyRows rows = needsFinerCells(table) ? window.finer() : window.rows();
          for (int i = 0; i < rows.size(); i++) {
            int[] list = route(table, rows.ids()[i]);
            boolean there = list.length == 0 || ArrayUtils.contains(list, rows.partitions()[i]);
            rightAndAll[0] += there ? rows.events()[i] : 0;
            rightAndAll[1] += rows.events()[i];
          }
        });
    return (double) rightAndAll[0] / Math.max(1, rightAndAll[1]);
  }

  private Keys classify(KnownPartitioner best, boolean sampled) {
    if (example == null) {
      return census.size() == 0 ? Keys.UNKNOWN : Keys.OPAQUE;
    }
    boolean reproduced = share(best) >= Scope.Keying.CONVINCING;
    if (!sampled) {
      return reproduced ? Keys.ONE_PER_CELL : Keys.UNKNOWN;
    }
    int[] counted = traffic.rows().resolutions();
    boolean finer = Cells.resolution(example.cell()) > counted[counted.length - 1];
    if (!reproduced && finer && inForce == null) {
      return Keys.ROLLED_UP;
    }
    // Only a hash of the whole key can prove that what surrounds the cell is always the same.
    boolean constant = reproduced && Candidates.hashesTheKey(best);
    boolean surrounded = hasSuffix() || Scope.Keying.isComposite(form);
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
    } else if (example != null && routing.header().space().grid() != grid()) {
      fault = "is for another grid than the run's, which is " + grid().label();
    } else if (needsFinerCells(routing)
        && (keys == Keys.VARYING || traffic.rows().finerResolution() < routing.keyResolution())) {
      fault =
          "routes keys of resolution %d, which the run does not hold. Backfill without --resolution"
              .formatted(routing.keyResolution());
    }
    if (fault != null) {
      throw new InputException("The table given as --routing " + fault + ".");
    }
  }
}
