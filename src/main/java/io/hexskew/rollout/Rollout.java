package io.hexskew.rollout;

import io.hexskew.diff.Diff;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Words;
import io.hexskew.routing.internal.Barrier;
import io.hexskew.routing.internal.Promise;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes a topic's keys from one table to another in stages, or back, or refuses before any moves.
 * All that it needs to go on is in Kafka, so it may be killed at any moment and run again.
 */
public final class Rollout {
  private final RoutingStore store;
  private final LiveTopic topic;
  private final Comparisons comparisons;
  private final RolloutConfig config;
  private final Pacer pacer;
  private final Consumer<String> say;
  private final Announcer announcer;
  private final RollCall rollCall;
  private final Holds holds;
  private final StageRunner stages;
  private final boolean published;

  public Rollout(
      RoutingStore store,
      LiveTopic topic,
      Comparisons comparisons,
      RolloutConfig config,
      Pacer pacer,
      Consumer<String> say) {
    this.store = store;
    this.topic = topic;
    this.comparisons = comparisons;
    this.config = config;
    this.pacer = pacer;
    this.say = say;
    TopicRoutes found = store.read();
    // The first roll call's record stays where its command was killed.
    published =
        found != null
            && !(found.call() != null && found.rollout() == null && found.table().isStock());
    TopicRoutes routes =
        found != null ? found : TopicRoutes.of(RoutingTable.stock(topic.ends().size()));
    announcer = new Announcer(store, topic, config, pacer, say, routes);
    rollCall = new RollCall(announcer, topic, config, pacer, say);
    holds = new Holds(announcer, topic, config, pacer);
    stages = new StageRunner(announcer, rollCall, holds, topic, comparisons, config, pacer, say);
  }

  /** Rolls the table out, or goes on with its rollout. A dry run ends before the first move. */
  public Outcome apply(RoutingTable table, boolean dryRun) throws InterruptedException {
    TopicRoutes routes = announcer.routes();
    if (routes.next() != null) {
      if (!routes.next().equals(table)) {
        throw new InputException(
            "The rollout of table %s on %s is unfinished. Run that again, or undo it with --revert."
                .formatted(routes.next().version(), topic.name()));
      }
      return resume(dryRun);
    }
    int partitions = topic.ends().size();
    if (table.partitions() != partitions) {
      throw new InputException(
          "The table is for %s, and %s has %d. Plan again."
              .formatted(Words.count(table.partitions(), "partition"), topic.name(), partitions));
    }
    if (published && table.equals(routes.table())) {
      return Outcome.passed(
          "Table " + table.version() + " is already live on " + topic.name() + ".");
    }
    Rehearsal rehearsal = rehearsal();
    Comparisons.Range range = rehearsal.baselineRange();
    TrafficSample recent = rehearsal.recent();
    boolean deleted = store.wasDeleted();
    if (!published
        && (deleted || recent.misplaced(routes) > TrafficSample.NEGLIGIBLE)
        && recent.hasKeys()
        && recent.misplaced(TopicRoutes.of(table)) <= TrafficSample.NEGLIGIBLE) {
      String placed = "Producers already place keys by table " + table.version() + ". ";
      String next =
          deleted
              ? " Do the same for every other topic that had a table."
              : " They can then follow the topic.";
      return Outcome.passed(placed + publishAsItIs(table, dryRun) + next);
    }
    if (deleted) {
      throw new InputException(RolloutText.deleted(config.routingTopic()));
    }
    rehearsal.requireMovable();
    rehearsal.requirePlacedBy(routes, recent, published);
    if (FinerKeys.areAwaited(table, recent)) {
      RoutingTable interim = FinerKeys.interim(table, routes.table(), recent);
      if (dryRun) {
        try {
          refusals(table, List.of()).forEach(say);
        } finally {
          endRollCall(routes);
        }
      }
      return Outcome.notJudged(FinerKeys.advice(table, publishAsItIs(interim, dryRun)));
    }
    return rehearseAndRun(table, rehearsal, range, dryRun);
  }

  /** Undoes an unfinished rollout, or returns to the table before the last one that went live. */
  public Outcome revert(boolean dryRun) throws InterruptedException {
    TopicRoutes routes = announcer.routes();
    if (routes.next() != null && stages.attempt().baseline() == null) {
      return resume(dryRun);
    }
    if (routes.next() != null) {
      String undo = "the unfinished rollout of table " + routes.next().version() + ".";
      if (dryRun) {
        return Outcome.passed("This would undo " + undo);
      }
      stages.fail(Outcome.passed("Undoing " + undo));
      return stages.run(true);
    }
    RoutingTable previous = stages.state().previousTable();
    if (previous == null) {
      throw new InputException("Topic " + topic.name() + " has no earlier table to return to.");
    }
    Staging staging = new Staging(routes.table(), previous, rehearsal().recent(), 1);
    return begin(previous, staging, null, List.of(), dryRun);
  }

  /** Ends the holds of the named groups, or else of all, at the cost of the held keys' order. */
  public Outcome release(boolean dryRun) {
    Set<String> groups =
        !config.groups().isEmpty()
            ? config.groups()
            : topic.readers().groups().stream()
                .map(LiveTopic.Reader::group)
                .collect(Collectors.toSet());
    List<Holds.Open> open = holds.open(groups);
    if (open.isEmpty()) {
      return Outcome.passed("No partition of " + topic.name() + " is held.");
    }
    String named = RolloutText.holds(open);
    if (dryRun) {
      return Outcome.passed(named);
    }
    List<Barrier> barriers = new ArrayList<>(announcer.routes().barriers());
    barriers.replaceAll(
        barrier ->
            barrier.releasing(
                open.stream()
                    .filter(hold -> hold.barrier().equals(barrier))
                    .map(Holds.Open::group)
                    .toList()));
    announcer.publish(announcer.routes().withBarriers(barriers));
    return Outcome.passed(
        named + "\nReleased. Newer records of the moved keys may now be read before those.");
  }

