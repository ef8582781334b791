package io.hexskew.plan;

import static java.util.Objects.requireNonNull;

import io.hexskew.key.OpaqueKey;
import io.hexskew.key.Shown;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.place.Places;
import io.hexskew.plan.ProducerModel.Keys;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.run.RunFolder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Ranks the fixes for one topic of a run. */
public final class Planner {
  /** A cell with this share of the busiest partition leaves nothing worth moving off it. */
  private static final double ALL_BUT_ALONE = 0.9;

  private final RunFolder run;
  private final TopicTraffic traffic;
  private final PlanOptions asked;
  private final Basis basis;
  private final KeyCensus census;
  private final ProducerModel producer;
  private final @Nullable ConsumerDealing dealing;

  private Planner(RunFolder run, TopicTraffic traffic, PlanOptions asked) {
    this.run = run;
    this.traffic = traffic;
    this.asked = asked;
    basis = traffic.basis();
    census = new KeyCensus(traffic);
    boolean somethingToTry =
        census.size() > 0 || asked.consumers() != null || !traffic.rows().trials().isEmpty();
    if (!somethingToTry || traffic.totals().total(Basis.RECORDS) == 0) {
      throw nothingToPlanWith(run, traffic.scope().topic());
    }
    producer = new ProducerModel(traffic, census, asked.inForce());
    dealing = ConsumerDealing.of(census, basis, asked.consumers());
  }

  /**
   * Fits each option on the earlier half of the run, and scores it on the later half.
   *
   * @param topic null for the run's only topic
   */
  public static Proposal plan(RunFolder run, @Nullable String topic, PlanOptions options) {
    Scope scope = run.scope(topic);
    try (TopicTraffic traffic = new TopicTraffic(run, scope)) {
      return new Planner(run, traffic, options).propose();
    }
  }

  private Proposal propose() {
    Candidate consumers =
        dealing == null
            ? ConsumerDealing.unscored(traffic.partitions(), asked.consumers())
            : dealing.candidate();
    List<Candidate> candidates =
        new Candidates(traffic, census, producer).all(consumers, asked.allowSpread());
    List<Plan.Option> options = score(candidates);
    Map<String, RoutingTable> tables = new LinkedHashMap<>();
    candidates.stream()
        .filter(candidate -> candidate.table() != null)
        .forEach(candidate -> tables.put(candidate.id(), candidate.table()));

    CapacitySearch capacity =
        asked.capacity() == null
            ? null
            : new CapacitySearch(traffic, census, producer, asked.capacity());
    Plan.Consumers dealt = dealing == null ? null : dealing.describe();
    Advice advice =
        Advice.of(
            new OptionRanking(options, traffic.rule(), producer.isFaulty()),
            new Advice.Situation(
                basis,
                traffic.endsFiring(),
                traffic.isMostlyJudged(),
                repair(),
                otherwise(),
                capacity != null && !capacity.sufficesToday(),
                producer,
                dealt));

    PlanTimeline timeline = traffic.timeline();
    RoutingTable recommended = tables.get(advice.option());
    Plan plan =
        new Plan(
            Json.SCHEMA,
            traffic.scope().topic(),
            producer.describe(),
            basis,
            timeline.fitted(),
            timeline.scored(),
            timeline.heldOut(),
            options,
            producer.keys() == Keys.UNKNOWN ? null : floor(),
            capacity == null ? null : capacity.find(),
            dealt,
            advice.option(),
            advice.sentences(),
            recommended == null ? null : describe(advice.option(), recommended),
            PlanNotes.of(run, traffic, census, producer));
    RoutingTable regions = tables.get(TableCandidates.REGIONS);
    return new Proposal(
        plan,
        tables,
        traffic.rule(),
        regions == null ? List.of() : RegionMap.of(census, id -> producer.route(regions, id)[0]));
  }

  private List<Plan.Option> score(List<Candidate> candidates) {
    Map<String, Prediction> predictions = new LinkedHashMap<>();
    for (Candidate candidate : candidates) {
      if (candidate.scenario() != null) {
        int loads =
            dealing != null && candidate.id().equals(Candidates.CONSUMERS)
                ? dealing.members()
                : candidate.partitions();
        predictions.put(candidate.id(), new Prediction(traffic, candidate.scenario(), loads));
      }
    }
    Prediction.replay(traffic, census, List.copyOf(predictions.values()));
    Neighbours neighbours = new Neighbours(census);
    Plan.Score today = requireNonNull(predictions.get(Candidates.NO_CHANGE)).score(census);
    List<Plan.Option> options = new ArrayList<>();
    for (Candidate candidate : candidates) {
      Prediction prediction = predictions.get(candidate.id());
      if (prediction == null) {
        options.add(candidate.scored(null, null));
      } else {
        Plan.Score score = prediction.score(census);
        options.add(
            candidate.scored(
                candidate.id().equals(Candidates.CONSUMERS) ? score.withAlertsOf(today) : score,
                neighbours.kept(prediction.homes())));
      }
    }
    return options;
  }

