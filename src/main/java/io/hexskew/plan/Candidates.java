package io.hexskew.plan;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Rule;
import io.hexskew.model.Words;
import io.hexskew.routing.KnownPartitioner;
import io.hexskew.skew.SkewScores;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fits every option on the earlier part of a run, and scores it on the later part. */
final class Candidates {
  static final String NO_CHANGE = "none";
  static final String HASH = "hash";
  static final String FEW_CELLS = "few_cells";
  static final String ISOLATE = "isolate";
  static final String SPREAD = "spread";

  /** The options that a routing table carries out. */
  static final Set<String> TABLES = Set.of(FEW_CELLS, ISOLATE, SPREAD);

  private static final String SALTED = "the keys' salts or prefixes are not in the run";

  /** A finer resolution is judged only where about all records tell their finer cell. */
  private static final double KNOWN = 0.9;

  private final CellTraffic traffic;
  private final Producer producer;
  private final Load fitted;
  private final int partitions;
  private final List<Candidate> candidates = new ArrayList<>();

  /** An option before it is scored. One without a scenario has a note that says why. */
  private record Candidate(
      String id,
      String change,
      int partitions,
      Plan.Order order,
      @Nullable Scenario scenario,
      @Nullable String note) {

    Plan.Option scored(Plan.@Nullable Score score) {
      return new Plan.Option(id, change, partitions, order, score, note);
    }
  }

  private Candidates(CellTraffic traffic, Producer producer) {
    this.traffic = traffic;
    this.producer = producer;
    fitted = traffic.fitted();
    partitions = traffic.partitions();
  }

  /** The options, cheapest first. */
  static List<Plan.Option> compare(
      CellTraffic traffic, Producer producer, Rule rule, boolean spread) {
    Candidates all = new Candidates(traffic, producer);
    Layout base = producer.unlisted();
    all.add(NO_CHANGE, "No change", Layout.unchanged(traffic), null);
    all.anotherHash();
    all.fewCells(base);
    all.finer(1);
    all.finer(2);
    all.coarser();
    all.morePartitions("add_one", all.partitions + 1);
    all.morePartitions("double", all.partitions * 2);
    all.isolate(base);
    if (spread) {
      all.spread(base);
    }
    return all.score(rule);
  }

  /** Fits one of the options that are routing tables. */
  static Layout table(String id, CellTraffic traffic, Layout base, Load load) {
    return id.equals(FEW_CELLS)
        ? Balancer.fewMoves(traffic, base, load, Math.max(5, base.partitions() / 2))
        : Balancer.even(traffic, base, load, id.equals(SPREAD));
  }

  private void anotherHash() {
    if (isSalted()) {
      skip(HASH, "Another hash", partitions, Plan.Order.KEPT, SALTED);
      return;
    }
    Map<KnownPartitioner, Double> ratios = new EnumMap<>(KnownPartitioner.class);
    for (KnownPartitioner known : KnownPartitioner.values()) {
      boolean inUse = known == producer.partitioner() && producer.isReproduced();
      if (!inUse && hashesTheKey(known)) {
        ratios.put(
            known, new SkewScores(producer.hashed(known, partitions).counts(fitted)).ratio());
      }
    }
    KnownPartitioner best =
        Collections.min(ratios.entrySet(), Map.Entry.comparingByValue()).getKey();
    add(HASH, "Hash with " + best.label(), producer.hashed(best, partitions), null);
  }

  private void fewCells(Layout base) {
    Layout layout = table(FEW_CELLS, traffic, base, fitted);
    int moved = layout.changedFrom(base).length;
    add(
        FEW_CELLS,
        moved == 0 ? "Move a few cells" : "Move " + Words.count(moved, "cell"),
        layout,
        null);
  }

