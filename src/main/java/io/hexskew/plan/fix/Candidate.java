package io.hexskew.plan.fix;

import io.hexskew.model.Plan;
import io.hexskew.routing.internal.RoutingTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An option before it is scored. Unless its fix says otherwise, it keeps keys and order. */
public final class Candidate {
  /** When a plan may recommend an option. */
  public enum Role {
    /** Always: it removes a fault that any other option would only hide. */
    REPAIR,
    /** By its score, and ahead of others that do about as well. */
    PREFERRED,
    /** By its score. */
    USUAL,
    /** Where nothing else helps: it relieves consumers, and the partitions stay skewed. */
    RELIEF,
    /** Never, but it is offered where skew remains. */
    CHOICE,
    /** Never: it is listed for comparison. */
    LISTED
  }

  private final String id;
  private final String change;
  private final int partitions;
  private final List<Plan.Step> steps = new ArrayList<>();
  private Plan.Order order = Plan.Order.KEPT;
  private boolean rekeys;
  private Role role = Role.USUAL;
  private @Nullable String objection;
  private @Nullable String note;
  private @Nullable Scenario scenario;
  private @Nullable Route route;
  private @Nullable RoutingTable table;
  private Plan.@Nullable Consumers consumers;

  Candidate(String id, String change, int partitions) {
    this.id = id;
    this.change = change;
    this.partitions = partitions;
  }

  public String id() {
    return id;
  }

  public String change() {
    return change;
  }

  public int partitions() {
    return partitions;
  }

  /** What the user does, before the rollout of any {@link #table}. */
  public List<Plan.Step> steps() {
    return steps;
  }

  public Plan.Order order() {
    return order;
  }

  public boolean rekeys() {
    return rekeys;
  }

  public Role role() {
    return role;
  }

  /** Why its score alone does not get it recommended. */
  public @Nullable String objection() {
    return objection;
  }

  public @Nullable String note() {
    return note;
  }

  /** As fitted on the earlier windows; null where the {@link #note} says why there is none. */
  public @Nullable Scenario scenario() {
    return scenario;
  }

  /** Where cells go once it is deployed; null where they stay, or the run cannot tell. */
  public @Nullable Route route() {
    return route;
  }

  /** The table that carries it out, fitted on the whole run. */
  public @Nullable RoutingTable table() {
    return table;
  }

  /** Present where the scenario gives the loads of a group's members, and not of partitions. */
  public Plan.@Nullable Consumers consumers() {
    return consumers;
  }

  Candidate step(String text, @Nullable String code) {
    steps.add(new Plan.Step(text, code));
    return this;
  }

  Candidate costing(Plan.Order left, boolean newKeys) {
    order = left;
    rekeys |= newKeys;
    return this;
  }

  Candidate as(Role given, @Nullable String why) {
    role = given;
    objection = why;
    return this;
  }

  Candidate noting(@Nullable String text) {
    note = text;
    return this;
  }

  Candidate placing(Scenario by) {
    scenario = by;
    return this;
  }

  Candidate routing(Route by, @Nullable RoutingTable deployed) {
    route = by;
    table = deployed;
    return this;
  }

  Candidate assigning(Plan.Consumers members) {
    consumers = members;
    return this;
  }
}
