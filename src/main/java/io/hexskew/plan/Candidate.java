package io.hexskew.plan;

import io.hexskew.routing.internal.RoutingTable;
import org.jspecify.annotations.Nullable;

/**
 * An option before it is scored.
 *
 * @param scenario as fitted on the earlier windows; null where {@code note} says why there is none
 * @param table what carries it out, fitted on the whole run
 */
record Candidate(
    String id,
    String change,
    int partitions,
    Plan.Order order,
    boolean rekeys,
    @Nullable Scenario scenario,
    @Nullable RoutingTable table,
    @Nullable String note) {

  /** One that keeps keys and order, and has no scenario yet. */
  static Candidate of(String id, String change, int partitions) {
    return new Candidate(id, change, partitions, Plan.Order.KEPT, false, null, null, null);
  }

  Candidate costing(Plan.Order lost, boolean newKeys) {
    return new Candidate(id, change, partitions, lost, newKeys, scenario, table, note);
  }

  Candidate placing(Scenario by) {
    return new Candidate(id, change, partitions, order, rekeys, by, table, note);
  }

  Candidate deploying(RoutingTable routing) {
    return new Candidate(id, change, partitions, order, rekeys, scenario, routing, note);
  }

  Candidate noting(@Nullable String text) {
    return new Candidate(id, change, partitions, order, rekeys, scenario, table, text);
  }

  Plan.Option scored(Plan.@Nullable Score score, @Nullable Double neighboursKept) {
    String file = table == null ? null : Proposal.fileOf(id);
    return new Plan.Option(
        id, change, partitions, order, rekeys, score, neighboursKept, file, note);
  }
}
