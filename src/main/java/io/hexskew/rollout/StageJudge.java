package io.hexskew.rollout;

import io.hexskew.diff.Diff;
import io.hexskew.model.FailureException;
import io.hexskew.model.InputException;
import io.hexskew.model.Words;
import io.hexskew.routing.internal.Barrier;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Watches one stage whose moves are made, until the guardrails have held or one is crossed. */
final class StageJudge {
  /** The share of records that may be elsewhere, as those are that name their own partition. */
  static final double STRAYS = 0.01;

  /** A stage that has no verdict after this many times {@code --for} gets none. */
  private static final int MOST_SPANS = 4;

  private static final Duration FIRST_CHECK = Duration.ofSeconds(10);

  private final LiveTopic topic;
  private final Comparisons comparisons;
  private final RolloutConfig config;
  private final Pacer pacer;
  private final TopicRoutes routes;
  private final RolloutState.Baseline baseline;
  private final LagGuardrail lag;
  private final Instant begun;
  private final Instant from;
  private Instant to;
  private Diff.@Nullable Topic comparison;
  private boolean skewHolds;
  private boolean checkedEarly;
  private boolean drained;
  private long leastUndrained = Long.MAX_VALUE;
  private Instant progressed;

  StageJudge(
      LiveTopic topic,
      Comparisons comparisons,
      RolloutConfig config,
      Pacer pacer,
      TopicRoutes routes,
      RolloutState.Baseline baseline) {
    this.topic = topic;
    this.comparisons = comparisons;
    this.config = config;
    this.pacer = pacer;
    this.routes = routes;
    this.baseline = baseline;
    lag = new LagGuardrail(config, baseline.lag(), baseline.relieved());
    begun = pacer.now();
    progressed = begun;
    from = config.ceiling(begun);
    to = config.ceiling(from.plus(config.guardrail().lasting()));
  }

  /** When the windows that it needs will have closed. */
  Instant due() {
    return to.plus(config.grace());
  }

  Outcome judge() throws InterruptedException {
    try {
      Map<Integer, Long> start = topic.ends();
      List<String> holding =
          topic.readers().stream()
              .filter(reader -> reader.ordered() && config.groups().contains(reader.group()))
              .map(LiveTopic.Reader::group)
              .toList();
      for (; ; pacer.sleep(config.tick())) {
        Optional<Outcome> end = producers(start).or(this::skew).or(() -> consumers(holding));
        if (end.isPresent()) {
          return end.get();
        }
        if (comparison != null && skewHolds && drained && lag.holds()) {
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

  /** Checked soon after the switch, and again with each look at the skew. */
  private Optional<Outcome> producers(Map<Integer, Long> start) {
    boolean early = !checkedEarly && pacer.hasPassed(begun.plus(FIRST_CHECK));
    if (!early && (skewHolds || !pacer.hasPassed(due()))) {
      return Optional.empty();
    }
    checkedEarly = true;
    TrafficSample sample = topic.sample(start);
    if (routes.next() != null && sample.partitions() != routes.next().partitions()) {
      return notJudged("The topic now has " + sample.partitions() + " partitions. Plan again.");
    }
    double unmoved = sample.unmoved(routes);
    return unmoved <= STRAYS
        ? Optional.empty()
        : notJudged(
            "Of the moved keys' records, %s still go the old way: some producers do not follow the routing topic."
                .formatted(Words.percent(unmoved)));
  }

  /** A row of worse windows that is still open is watched until it ends or is long enough. */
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

  /** A held partition lags by design, so lag is judged only once the holds are over. */
  private Optional<Outcome> consumers(List<String> holding) {
    Instant now = pacer.now();
    String trouble = null;
    try {
      if (!drained) {
        long left = holding.stream().mapToLong(this::undrained).sum();
        drained = left == 0;
        if (left < leastUndrained) {
          leastUndrained = left;
          progressed = now;
        }
        trouble =
            "%s left %s of moved keys' old partitions unread"
                .formatted(String.join(", ", holding), Words.count(left, "record"));
      }
      if (drained && !config.groups().isEmpty()) {
        Optional<String> crossing = lag.observe(now, topic.lag(config.groups()));
        if (crossing.isPresent()) {
          return crossed(crossing.get());
        }
        trouble = "the lag of " + String.join(", ", lag.unknown()) + " was unknown";
      }
      if (drained && lag.unknown().isEmpty()) {
        progressed = now;
      }
    } catch (FailureException e) {
      trouble = "consumers could not be looked at (" + e.getMessage() + ")";
    }
    return now.isBefore(progressed.plus(config.patience()))
        ? Optional.empty()
        : notJudged("For " + Words.span(config.patience()) + ", " + trouble + ".");
  }

  /** How many offsets the group has yet to commit before no partition is held. */
  private long undrained(String group) {
    Map<Integer, Long> fences = new HashMap<>();
    for (Barrier barrier : routes.barriers()) {
      if (barrier.fence() != null) {
        fences.putAll(barrier.fence());
      }
    }
    Map<Integer, Long> starts = topic.starts();
    Map<Integer, Long> commits = topic.commits(group);
    long left = 0;
    for (Map.Entry<Integer, Long> fence : fences.entrySet()) {
      long read =
          Math.max(
              starts.getOrDefault(fence.getKey(), 0L), commits.getOrDefault(fence.getKey(), 0L));
      left += Math.max(0, fence.getValue() - read);
    }
    return left;
  }

  private Optional<Outcome> crossed(String summary) {
    return Optional.of(new Outcome(Outcome.Kind.CROSSED, summary, comparison));
  }

  private static Optional<Outcome> notJudged(String why) {
    return Optional.of(Outcome.notJudged(why));
  }
}
