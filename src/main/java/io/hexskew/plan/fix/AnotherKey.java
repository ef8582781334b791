package io.hexskew.plan.fix;

import io.hexskew.key.Shown;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.PlacedBy;
import io.hexskew.model.Plan;
import io.hexskew.model.SplitBy;
import io.hexskew.model.Words;
import io.hexskew.plan.traffic.RecordsAndBytes;
import io.hexskew.plan.traffic.RunRows;
import io.hexskew.plan.traffic.WindowTraffic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A field added to the key, or in its place: the one that the sample found, and those tried. */
final class AnotherKey implements Fix {
  /** A field that more of the records lack is no key. */
  private static final double MOST_MISSING = 0.5;

  @Override
  public List<Candidate> propose(PlanInput input) {
    List<Candidate> options = new ArrayList<>();
    input.traffic().rows().trials().forEach(trial -> options.add(tried(input, trial)));
    SplitBy found = input.finding().splitBy();
    if (found == null && (input.producer().knowsKeys() || !input.traffic().hasBytes())) {
      options.add(unknown(input));
    } else if (found != null
        && options.stream().noneMatch(option -> option.id().equals("key:+" + found.name()))) {
      options.add(0, sampled(input, found));
    }
    return options;
  }

  private static Candidate tried(PlanInput input, RunRows.Trial trial) {
    Candidate option = keyed(input, trial.id(), trial.path(), trial.joined());
    double missing = (double) trial.missing() / Math.max(1, trial.events());
    double moved = (double) trial.moved() / Math.max(1, trial.events());
    String lacking = Words.percent(missing) + " of the records lack that field";
    return missing > MOST_MISSING
        ? option.noting(lacking)
        : option
            .noting(missing > 0 ? lacking + ", and are taken to stay where they are" : null)
            .placing(window -> placed(window, window.tried(trial), moved));
  }

  /** Only the busiest partition's share is known, so the others are taken to be even. */
  private static Candidate sampled(PlanInput input, SplitBy found) {
    int partitions = input.partitions();
    double[] weights = new double[partitions];
    Arrays.fill(weights, (partitions - found.ratio()) / Math.max(1, partitions - 1));
    weights[0] = found.ratio();
    return keyed(input, "key:+" + found.name(), found.name(), true)
        .noting("estimated from a sample of the records, so its peaks are not known")
        .placing(
            window -> {
              RecordsAndBytes loads = RecordsAndBytes.none(partitions);
              for (Basis basis : Basis.values()) {
                FinerLayout.share(window.found().of(basis), weights, loads.of(basis));
              }
              return placed(window, loads, 1 - 1.0 / partitions);
            });
  }

  private static Candidate unknown(PlanInput input) {
    return input
        .option("key", "Add a field to the key")
        .costing(Plan.Order.PER_KEY_AND_FIELD, true)
        .as(Candidate.Role.CHOICE, null)
        .noting("name a field to backfill as --try-key")
        .step(
            "Read the topic again and plan from that. FIELD is one with many values, such as an order's id.",
            input.commands().replan(Map.of("try-key", "FIELD")));
  }

  private static Candidate keyed(PlanInput input, String id, String name, boolean joined) {
    String field = Shown.excerpt(name);
    PlacedBy placedBy = input.producer().placedBy();
    String today = placedBy == null ? "the key" : "the " + input.producer().noun();
    return input
        .option(id, joined ? "Add " + field + " to " + today : "Key by " + field)
        .costing(joined ? Plan.Order.PER_KEY_AND_FIELD : Plan.Order.PER_FIELD, true)
        .step(
            "Let the producers key each record by %s%s, and hash that key."
                .formatted(joined ? today + ", then #, then " : "", field),
            null);
  }

  private static Scenario.Placed placed(WindowTraffic window, RecordsAndBytes loads, double moved) {
    return new Scenario.Placed(loads, Math.round(moved * window.entry().events()));
  }
}
