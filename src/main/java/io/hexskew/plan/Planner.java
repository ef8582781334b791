package io.hexskew.plan;

import static java.util.Objects.requireNonNull;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.model.Json;
import io.hexskew.model.Manifest;
import io.hexskew.model.Rule;
import io.hexskew.model.Scope;
import io.hexskew.model.Words;
import io.hexskew.routing.RoutingTable;
import io.hexskew.run.RunFolder;
import io.hexskew.skew.AlertReplay;
import io.hexskew.skew.SkewScores;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Ranks the fixes for one topic of a run. */
public final class Planner {
  /** A cell with this share of the busiest partition leaves nothing worth moving off it. */
  private static final double ALL_BUT_ALONE = 0.9;

  private final CellTraffic traffic;
  private final Producer producer;
  private final Rule rule;
  private final PlanOptions asked;
  private final Load scored;

  private Planner(RunFolder run, Scope scope, PlanOptions asked) {
    this.asked = asked;
    traffic = CellTraffic.read(run, scope.topic());
    producer = new Producer(traffic, scope.keys());
    rule = run.manifest().rule();
    scored = traffic.scored();
  }

  /**
   * Fits each option on the earlier half of the run, and scores it on the later half.
   *
   * @param topic null for the run's only topic
   */
  public static Proposal plan(RunFolder run, @Nullable String topic, PlanOptions options) {
    Scope scope = Topics.one(run, topic);
    return new Planner(run, scope, options).propose(scope, run.manifest());
  }

  private Proposal propose(Scope scope, Manifest manifest) {
    List<Plan.Option> options = Candidates.compare(traffic, producer, rule, asked.allowSpread());
    Sizing sizing =
        asked.capacity() == null ? null : new Sizing(traffic, producer, asked.capacity());
    boolean strained = sizing != null && !sizing.sufficesToday();

    String best = bestTable(options);
    Advice advice =
        Advice.of(
            options,
            new Advice.Situation(
                rule, endsFiring(), repair(), otherwise(), strained, producer, best));

    Refit routing = refit(best);
    Map<String, RoutingTable> tables = new LinkedHashMap<>();
    tables.put(Proposal.ROUTING, routing.table());
    if (Candidates.TABLES.contains(advice.option()) && !advice.option().equals(best)) {
      tables.put(Proposal.RECOMMENDED, refit(advice.option()).table());
    }
    PlanTimeline timeline = traffic.timeline();
    Plan plan =
        new Plan(
            Json.SCHEMA,
            scope.topic(),
            producer.describe(),
            timeline.period(0, timeline.fitEnd()),
            timeline.period(timeline.split(), timeline.size()),
            timeline.heldOut(),
            options,
            floor(),
            sizing == null ? null : sizing.find(),
            advice.option(),
            advice.sentences(),
            routing.describe(),
            Caveats.of(traffic, producer, scope, manifest));
    return new Proposal(plan, tables);
  }

  /**
   * The table that did best on what it had not seen. Order is given up only where a cell outgrows a
   * partition, or for smoother windows: totals can hide that two cells peak together.
   */
  private String bestTable(List<Plan.Option> options) {
    Map<String, Plan.Score> scores = new HashMap<>();
    for (Plan.Option option : options) {
      if (option.score() != null) {
        scores.put(option.id(), option.score());
      }
    }
    Plan.Score few = requireNonNull(scores.get(Candidates.FEW_CELLS));
    Plan.Score all = requireNonNull(scores.get(Candidates.ISOLATE));
    Plan.Score spread = scores.get(Candidates.SPREAD);
    boolean fewSuffice = few.ratio() <= all.ratio() && few.cov() <= all.cov();
    if (spread != null
        && (floor().ratio() > 1 || typical(spread) < typical(fewSuffice ? few : all))) {
      return Candidates.SPREAD;
    }
    return fewSuffice ? Candidates.FEW_CELLS : Candidates.ISOLATE;
  }

  private static double typical(Plan.Score score) {
    return Arrays.stream(score.ratios()).filter(Double::isFinite).average().orElse(score.ratio());
  }

  /** Fits a table again, now on the whole run. */
  private Refit refit(String option) {
    Layout base = producer.unlisted();
    Layout layout = Candidates.table(option, traffic, base, traffic.whole());
    SortedMap<Long, int[]> listed = new TreeMap<>();
    for (int cell : layout.changedFrom(base)) {
      listed.put(traffic.cell(cell), layout.list(cell));
    }
    RoutingTable.Header header =
        new RoutingTable.Header(
            traffic.resolution(), traffic.partitions(), producer.partitioner(), producer.form());
    return new Refit(option, new RoutingTable(header, listed), layout.spread().size());
  }

  private Plan.Floor floor() {
    int hottest = scored.hottest();
    String cell = Cells.hex(traffic.cell(hottest));
    double share = (double) scored.cells()[hottest] / scored.total();
    double ratio = share * traffic.partitions();
    String carries =
        "The hottest cell, %s, carries %s of the traffic".formatted(cell, Words.percent(share));
    if (ratio < 1) {
      return new Plan.Floor(
          cell,
          share,
          1,
          true,
          carries + ", less than a partition's fair load: the floor is 1.00.");
    }
    long busiest = scored.observed()[new SkewScores(scored.observed()).hottest()];
    String more =
        scored.cells()[hottest] >= ALL_BUT_ALONE * busiest
            ? "More partitions cannot help: one of them would still carry that cell."
            : "More partitions cannot help beyond parting cells that collide, which a table also does.";
    String summary =
        "%s, so no layout of whole cells gets max/mean under %s. %s"
            .formatted(carries, Words.decimal(ratio, 2), more);
    return new Plan.Floor(cell, share, ratio, false, summary);
  }

  /** An incident from the earlier part may still be open though the later part fires none. */
  private boolean endsFiring() {
    AlertReplay replay = new AlertReplay(rule);
    traffic.timeline().windows().forEach(window -> Ledger.replay(window, window.counts(), replay));
    return replay.firing();
  }

  /** Skew that comes from broken records should be repaired, not routed around. */
  private @Nullable String repair() {
    int hot = new SkewScores(scored.observed()).hottest();
    long half = scored.observed()[hot] / 2;
    if (scored.unkeyed()[hot] > half) {
      return "most of partition " + hot + " has no readable cell. Fix the producer's keys";
    }
    int cell = scored.hottest();
    return scored.cells()[cell] > half && Geo.isNullIsland(traffic.cell(cell))
        ? "the hottest cell is the one at 0°, 0°. Drop or repair failed position fixes"
        : null;
  }

  private String otherwise() {
    return asked.allowSpread() || producer.hasSuffix()
        ? "try a finer resolution, or more salts for the hottest cells"
        : "plan with --allow-spread if hot cells may lose their order";
  }

  private record Refit(String option, RoutingTable table, int spread) {
    Plan.Table describe() {
      String summary =
          "%s is the best table for today's keys and partitions, fitted again on the whole run. It lists %s and %s."
              .formatted(
                  Proposal.ROUTING,
                  Words.count(table.size(), "cell"),
                  spread == 0
                      ? "keeps order within each"
                      : "gives up order in " + Words.number(spread));
      return new Plan.Table(option, table.version(), table.size(), spread, summary);
    }
  }
}
