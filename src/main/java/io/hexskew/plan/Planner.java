package io.hexskew.plan;

import io.hexskew.finding.Finding;
import io.hexskew.key.KeyMask;
import io.hexskew.key.OpaqueKey;
import io.hexskew.key.Shown;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.ClusterView;
import io.hexskew.model.CountMode;
import io.hexskew.model.InputException;
import io.hexskew.model.Json;
import io.hexskew.model.Plan;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.page.Shape;
import io.hexskew.place.Places;
import io.hexskew.plan.fix.Candidate;
import io.hexskew.plan.fix.Commands;
import io.hexskew.plan.fix.Fixes;
import io.hexskew.plan.fix.PlanInput;
import io.hexskew.plan.fix.Route;
import io.hexskew.plan.fix.Scenario;
import io.hexskew.plan.table.TableFitter;
import io.hexskew.plan.traffic.KeyCensus;
import io.hexskew.plan.traffic.PlanTimeline;
import io.hexskew.plan.traffic.ProducerModel;
import io.hexskew.plan.traffic.RecordsAndBytes;
import io.hexskew.plan.traffic.TopicTraffic;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.run.RunFolder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Proposes, scores and ranks the fixes for one topic of a run. */
public final class Planner {
  /** A cell with this share of the busiest partition leaves nothing worth moving off it. */
  private static final double ALL_BUT_ALONE = 0.9;

  private final RunFolder run;
  private final TopicTraffic traffic;
  private final KeyCensus census;
  private final ProducerModel producer;
  private final PlanInput input;
  private final Instructions instructions;
  private final PlanOptions.@Nullable Rate rate;

  private Planner(RunFolder run, TopicTraffic traffic, Finding finding, PlanOptions asked) {
    this.run = run;
    this.traffic = traffic;
    Scope scope = traffic.scope();
    Optional<ClusterView.Membership> scanned =
        Stream.ofNullable(run.cluster())
            .flatMap(cluster -> cluster.memberships(scope.topic()).stream())
            .filter(seen -> seen.members() > 0)
            .findFirst();
    Integer size = asked.consumers();
    ClusterView.Membership group =
        scanned
            .filter(seen -> size == null || size == seen.members())
            .orElse(size == null ? null : new ClusterView.Membership("", size, List.of(), null));
    requireTraffic(run, traffic, group != null);
    rate =
        asked.capacity() != null ? asked.capacity() : scanned.map(Planner::measured).orElse(null);
    census = new KeyCensus(traffic);
    producer = new ProducerModel(traffic, census, asked.inForce());
    Commands commands = new Commands(run, scope, asked.out());
    instructions = new Instructions(producer, commands);
    input =
        new PlanInput(
            traffic,
            census,
            producer,
            finding,
            group,
            asked.allowSpread(),
            commands,
            PlanInput.Fitters.of(traffic, census, producer));
  }

  /**
   * Fits each option on the earlier half of the run, and scores it on the later half.
   *
   * @param topic null for the run's only topic
   */
  public static Proposal plan(RunFolder run, @Nullable String topic, PlanOptions options) {
    Scope scope = run.scope(topic);
    // Each reads the whole run, so they go side by side.
    ForkJoinTask<Finding> finding = ForkJoinTask.adapt(() -> Finding.of(run, scope.topic())).fork();
    try (TopicTraffic traffic = new TopicTraffic(run, scope, () -> finding.join().basis())) {
      return new Planner(run, traffic, finding.join(), options).propose();
    }
  }

  private Proposal propose() {
    List<Candidate> candidates = Fixes.propose(input);
    Map<Candidate, Plan.Score> scores = Prediction.scoreAll(traffic, census, candidates);
    OptionRanking ranking = new OptionRanking(candidates, scores, traffic.rule(), traffic.basis());
    CapacitySearch capacity =
        rate == null ? null : new CapacitySearch(traffic, census, producer, rate);
    Advice advice =
        Advice.of(input, ranking, instructions, capacity != null && !capacity.sufficesToday());
    Candidate taken = advice.option();

    Neighbours neighbours = new Neighbours(census);
    Map<String, RoutingTable> tables = new LinkedHashMap<>();
    candidates.stream().filter(c -> c.table() != null).forEach(c -> tables.put(c.id(), c.table()));
    PlanTimeline timeline = traffic.timeline();
    Plan plan =
        new Plan(
            Json.SCHEMA,
            traffic.scope().topic(),
            input.finding().sentences(),
            PlanNotes.simulation(run, traffic.scope()),
            producer.describe(),
            traffic.basis(),
            timeline.fitted(),
            timeline.scored(),
            timeline.heldOut(),
            candidates.stream().map(c -> describe(c, ranking, advice, neighbours)).toList(),
            producer.knowsKeys() ? floor() : null,
            capacity == null ? null : capacity.find(),
            candidates.stream()
                .map(Candidate::consumers)
                .filter(Objects::nonNull)
                .findAny()
                .orElse(null),
            taken == null ? null : taken.id(),
            advice.sentences(),
            advice.choices().stream().map(Candidate::id).toList(),
            taken == null || taken.table() == null ? null : describe(taken.id(), taken.table()),
            PlanNotes.of(run, traffic, census, producer));
    Route route = taken == null ? null : taken.route();
    List<Shape> map = producer.hasCells() ? PartitionMap.of(traffic, census, route) : List.of();
    return new Proposal(plan, tables, traffic.rule(), map, route != null);
  }

