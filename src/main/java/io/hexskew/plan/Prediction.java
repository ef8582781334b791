package io.hexskew.plan;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.Alert.Basis;
import io.hexskew.model.Plan;
import io.hexskew.model.Verdict;
import io.hexskew.plan.fix.Candidate;
import io.hexskew.plan.fix.Scenario;
import io.hexskew.plan.traffic.KeyCensus;
import io.hexskew.plan.traffic.PlanTimeline;
import io.hexskew.plan.traffic.RecordsAndBytes;
import io.hexskew.plan.traffic.TopicTraffic;
import io.hexskew.plan.traffic.WindowTraffic;
import io.hexskew.skew.AlertReplay;
import io.hexskew.skew.SkewScores;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a scenario makes of the scored windows, under the run's own alert rule. */
final class Prediction {
  /** The scored part is also cut into so many, to tell a steady gain from one by chance. */
  private static final int PARTS = 4;

  private final TopicTraffic traffic;
  private final Scenario scenario;
  private final boolean ofMembers;
  private final Basis basis;
  private final boolean hasBytes;
  private final long scoredEvents;
  private final AlertReplay replay;
  private final double[] ratios;
  private final RecordsAndBytes[] parts = new RecordsAndBytes[PARTS];
  private long events;
  private long moved;
  private long breaches;
  private long peakEvents;
  private double peakRatio;
  private long busiest;

  /** The incidents that opened before the scored part. */
  private int earlierIncidents;

  /** The last of those is still open, and has had no breach in the scored part. */
  private boolean lingers;

  private Prediction(TopicTraffic traffic, Candidate option) {
    this.traffic = traffic;
    scenario = requireNonNull(option.scenario());
    Plan.Consumers consumers = option.consumers();
    ofMembers = consumers != null;
    int partitions = consumers == null ? option.partitions() : consumers.assignment().size();
    basis = traffic.basis();
    hasBytes = traffic.hasBytes();
    scoredEvents = Math.max(1, traffic.timeline().scored().events());
    replay = new AlertReplay(traffic.rule());
    ratios = new double[traffic.timeline().size() - traffic.timeline().split()];
    Arrays.setAll(parts, part -> RecordsAndBytes.none(partitions));
  }

  /**
   * Scores each option that has a scenario, in one reading. The rule judges a window against the
   * day before it, so it is shown that day first.
   */
  static Map<Candidate, Plan.Score> scoreAll(
      TopicTraffic traffic, KeyCensus census, List<Candidate> options) {
    Map<Candidate, Prediction> predictions =
        options.stream()
            .filter(option -> option.scenario() != null)
            .collect(Collectors.toMap(option -> option, option -> new Prediction(traffic, option)));
    PlanTimeline timeline = traffic.timeline();
    traffic.forEach(
        timeline.before(timeline.split(), traffic.rule().lastingSpan()),
        timeline.split(),
        census,
        window ->
            predictions.values().parallelStream().forEach(prediction -> prediction.warmUp(window)));
    traffic.forEach(
        timeline.split(),
        timeline.size(),
        census,
        window ->
            predictions.values().parallelStream().forEach(prediction -> prediction.add(window)));
    return predictions.keySet().stream()
        .collect(
            Collectors.toMap(
                option -> option, option -> requireNonNull(predictions.get(option)).score(census)));
  }

  private Plan.Score score(KeyCensus census) {
    RecordsAndBytes totals = RecordsAndBytes.none(parts[0].partitions());
    Arrays.stream(parts).forEach(totals::add);
    double steady =
        Arrays.stream(parts).mapToDouble(part -> worse(part) * part.total(Basis.RECORDS)).sum()
            / Math.max(1, totals.total(Basis.RECORDS));
    return new Plan.Score(
        totals.ratio(Basis.RECORDS),
        hasBytes ? totals.ratio(Basis.BYTES) : null,
        peakRatio,
        new SkewScores(totals.of(basis)).cov(),
        totals.ratio(basis) / totals.partitions(),
        busiest / traffic.timeline().windowSeconds(),
        replay.incidents() - earlierIncidents + (lingers ? 1 : 0),
        breaches,
        keysMoved(census),
        (double) moved / scoredEvents,
        totals.events(),
        hasBytes ? totals.bytes() : null,
        ratios,
        steady,
        ofMembers);
  }

  private void warmUp(WindowTraffic window) {
    judge(window, scenario.place(window).loads());
    earlierIncidents = replay.incidents();
    lingers = replay.firing();
  }

  /** The rule looks at partitions, however they are assigned. */
  private Verdict judge(WindowTraffic window, RecordsAndBytes placed) {
    PlanTimeline.Entry entry = window.entry();
    RecordsAndBytes loads = ofMembers ? window.found() : placed;
    return replay.add(
        entry.start().toEpochMilli(),
        entry.end().toEpochMilli(),
        loads.events(),
        hasBytes ? loads.bytes() : null,
        !entry.whole());
  }

  private void add(WindowTraffic window) {
    Scenario.Placed placed = scenario.place(window);
    RecordsAndBytes loads = placed.loads();
    PlanTimeline.Entry entry = window.entry();
    Verdict verdict = judge(window, loads);
    // An earlier incident counts if it breaches again or never ends, not while it only resolves.
    earlierIncidents -= lingers && verdict == Verdict.BREACH ? 1 : 0;
    lingers &= verdict != Verdict.BREACH && replay.firing();
    double ratio = loads.ratio(basis);
    ratios[window.position() - traffic.timeline().split()] = verdict.judged() ? ratio : Double.NaN;
    breaches += verdict == Verdict.BREACH ? 1 : 0;
    moved += placed.moved();
    busiest = Math.max(busiest, loads.most(Basis.RECORDS));
    if (entry.events() > peakEvents) {
      peakEvents = entry.events();
      peakRatio = ratio;
    }
    parts[(int) Math.min(PARTS - 1, events * PARTS / scoredEvents)].add(loads);
    events += entry.events();
  }

  /** The share of the active cells or keys that lie elsewhere afterwards; all, where unknown. */
  private double keysMoved(KeyCensus census) {
    int[] homes = scenario.homes();
    int[] active = IntStream.range(0, census.size()).filter(census::isActive).toArray();
    if (homes == null) {
      return moved == 0 ? 0 : 1;
    }
    long changed = IntStream.of(active).filter(key -> homes[key] != census.homes()[key]).count();
    return (double) changed / Math.max(1, active.length);
  }

  private static double worse(RecordsAndBytes loads) {
    return Math.max(loads.ratio(Basis.RECORDS), loads.ratio(Basis.BYTES));
  }
}