  /** Names the holds that are open for the groups that answered, if any. Any thread may ask. */
  public List<String> openHolds() {
    try {
      List<Holds.Open> open = holds.open(announcer.roster().everyGroup());
      return open.isEmpty()
          ? List.of()
          : List.of(RolloutText.holds(open), RolloutText.release(topic.name()));
    } catch (InputException | FailureException e) {
      return List.of(
          "Partitions may still be held. " + e.getMessage(), RolloutText.release(topic.name()));
    }
  }

  private Outcome rehearseAndRun(
      RoutingTable table, Rehearsal rehearsal, Comparisons.Range range, boolean dryRun)
      throws InterruptedException {
    say.accept("Shadow check on the records from " + range.from() + " to " + range.to() + ".");
    Diff.Topic shadow =
        comparisons
            .shadow(range, table)
            .orElseThrow(
                () ->
                    new InputException(
                        "That range has too little traffic for a baseline. Name an earlier --from or a longer --window."));
    if (shadow.crossed()) {
      String refusal = "The table fails the shadow check, and no key was moved. ";
      return new Outcome(Outcome.Kind.CROSSED, refusal + shadow.summary(), shadow);
    }
    say.accept(shadow.summary());
    TrafficSample sample = topic.sample(topic.offsetsAt(range.from()));
    if (FinerKeys.areCoarse(table, sample)) {
      // History from before the keys became finer does not show what will move.
      sample = rehearsal.recent();
    }
    List<String> unordered =
        sample.keys().stream().anyMatch(table::spreadsByValue)
            ? List.of(
                "The table spreads some keys over several partitions, which ends their order.")
            : List.of();
    Staging staging = new Staging(announcer.routes().table(), table, sample, config.stages());
    Outcome outcome =
        begin(
            table,
            staging,
            () -> new RolloutState.Baseline(range, rehearsal.lag(), staging.relieved()),
            unordered,
            dryRun);
    return dryRun ? new Outcome(outcome.kind(), outcome.summary(), shadow) : outcome;
  }

  private Outcome begin(
      RoutingTable table,
      Staging staging,
      @Nullable Supplier<RolloutState.Baseline> measure,
      List<String> objections,
      boolean dryRun)
      throws InterruptedException {
    TopicRoutes before = announcer.routes();
    List<String> refusals;
    RolloutState.Baseline baseline;
    try {
      refusals = refusals(table, objections);
      baseline = measure == null || !refusals.isEmpty() ? null : measure.get();
    } catch (InputException | FailureException e) {
      endRollCall(before);
      throw e;
    }
    if (!refusals.isEmpty() || dryRun) {
      endRollCall(before);
      return refusals.isEmpty()
          ? Outcome.passed(RolloutText.stages(staging.stages(), 0))
          : Outcome.notJudged(String.join("\n", refusals) + "\nNo key was moved.");
    }
    RolloutState state =
        stages.state().with(new RolloutState.Attempt(staging.stages(), 0, baseline, null));
    announcer.announce(
        announcer.routes().towards(table, staging.moves()).withRollout(state.toJson()),
        Duration.ZERO);
    return stages.run(false);
  }

  /** Runs the roll call and estimates the holds. */
  private List<String> refusals(RoutingTable table, List<String> objections)
      throws InterruptedException {
    List<String> refusals = new ArrayList<>(objections);
    try {
      refusals.addAll(rollCall.run());
    } catch (Announcer.Unacknowledged e) {
      return List.of(String.valueOf(e.getMessage()));
    }
    boolean ready = refusals.isEmpty();
    if (config.allowReorder()) {
      refusals.forEach(waived -> say.accept("Order is not kept: " + waived));
      refusals.clear();
    } else if (!ready) {
      refusals.add(RolloutText.WAIVER);
    }
    refusals.addAll(holds.estimate(TopicRoutes.of(table), rollCall.acknowledging()));
    if (ready && refusals.isEmpty()) {
      say.accept(Promise.TEXT);
    }
    say.accept("State that a consumer keeps for a key does not move with the key.");
    return refusals;
  }

  private void endRollCall(TopicRoutes before) {
    if (announcer.routes().call() != null) {
      store.publish(published ? before.withCall(null) : null);
    }
  }

  private Outcome resume(boolean dryRun) throws InterruptedException {
    RolloutState.Attempt attempt = stages.attempt();
    if (dryRun) {
      return Outcome.passed(
          attempt.failure() == null
              ? RolloutText.stages(attempt.stages(), attempt.passed())
              : "This would finish a rollback. " + attempt.failure().summary());
    }
    say.accept("Going on with the unfinished rollout.");
    return stages.run(true);
  }

  /** For a table that moves no key. */
  private String publishAsItIs(RoutingTable table, boolean dryRun) {
    if (dryRun) {
      return "It would be published at once, moving no key.";
    }
    stages.settle(table, stages.state().previous(), stages.state().changedAt());
    return "It is now published, and moved no key.";
  }

  private Rehearsal rehearsal() {
    return new Rehearsal(topic, config, pacer, say, stages.state().changedAt());
  }
}
