package io.hexskew.rollout;

import io.hexskew.diff.Diff;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Words;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Watches one stage whose moves are made and whose holds are over, until the guardrails have held
 * or one is crossed.
 */
final class StageJudge {
  /** A stage that has no verdict after this many times {@code --for} gets none. */
  private static final int MOST_SPANS = 4;

  private static final Duration AUDIT_EVERY = Duration.ofSeconds(10);

  private final LiveTopic topic;
  private final Comparisons comparisons;
  private final Audit audit;
  private final RolloutConfig config;
  private final Pacer pacer;
  private final TopicRoutes routes;
  private final RolloutState.Baseline baseline;
  private final LagGuardrail lag;
  private final Instant from;
  private Instant to;
  private Diff.@Nullable Topic comparison;
  private boolean skewHolds;
  private Instant audited;
  private Instant progressed;

  StageJudge(
      LiveTopic topic,
      Comparisons comparisons,
      Audit audit,
      RolloutConfig config,
      Pacer pacer,
      TopicRoutes routes,
      RolloutState.Baseline baseline) {
    this.topic = topic;
    this.comparisons = comparisons;
    this.audit = audit;
    this.config = config;
    this.pacer = pacer;
    this.routes = routes;
    this.baseline = baseline;
    lag = new LagGuardrail(config, baseline.lag(), baseline.relieved());
    Instant begun = pacer.now();
    progressed = begun;
    audited = begun;
    from = config.ceiling(begun);
    to = config.ceiling(from.plus(config.guardrail().lasting()));
  }

  /** When the windows that it needs will have closed. */
  Instant due() {
    return to.plus(config.grace());
  }

  Outcome judge() throws InterruptedException {
    try {
      for (; ; pacer.sleep(config.tick())) {
        Optional<Outcome> end = producers().or(this::skew).or(this::consumers);
        if (end.isPresent()) {
          return end.get();
        }
        if (comparison != null && skewHolds && lag.holds()) {
          return new Outcome(Outcome.Kind.PASSED, comparison.summary(), comparison);
        }
      }
    } catch (InputException | FailureException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      return Outcome.notJudged(String.valueOf(e.getMessage()));
    }
  }

  private Optional<Outcome> producers() {
    if (!pacer.hasPassed(audited.plus(AUDIT_EVERY)) && (skewHolds || !pacer.hasPassed(due()))) {
      return Optional.empty();
    }
    int partitions = topic.ends().size();
    if (routes.next() != null && partitions != routes.next().partitions()) {
      return notJudged("The topic now has " + partitions + " partitions. Plan again.");
    }
    audit.advance(routes);
    audited = pacer.now();
    return audit.isPersistent() ? Optional.of(Outcome.misrouted()) : Optional.empty();
  }

  /** A streak of worse windows that is still open is watched until it ends or is long enough. */
  private Optional<Outcome> skew() {
    if (skewHolds || !pacer.hasPassed(due())) {
      return Optional.empty();
    }
    comparison =
        comparisons.compare(baseline.range(), new Comparisons.Range(from, to)).orElse(null);
    if (comparison != null && comparison.crossed()) {
      return crossed(comparison.summary());
    }
    skewHolds = comparison != null && !comparison.endsWorse();
    Duration watched = Duration.between(from, to);
    if (!skewHolds && watched.dividedBy(config.guardrail().lasting()) >= MOST_SPANS) {
      return notJudged(Words.span(watched) + " had too little traffic to judge the stage by.");
    }
    to = to.plus(config.window());
    return Optional.empty();
  }

  private Optional<Outcome> consumers() {
    Instant now = pacer.now();
    String trouble;
    try {
      Optional<String> crossing =
          config.groups().isEmpty()
              ? Optional.empty()
              : lag.observe(now, topic.lag(config.groups()));
      if (crossing.isPresent()) {
        return crossed(crossing.get());
      }
      trouble = "the lag of " + String.join(", ", lag.unknown()) + " was unknown";
      progressed = lag.unknown().isEmpty() ? now : progressed;
    } catch (FailureException e) {
      trouble = "consumers could not be looked at (" + e.getMessage() + ")";
    }
    return now.isBefore(progressed.plus(config.patience()))
        ? Optional.empty()
        : notJudged("For " + Words.span(config.patience()) + ", " + trouble + ".");
  }

  private Optional<Outcome> crossed(String summary) {
    return Optional.of(new Outcome(Outcome.Kind.CROSSED, summary, comparison));
  }

  private static Optional<Outcome> notJudged(String why) {
    return Optional.of(Outcome.notJudged(why));
  }
}