  private Plan.Option describe(
      Candidate option, OptionRanking ranking, Advice advice, Neighbours neighbours) {
    Candidate taken = advice.option();
    boolean changes = taken != ranking.none();
    boolean offered = (changes && option == taken) || advice.choices().contains(option);
    Plan.Score score = ranking.find(option);
    Scenario scenario = option.scenario();
    String file = Plan.fileOf(option.id());
    return new Plan.Option(
        option.id(),
        option.change(),
        option.partitions(),
        option.order(),
        option.rekeys(),
        score,
        scenario == null ? null : neighbours.kept(scenario.homes()),
        option.table() == null ? null : file,
        option.note(),
        changes ? ranking.passedOver(option, taken) : null,
        offered ? instructions.steps(option, option == taken ? Plan.ROUTING : file) : List.of(),
        offered ? instructions.costs(option, score) : List.of());
  }

  private Plan.Table describe(String option, RoutingTable table) {
    boolean rekeys = table.keyResolution() > producer.table().keyResolution();
    return new Plan.Table(
        option,
        table.version(),
        table.size(),
        TableFitter.spreadKeys(table),
        rekeys ? table.keyResolution() : null,
        "%s is the one file to deploy. It was fitted again on the whole run, and lists %s."
            .formatted(Plan.ROUTING, Words.count(table.size(), producer.noun())));
  }

  private Plan.Floor floor() {
    Basis basis = traffic.basis();
    int hottest = census.hottest();
    long id = traffic.rows().shownId(census.id(hottest));
    RecordsAndBytes scored = census.scoredLoads();
    String name = OpaqueKey.isId(id) ? KeyMask.nameOf(id) : Cells.text(id);
    String text = traffic.keyText(id);
    String place = OpaqueKey.isId(id) ? null : Places.of(id);
    String noun = producer.noun();
    double share = (double) census.scored(hottest) / Math.max(1, scored.total(basis));
    double ratio = share * traffic.partitions();
    String carries =
        "The hottest %s, %s, carries %s of the scored %s"
            .formatted(
                noun,
                text != null ? Shown.excerpt(text) : place == null ? name : name + " " + place,
                Words.finePercent(share),
                Words.name(basis));
    if (ratio < 1) {
      return new Plan.Floor(
          name, share, 1, true, carries + ", less than a partition's fair share.");
    }
    String more =
        census.scored(hottest) >= ALL_BUT_ALONE * scored.most(basis)
            ? "More partitions cannot help: one of them would still carry that %s."
            : "More partitions help only by separating %ss that share one, which a table also does.";
    String summary =
        "%s, so no layout of whole %ss gets the ratio under %s. %s"
            .formatted(carries, noun, Words.times(ratio), more.formatted(noun));
    return new Plan.Floor(name, share, ratio, false, summary);
  }

  private static PlanOptions.@Nullable Rate measured(ClusterView.Membership group) {
    Double capacity = group.capacity();
    return capacity == null || capacity <= 0
        ? null
        : new PlanOptions.Rate(capacity, Basis.RECORDS, group.group());
  }

  private static void requireTraffic(RunFolder run, TopicTraffic traffic, boolean hasGroup) {
    String topic = traffic.scope().topic();
    String problem = run.problem(topic);
    if (traffic.totals().total(Basis.RECORDS) == 0) {
      throw new InputException(
          problem != null
              ? "The run could not read %s, so there is nothing to plan with. %s"
                  .formatted(topic, problem)
              : "No whole window of %s in this run has a record, so there is nothing to plan with. Backfill a range that has traffic."
                  .formatted(topic));
    }
    if (!hasGroup && run.manifest().optionsOf(topic).count() == CountMode.OFFSETS) {
      throw new InputException(
          "The run in %s counted offsets, so it knows no keys to plan with. Backfill again without --count offsets."
              .formatted(run.path()));
    }
  }
}