  private void finer(int steps) {
    int resolution = traffic.resolution() + steps;
    if (resolution > Cells.MAX_RESOLUTION) {
      return;
    }
    String id = "finer_" + steps;
    String change = "Key by resolution " + resolution;
    Plan.Order order = Plan.Order.PER_FINER_CELL;
    if (traffic.knownAt(resolution) < KNOWN) {
      skip(
          id,
          change,
          partitions,
          order,
          "the run has no coordinates or finer cells; backfill with --lat-field, --lng-field and"
              + " --resolution");
    } else if (isSalted()) {
      skip(id, change, partitions, order, SALTED);
    } else {
      Scenario finer = new FinerCells(traffic, producer, resolution, producer.observedHomes());
      candidates.add(new Candidate(id, change, partitions, order, finer, null));
    }
  }

  private void coarser() {
    int resolution = traffic.resolution() - 1;
    if (resolution < 0) {
      return;
    }
    String change = "Key by resolution " + resolution;
    if (isSalted()) {
      skip("coarser", change, partitions, Plan.Order.KEPT, SALTED);
      return;
    }
    int[] homes = new int[traffic.size()];
    Arrays.setAll(
        homes,
        c ->
            producer.partition(
                Cells.parent(traffic.cell(c), resolution), producer.partitioner(), partitions));
    add("coarser", change, new Layout(partitions, homes, Map.of()), null);
  }

  private void morePartitions(String id, int count) {
    String change = "Grow to " + Words.count(count, "partition");
    if (isSalted()) {
      skip(id, change, count, Plan.Order.KEPT, SALTED);
      return;
    }
    boolean onRing = producer.partitioner() == KnownPartitioner.RING;
    KnownPartitioner modular = onRing ? KnownPartitioner.MURMUR2 : producer.partitioner();
    add(id, change + " with " + modular.label(), producer.hashed(modular, count), null);

    Layout ring = producer.hashed(KnownPartitioner.RING, count);
    double taken =
        (double) Arrays.stream(ring.homes()).filter(p -> p >= partitions).count() / traffic.size();
    String note = "from a ring of %s this step would move %s of the cells";
    add(
        id + "_ring",
        change + " on a ring",
        ring,
        onRing ? null : note.formatted(Words.number(partitions), Words.percent(taken)));
  }

  private void isolate(Layout base) {
    add(ISOLATE, "Isolate hot cells, merge cold ones", table(ISOLATE, traffic, base, fitted), null);
  }

  private void spread(Layout base) {
    Plan.Order order = Plan.Order.LOST_IN_HOT_CELLS;
    if (producer.hasSuffix()) {
      String reason = "a spread cell is dealt by its keys' suffixes, which are not in the run";
      skip(SPREAD, "Spread hot cells", partitions, order, reason);
      return;
    }
    Layout layout = table(SPREAD, traffic, base, fitted);
    if (layout.spread().isEmpty()) {
      skip(SPREAD, "Spread hot cells", partitions, order, "no cell is hot enough to need it");
    } else {
      String change = "Spread " + Words.count(layout.spread().size(), "hot cell");
      String note = "deals records by their values, which must differ";
      candidates.add(new Candidate(SPREAD, change, partitions, order, layout, note));
    }
  }

  private List<Plan.Option> score(Rule rule) {
    List<Scenario> scenarios =
        candidates.stream().map(Candidate::scenario).filter(Objects::nonNull).toList();
    Iterator<Ledger> ledgers =
        Ledger.replay(traffic, scenarios, traffic.timeline().split()).iterator();
    Load scored = traffic.scored();
    List<Plan.Option> options = new ArrayList<>();
    for (Candidate candidate : candidates) {
      options.add(
          candidate.scored(
              candidate.scenario() == null ? null : ledgers.next().score(scored, rule)));
    }
    return options;
  }

  /** The two others compute on H3's bits, and can leave whole partitions unused. */
  static boolean hashesTheKey(KnownPartitioner known) {
    return known != KnownPartitioner.MODULO && known != KnownPartitioner.LONG_HASHCODE;
  }

  private boolean isSalted() {
    return producer.keys() == Producer.Keys.VARYING;
  }

  private void add(String id, String change, Layout layout, @Nullable String note) {
    candidates.add(new Candidate(id, change, layout.partitions(), Plan.Order.KEPT, layout, note));
  }

  private void skip(String id, String change, int count, Plan.Order order, String reason) {
    candidates.add(new Candidate(id, change, count, order, null, reason));
  }
}
