package io.hexskew.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.routing.internal.Barrier;
import io.hexskew.routing.internal.Move;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the stages of a rollout that has been published, and rolls back where one fails. */
final class StageRunner {
  private final Announcer announcer;
  private final RollCall rollCall;
  private final Holds holds;
  private final LiveTopic topic;
  private final Comparisons comparisons;
  private final RolloutConfig config;
  private final Pacer pacer;
  private final Consumer<String> say;
  private final Switcher switcher;
  private final Audit audit;

  StageRunner(
      Announcer announcer,
      RollCall rollCall,
      Holds holds,
      LiveTopic topic,
      Comparisons comparisons,
      RolloutConfig config,
      Pacer pacer,
      Consumer<String> say) {
    this.announcer = announcer;
    this.rollCall = rollCall;
    this.holds = holds;
    this.topic = topic;
    this.comparisons = comparisons;
    this.config = config;
    this.pacer = pacer;
    this.say = say;
    switcher = new Switcher(announcer, topic, holds, config, pacer);
    audit = new Audit(topic);
  }

  /**
   * Keys may move from here on, so a refusal no longer means that placement is as before.
   *
   * @param resumed another run began it, and its clients have not been called by this one
   */
  Outcome run(boolean resumed) throws InterruptedException {
    try {
      try {
        if (resumed) {
          resume();
        }
        Outcome failure = attempt().failure();
        return failure == null ? runStages() : rollBack(failure);
      } catch (Announcer.Unacknowledged e) {
        if (announcer.routes().made() > 0 || hasOpenSwitch()) {
          throw e;
        }
        return rollBack(Outcome.notJudged(String.valueOf(e.getMessage())));
      }
    } catch (InputException | FailureException e) {
      throw new FailureException(
          "The rollout has stopped part of the way, and goes on when it is run again. "
              + e.getMessage()
              + audit.finding().map(found -> " " + found).orElse(""));
    }
  }

  /** Undoes the unfinished rollout when it is next run. */
  void fail(Outcome why) {
    record(attempt().failed(why));
  }

  private void resume() throws InterruptedException {
    switcher.finishOpenSwitch();
    List<String> unready = rollCall.run();
    if (attempt().failure() == null) {
      requireReady(unready);
    }
    for (int made = 1; made <= announcer.routes().made(); made++) {
      audit.switched(made, topic.ends());
    }
  }

  private Outcome runStages() throws InterruptedException {
    RolloutState.Attempt attempt = attempt();
    Outcome outcome = Outcome.passed("");
    while (attempt.passed() < attempt.stages().size()) {
      say.accept(RolloutText.stage(attempt.stages(), attempt.passed()));
      Optional<String> held = move(attempt.stages().get(attempt.passed()));
      if (held.isPresent() && attempt.baseline() != null) {
        return rollBack(Outcome.notJudged(held.get()));
      }
      if (attempt.baseline() != null) {
        StageJudge judge =
            new StageJudge(
                topic, comparisons, audit, config, pacer, announcer.routes(), attempt.baseline());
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
    audit.advance(announcer.routes());
    if (audit.finding().isPresent() && attempt.baseline() != null) {
      // Tells a few late records from a producer that keeps to the old route.
      pacer.sleep(config.rollCall());
      audit.advance(announcer.routes());
      if (audit.isPersistent()) {
        return rollBack(Outcome.misrouted());
      }
    }
    TopicRoutes routes = announcer.routes();
    // A second revert must not bring back, unjudged, the table that the first took away.
    String previous =
        attempt.baseline() == null ? null : new String(routes.table().toBytes(), UTF_8);
    settle(requireNonNull(routes.next()), previous, pacer.now());
    return audited(outcome.saying(inForce()));
  }

  /**
   * Returns what held partitions for too long, and then makes no further move unless it reverts.
   */
  private Optional<String> move(Stage stage) throws InterruptedException {
    boolean reverting = attempt().baseline() == null;
    if (attempt().passed() > 0 && announcer.routes().made() < stage.made()) {
      TopicRoutes wanted = announcer.routes().withMade(stage.made());
      List<String> tooLong = holds.estimate(wanted, Duration.ZERO);
      if (!tooLong.isEmpty()) {
        return Optional.of(String.join(" ", tooLong));
      }
    }
    while (announcer.routes().made() < stage.made()) {
      Move next = announcer.routes().moves().get(announcer.routes().made());
      // A source that is itself held would pass its hold on to the targets.
      Optional<String> held =
          holds.await(barrier -> !Collections.disjoint(barrier.holds().keySet(), next.sources()));
      if (held.isPresent() && !reverting) {
        return held;
      }
      switcher.check();
      requireReady(rollCall.unready());
      audit.switched(announcer.routes().made() + 1, switcher.forward());
    }
    return holds.await(barrier -> true);
  }

  private void requireReady(List<String> unready) {
    if (!unready.isEmpty() && !config.allowReorder()) {
      throw new Announcer.Unacknowledged(String.join(" ", unready) + " " + RolloutText.WAIVER);
    }
  }

  /** It waits for no group: one that the table overloads would never catch up. */
  private Outcome rollBack(Outcome why) throws InterruptedException {
    Outcome failure = audited(why);
    boolean moved = announcer.routes().made() > 0;
    say.accept(failure.summary() + " Rolling back.");
    fail(failure);
    if (moved) {
      rollCall.unreadyNow().forEach(say);
    }
    while (announcer.routes().made() > 0) {
      switcher.check();
      switcher.back();
    }
    RolloutState state = state();
    settle(announcer.routes().table(), state.previous(), moved ? pacer.now() : state.changedAt());
    return failure.saying(failure.summary() + " Rolled back. " + inForce());
  }

  private Outcome audited(Outcome outcome) {
    return audit
        .finding()
        .map(
            found ->
                new Outcome(
                    Outcome.Kind.MISROUTED, found + " " + outcome.summary(), outcome.comparison()))
        .orElse(outcome);
  }

  /** Ends the rollout with this table in force. */
  void settle(RoutingTable table, @Nullable String previous, @Nullable Instant changedAt) {
    String state = new RolloutState(previous, changedAt, null).toJson();
    announcer.publish(announcer.routes().settledOn(table).withRollout(state));
  }

  private String inForce() {
    RoutingTable table = announcer.routes().table();
    return table.isStock()
        ? "The keys of " + topic.name() + " go where the stock producer puts them."
        : "Table " + table.version() + " is live on " + topic.name() + ".";
  }

  private boolean hasOpenSwitch() {
    return announcer.routes().barriers().stream().map(Barrier::fence).anyMatch(f -> f == null);
  }

  private void record(RolloutState.Attempt attempt) {
    announcer.publish(announcer.routes().withRollout(state().with(attempt).toJson()));
  }

  RolloutState state() {
    return RolloutState.of(announcer.routes());
  }

  RolloutState.Attempt attempt() {
    RolloutState.Attempt attempt = state().attempt();
    if (attempt == null) {
      throw new InputException(
          "The unfinished rollout on " + topic.name() + " was not begun by this command.");
    }
    return attempt;
  }
}
