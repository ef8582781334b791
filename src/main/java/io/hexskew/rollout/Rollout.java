package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hexskew.diff.Diff;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Words;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a topic's keys from one table to another in stages, or back. All that it needs to go on is
 * in the topic's routing record, so it may be killed at any moment and run again.
 */
public final class Rollout {
  private final LiveTopic topic;
  private final Comparisons comparisons;
  private final RolloutConfig config;
  private final Pacer pacer;
  private final Consumer<String> say;
  private final Switcher switcher;
  private final ReorderGate gate;
  private final boolean published;

  public Rollout(
      RoutingStore store,
      LiveTopic topic,
      Comparisons comparisons,
      RolloutConfig config,
      Pacer pacer,
      Consumer<String> say) {
    this.topic = topic;
    this.comparisons = comparisons;
    this.config = config;
    this.pacer = pacer;
    this.say = say;
    TopicRoutes found = store.read();
    published = found != null;
    TopicRoutes routes =
        found != null ? found : TopicRoutes.of(RoutingTable.stock(topic.ends().size()));
    switcher = new Switcher(store, topic, config, pacer, say, routes);
    gate = new ReorderGate(topic, config, pacer, say);
  }

  /** Rolls the table out, or goes on with its rollout. A dry run ends after naming the stages. */
  public Outcome apply(RoutingTable table, boolean dryRun) throws InterruptedException {
    TopicRoutes routes = switcher.routes();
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
      return passed("Table " + table.version() + " is already live on " + topic.name() + ".");
    }
    Rehearsal rehearsal = rehearsal();
    Comparisons.Range range = rehearsal.baselineRange();
    TrafficSample recent = rehearsal.recent();
    if (!published
        && recent.misplaced(routes) > StageJudge.STRAYS
        && recent.misplaced(TopicRoutes.of(table)) <= StageJudge.STRAYS) {
      String placed = "Producers already place keys by table " + table.version() + ". ";
      return passed(placed + publishAsItIs(table, dryRun) + " They can then follow the topic.");
    }
    rehearsal.requirePlacedBy(routes, recent, published);
    if (FinerKeys.areAwaited(table, recent)) {
      RoutingTable interim = FinerKeys.interim(table, routes.table(), recent);
      return Outcome.notJudged(FinerKeys.advice(table, publishAsItIs(interim, dryRun)));
    }
    return rehearseAndRun(table, rehearsal, range, dryRun);
  }

  /** Undoes an unfinished rollout, or returns to the table before the last one that went live. */
  public Outcome revert(boolean dryRun) throws InterruptedException {
    TopicRoutes routes = switcher.routes();
    if (routes.next() != null && attempt().baseline() == null) {
      return resume(dryRun);
    }
    if (routes.next() != null) {
      String undo = "the unfinished rollout of table " + routes.next().version() + ".";
      if (dryRun) {
        return passed("This would undo " + undo);
      }
      record(attempt().failed(passed("Undoing " + undo)));
      return proceed();
    }
    RoutingTable previous = state().previousTable();
    if (previous == null) {
      throw new InputException("Topic " + topic.name() + " has no earlier table to return to.");
    }
    Rehearsal rehearsal = rehearsal();
    rehearsal.introduceReaders();
    return begin(
        previous, new Staging(routes.table(), previous, rehearsal.recent(), 1), null, dryRun);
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
    rehearsal.introduceReaders();
    TrafficSample sample = topic.sample(topic.offsetsAt(range.from()));
    if (FinerKeys.areCoarse(table, sample)) {
      // History from before the keys became finer does not show what will move.
      sample = rehearsal.recent();
    }
    if (sample.share(entry -> true, entry -> entry.key() != null && table.spreads(entry.key()))
        > 0) {
      say.accept("The table spreads some keys over several partitions, which ends their order.");
    }
    Staging staging = new Staging(switcher.routes().table(), table, sample, config.stages());
    RolloutState.Baseline baseline =
        new RolloutState.Baseline(range, rehearsal.lag(), staging.relieved());
    Outcome outcome = begin(table, staging, baseline, dryRun);
    return dryRun ? new Outcome(outcome.kind(), outcome.summary(), shadow) : outcome;
  }

  private Outcome begin(
      RoutingTable table, Staging staging, RolloutState.@Nullable Baseline baseline, boolean dryRun)
      throws InterruptedException {
    if (dryRun) {
      return passed(StageText.of(staging.stages(), 0));
    }
    Optional<String> risk =
        staging.moves().isEmpty() ? Optional.empty() : awaitGate(staging.moves().get(0).givers());
    if (risk.isPresent()) {
      return Outcome.notJudged("No key was moved. " + risk.get());
    }
    TopicRoutes routes = switcher.routes();
    RolloutState state =
        state().with(new RolloutState.Attempt(staging.stages(), 0, baseline, null));
    switcher.publish(
        new TopicRoutes(
            routes.table(), table, staging.moves(), 0, routes.barriers(), state.toJson()));
    return proceed();
  }

  private Outcome resume(boolean dryRun) throws InterruptedException {
    RolloutState.Attempt attempt = attempt();
    if (dryRun) {
      return passed(
          attempt.failure() == null
              ? StageText.of(attempt.stages(), attempt.passed())
              : "This would finish a rollback. " + attempt.failure().summary());
    }
    say.accept("Going on with the unfinished rollout.");
    return proceed();
  }

  /** Keys may have moved by now, so a refusal no longer means that placement is as before. */
  private Outcome proceed() throws InterruptedException {
    Outcome failure = attempt().failure();
    try {
      switcher.fence();
      return failure == null ? runStages() : rollBack(failure);
    } catch (InputException | FailureException e) {
      throw new FailureException(
          "The rollout has stopped part of the way, and goes on when it is run again. "
              + e.getMessage());
    }
  }

  private Outcome runStages() throws InterruptedException {
    RolloutState.Attempt attempt = attempt();
    Outcome outcome = passed("");
    while (attempt.passed() < attempt.stages().size()) {
      say.accept(StageText.line(attempt.stages(), attempt.passed()));
      move(attempt.stages().get(attempt.passed()));
      if (attempt.baseline() != null) {
        StageJudge judge =
            new StageJudge(
                topic, comparisons, config, pacer, switcher.routes(), attempt.baseline());
        say.accept("The keys have moved. Judging from " + judge.due() + ".");
        outcome = judge.judge();
        if (outcome.kind() != Outcome.Kind.PASSED) {
          return rollBack(outcome);
        }
        say.accept(outcome.summary());
      }
      attempt = attempt.advanced();
      if (attempt.passed() < attempt.stages().size()) {
        record(attempt);
      }
    }
    TopicRoutes routes = switcher.routes();
    RoutingTable live = requireNonNull(routes.next());
    // A second revert must not bring back, unjudged, the table that the first took away.
    String previous =
        attempt.baseline() == null ? null : new String(routes.table().toBytes(), UTF_8);
    settle(live, previous, pacer.now());
    return outcome.saying(inForce());
  }

  private void move(Stage stage) throws InterruptedException {
    while (switcher.routes().made() < stage.made()) {
      TopicRoutes routes = switcher.routes();
      Optional<String> risk = awaitGate(routes.moves().get(routes.made()).givers());
      if (risk.isPresent()) {
        throw new FailureException(risk.get());
      }
      switcher.forward();
    }
  }

  private Optional<String> awaitGate(Set<Integer> givers) throws InterruptedException {
    return config.allowReorder()
        ? Optional.empty()
        : gate.await(givers)
            .map(risk -> risk + " Let the group use OrderedConsumer, or pass --allow-reorder.");
  }

  /** It waits for no group: one that the table overloads would never catch up. */
  private Outcome rollBack(Outcome why) throws InterruptedException {
    say.accept(why.summary() + " Rolling back.");
    record(attempt().failed(why));
    while (switcher.routes().made() > 0) {
      Set<Integer> givers = switcher.back().givers();
      try {
        gate.risk(givers).ifPresent(say);
      } catch (InputException | FailureException e) {
        say.accept("Whether groups without OrderedConsumer lag is unknown. " + e.getMessage());
      }
    }
    settle(switcher.routes().table(), state().previous(), pacer.now());
    return why.saying(why.summary() + " Rolled back. " + inForce());
  }

  /** For a table that moves no key. */
  private String publishAsItIs(RoutingTable table, boolean dryRun) {
    if (dryRun) {
      return "It would be published at once, moving no key.";
    }
    settle(table, state().previous(), state().changedAt());
    return "It is now published, and moved no key.";
  }

  private void settle(RoutingTable table, @Nullable String previous, @Nullable Instant changedAt) {
    String state = new RolloutState(previous, changedAt, null).toJson();
    switcher.publish(
        new TopicRoutes(table, null, List.of(), 0, switcher.routes().barriers(), state));
  }

  private String inForce() {
    RoutingTable table = switcher.routes().table();
    return table.equals(RoutingTable.stock(table.partitions()))
        ? "The keys of " + topic.name() + " go where the stock producer puts them."
        : "Table " + table.version() + " is live on " + topic.name() + ".";
  }

  private Rehearsal rehearsal() {
    return new Rehearsal(topic, config, pacer, say, state().changedAt());
  }

  private void record(RolloutState.Attempt attempt) {
    switcher.publish(switcher.routes().withRollout(state().with(attempt).toJson()));
  }

  private RolloutState state() {
    return RolloutState.of(switcher.routes());
  }

  private RolloutState.Attempt attempt() {
    RolloutState.Attempt attempt = state().attempt();
    if (attempt == null) {
      throw new InputException(
          "The unfinished rollout on " + topic.name() + " was not begun by this command.");
    }
    return attempt;
  }

  private static Outcome passed(String summary) {
    return new Outcome(Outcome.Kind.PASSED, summary, null);
  }
}
