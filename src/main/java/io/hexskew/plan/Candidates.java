package io.hexskew.plan;

import io.hexskew.key.Shown;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Words;
import io.hexskew.plan.ProducerModel.Keys;
import io.hexskew.routing.internal.KnownPartitioner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists the options for a topic, cheapest first. {@link TableCandidates} has the tables. */
final class Candidates {
  static final String NO_CHANGE = "none";
  static final String CONSUMERS = "consumers";
  static final String HASH = "hash";
  static final String FINER = "finer_";

  /** So many finer resolutions are listed even where the run cannot score them. */
  static final int ALWAYS_FINER = 2;

  static final String SALTED = "the keys' salts or prefixes are not in the run";
  static final String NO_FINER_CELLS =
      "the run has no coordinates or finer cells; backfill with --lat-field, --lng-field and"
          + " --resolution";

  /** A field that more of the records lack is no key. */
  private static final double MOST_MISSING = 0.5;

  private final TopicTraffic traffic;
  private final KeyCensus census;
  private final ProducerModel producer;
  private final int partitions;

  Candidates(TopicTraffic traffic, KeyCensus census, ProducerModel producer) {
    this.traffic = traffic;
    this.census = census;
    this.producer = producer;
    partitions = traffic.partitions();
  }

  /** The two others compute on a cell's bits, and can leave whole partitions unused. */
  static boolean hashesTheKey(KnownPartitioner known) {
    return known != KnownPartitioner.MODULO && known != KnownPartitioner.LONG_HASHCODE;
  }

  List<Candidate> all(Candidate consumers, boolean allowSpread) {
    List<Candidate> all = new ArrayList<>();
    all.add(
        Candidate.of(NO_CHANGE, "No change", partitions)
            .placing(Scenario.regrouping(census, loads -> loads)));
    all.add(consumers);
    if (producer.keys() == Keys.UNKNOWN) {
      all.addAll(tried());
      return all;
    }
    boolean cells = producer.keys() != Keys.OPAQUE;
    TableCandidates tables = new TableCandidates(traffic, census, producer);
    all.add(anotherHash(tables.fitted()));
    all.add(tables.fewMoves());
    all.add(tables.isolate());
    if (cells) {
      all.add(tables.regions());
    }
    all.addAll(morePartitions("add_one", partitions + 1));
    all.addAll(morePartitions("double", partitions * 2));
    all.addAll(tables.fewerPartitions());
    if (cells) {
      all.add(tables.split());
      all.addAll(finer());
      all.addAll(coarser());
    }
    all.addAll(tried());
    if (allowSpread) {
      all.add(tables.spread());
    }
    return all;
  }

  private Candidate anotherHash(LoadProfile fitted) {
    if (producer.isSalted()) {
      return Candidate.of(HASH, "Another hash", partitions).noting(SALTED);
    }
    boolean plain = producer.isReproduced() && !producer.hasTableInForce();
    KnownPartitioner best =
        Stream.of(KnownPartitioner.values())
            .filter(known -> hashesTheKey(known) && !(plain && known == producer.partitioner()))
            .map(known -> Map.entry(known, fitted.busiest(producer.hashing(known, partitions))))
            .min(Comparator.comparingDouble(Map.Entry::getValue))
            .orElseThrow()
            .getKey();
    return Candidate.of(HASH, "Hash with " + best.label(), partitions)
        .placing(hashed(best, partitions));
  }

  private List<Candidate> morePartitions(String id, int count) {
    String change = "Grow to " + Words.count(count, "partition");
    if (producer.isSalted()) {
      return List.of(Candidate.of(id, change, count).noting(SALTED));
    }
    boolean onRing = producer.partitioner() == KnownPartitioner.RING;
    KnownPartitioner modular = onRing ? KnownPartitioner.MURMUR2 : producer.partitioner();
    KeyLayout ring = hashed(KnownPartitioner.RING, count);
    double taken =
        (double) IntStream.of(ring.homes()).filter(p -> p >= partitions).count() / census.size();
    String note =
        "from a ring of %s this step would move %s of the %ss"
            .formatted(Words.number(partitions), Words.percent(taken), producer.noun());
    return List.of(
        Candidate.of(id, change + " with " + modular.label(), count)
            .placing(hashed(modular, count)),
        Candidate.of(id + "_ring", change + " on a ring", count)
            .placing(ring)
            .noting(onRing ? null : note));
  }

  private List<Candidate> finer() {
    int today = traffic.rows().resolution();
    int known = traffic.rows().finerResolution();
    int last = Math.min(producer.grid().maxResolution(), Math.max(known, today + ALWAYS_FINER));
    LongToIntFunction hash = producer.hashing(producer.partitioner(), partitions);
    List<Candidate> finer = new ArrayList<>();
    for (int r = today + 1; r <= last; r++) {
      int resolution = r;
      Candidate keyed = keyBy(FINER + (r - today), r, Plan.Order.PER_FINER_CELL);
      finer.add(
          r > known || producer.isSalted()
              ? keyed.noting(r > known ? NO_FINER_CELLS : SALTED)
              : keyed.placing(
                  new FinerLayout(
                      census,
                      partitions,
                      id -> new int[] {hash.applyAsInt(Cells.parent(id, resolution))},
                      traffic.scope().finerSample())));
    }
    return finer;
  }

  private List<Candidate> coarser() {
    int resolution = traffic.rows().resolution() - 1;
    if (resolution < producer.grid().minResolution()) {
      return List.of();
    }
    LongToIntFunction hash = producer.hashing(producer.partitioner(), partitions);
    Candidate keyed = keyBy("coarser", resolution, Plan.Order.KEPT);
    return List.of(
        producer.isSalted()
            ? keyed.noting(SALTED)
            : keyed.placing(
                new KeyLayout(
                    census,
                    partitions,
                    id -> new int[] {hash.applyAsInt(Cells.parent(id, resolution))},
                    0)));
  }

  private Candidate keyBy(String id, int resolution, Plan.Order order) {
    return Candidate.of(id, "Key by resolution " + resolution, partitions).costing(order, true);
  }

  private List<Candidate> tried() {
    return traffic.rows().trials().stream().map(this::tried).toList();
  }

  private Candidate tried(RunRows.Trial trial) {
    String field = Shown.excerpt(trial.path());
    Candidate keyed =
        trial.joined()
            ? Candidate.of(trial.id(), "Add " + field + " to the key", partitions)
                .costing(Plan.Order.PER_KEY_AND_FIELD, true)
            : Candidate.of(trial.id(), "Key by " + field, partitions)
                .costing(Plan.Order.PER_FIELD, true);
    double missing = (double) trial.missing() / Math.max(1, trial.events());
    double moved = (double) trial.moved() / Math.max(1, trial.events());
    String lacking = Words.percent(missing) + " of the records lack that field";
    return missing > MOST_MISSING
        ? keyed.noting(lacking)
        : keyed
            .noting(missing > 0 ? lacking + ", and are taken to stay where they are" : null)
            .placing(
                window ->
                    new Scenario.Placed(
                        window.tried(trial), Math.round(moved * window.entry().events())));
  }

  private KeyLayout hashed(KnownPartitioner known, int count) {
    LongToIntFunction hash = producer.hashing(known, count);
    return new KeyLayout(
        census, count, id -> new int[] {hash.applyAsInt(id)}, producer.lightMoved(known, count));
  }
}