  private Plan.Floor floor() {
    int hottest = census.hottest();
    long id = census.id(hottest);
    RecordsAndBytes scored = census.scoredLoads();
    String name = OpaqueKey.isId(id) ? OpaqueKey.fingerprint(id) : Cells.text(id);
    String text = traffic.keyText(id);
    String place = OpaqueKey.isId(id) ? null : Places.of(id);
    String noun = producer.noun();
    double share = (double) census.scored(hottest) / Math.max(1, scored.total(basis));
    double ratio = share * traffic.partitions();
    String carries =
        "The hottest %s, %s, carries %s of the %s"
            .formatted(
                noun,
                text != null ? Shown.excerpt(text) : place == null ? name : name + " " + place,
                Words.finePercent(share),
                basis == Basis.BYTES ? "bytes" : "traffic");
    if (ratio < 1) {
      return new Plan.Floor(
          name, share, 1, true, carries + ", less than a partition's fair share.");
    }
    String more =
        census.scored(hottest) >= ALL_BUT_ALONE * scored.most(basis)
            ? "More partitions cannot help: one of them would still carry that %s."
            : "More partitions cannot help beyond parting %ss that collide, which a table also does.";
    String summary =
        "%s, so no layout of whole %ss gets the ratio under %s. %s"
            .formatted(carries, noun, Words.times(ratio), more.formatted(noun));
    return new Plan.Floor(name, share, ratio, false, summary);
  }

  /** Skew that comes from broken records should be repaired, not routed around. */
  private @Nullable String repair() {
    if (producer.keys() == Keys.UNKNOWN) {
      return null;
    }
    int hot = census.scoredLoads().hottest(basis);
    long half = census.scoredLoads().of(basis)[hot] / 2;
    boolean opaque = producer.keys() == Keys.OPAQUE;
    if (census.scoredFixed().of(basis)[hot] > half) {
      return "most of partition %d has no %s. Fix the producer's keys"
          .formatted(hot, opaque ? "key" : "readable cell");
    }
    int cell = census.hottest();
    return !opaque && census.scored(cell) > half && Geo.isNullIsland(census.id(cell))
        ? "the hottest cell is the one at 0°, 0°. Drop or repair failed position fixes"
        : null;
  }

  /** The steps that this plan could not score, and that may end the skew. */
  private String otherwise() {
    String tryKey = "backfill with --try-key to score another field as the key";
    if (producer.keys() == Keys.UNKNOWN) {
      return "see with inspect what places the records, and " + tryKey;
    }
    List<String> steps = new ArrayList<>();
    if (producer.isSalted()) {
      steps.add("give the hottest cells more salts");
    } else if (producer.keys() != Keys.OPAQUE
        && producer.splitResolution() <= producer.table().resolution()) {
      steps.add("backfill with positions so that hot cells can be split");
    }
    steps.add(tryKey);
    if (!asked.allowSpread() && !producer.hasSuffix()) {
      steps.add("plan with --allow-spread if hot " + producer.noun() + "s may lose their order");
    }
    return String.join(", or ", steps);
  }

  private Plan.Table describe(String option, RoutingTable table) {
    int spread = TableCandidates.spreadEntries(table);
    boolean rekeys = table.keyResolution() > producer.table().keyResolution();
    String summary =
        "%s is the one file to deploy. It was fitted again on the whole run, and lists %s.%s"
            .formatted(
                Proposal.ROUTING,
                Words.count(table.size(), producer.noun()),
                rekeys
                    ? " Roll it out, which moves nothing yet; then have producers key by resolution "
                        + table.keyResolution()
                        + "; then roll it out again."
                    : "");
    return new Plan.Table(
        option,
        table.version(),
        table.size(),
        spread,
        rekeys ? table.keyResolution() : null,
        summary);
  }

  private static InputException nothingToPlanWith(RunFolder run, String topic) {
    String problem = run.problem(topic);
    if (problem != null) {
      return new InputException(
          "The run could not read " + topic + ", so there is nothing to plan with. " + problem);
    }
    return new InputException(
        run.manifest().optionsOf(topic).count() == CountMode.OFFSETS
            ? "The run in %s counted offsets, so it knows no keys to plan with. Backfill again without --count offsets."
                .formatted(run.path())
            : "No whole window of %s in this run has a record with a key or a readable cell, so there is nothing to plan with. Backfill a range that has traffic; inspect shows how it is keyed."
                .formatted(topic));
  }
}
