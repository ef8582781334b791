package io.hexskew.rollout;

import io.hexskew.model.GroupLag;
import io.hexskew.model.InputException;
import io.hexskew.model.Words;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a rollout finds out before it moves a key. It publishes nothing. */
final class Rehearsal {
  /** The baseline is this many times {@code --for} unless {@code --from} says otherwise. */
  private static final int BASELINE_SPANS = 4;

  private final LiveTopic topic;
  private final RolloutConfig config;
  private final Pacer pacer;
  private final Consumer<String> say;
  private final @Nullable Instant changedAt;

  /** History from before {@code changedAt} was placed by another table, and is left out. */
  Rehearsal(
      LiveTopic topic,
      RolloutConfig config,
      Pacer pacer,
      Consumer<String> say,
      @Nullable Instant changedAt) {
    this.topic = topic;
    this.config = config;
    this.pacer = pacer;
    this.say = say;
    this.changedAt = changedAt;
  }

  /** Waits where the last change is too recent to leave one. */
  Comparisons.Range baselineRange() throws InterruptedException {
    Duration lasting = config.guardrail().lasting();
    if (changedAt != null) {
      Instant ready = config.ceiling(config.ceiling(changedAt).plus(lasting)).plus(config.grace());
      if (!pacer.hasPassed(ready)) {
        say.accept("Keys moved at " + changedAt + ". Waiting until " + ready + " for a baseline.");
        pacer.sleepUntil(ready);
      }
    }
    Instant to = config.floor(pacer.now().minus(config.grace()));
    Instant wanted =
        config.from() != null ? config.from() : to.minus(lasting.multipliedBy(BASELINE_SPANS));
    Instant from = config.ceiling(sinceChange(wanted));
    if (from.plus(lasting).isAfter(to)) {
      throw new InputException(
          "The baseline needs %s of finished windows. Name an earlier --from."
              .formatted(Words.span(lasting)));
    }
    return new Comparisons.Range(from, to);
  }

  /** The records of the last finished window and since: how producers key and place them now. */
  TrafficSample recent() {
    Instant from = config.floor(pacer.now().minus(config.grace())).minus(config.window());
    return topic.sample(topic.offsetsAt(sinceChange(from)));
  }

  void requirePlacedBy(TopicRoutes routes, TrafficSample sample, boolean published) {
    if (!sample.hasKeys()) {
      throw new InputException(
          "Topic %s has no recent record with a key, so a rollout could not be judged."
              .formatted(topic.name()));
    }
    double misplaced = sample.misplaced(routes);
    if (misplaced > TrafficSample.NEGLIGIBLE) {
      throw new InputException(
          "Of the recent records of %s, %s are not where %s puts them, so their keys could not be moved in order. %s"
              .formatted(
                  topic.name(),
                  Words.percent(misplaced),
                  published ? "the published table" : "the stock Java producer",
                  published
                      ? "Every producer must follow the routing topic."
                      : "If producers use a routing file, roll that file out first, and then let them follow the routing topic."));
    }
  }

  /** Each named group's lag in seconds, by partition. */
  Map<String, List<@Nullable Double>> lag() {
    Map<String, List<@Nullable Double>> lags = new TreeMap<>();
    for (GroupLag lag :
        config.groups().isEmpty() ? List.<GroupLag>of() : topic.lag(config.groups())) {
      if (LagGuardrail.percentile(lag.seconds()).isEmpty()) {
        throw new InputException(
            "Group %s has no readable commit on %s, so its lag could not be judged."
                .formatted(lag.group(), topic.name()));
      }
      lags.put(lag.group(), lag.seconds());
    }
    return lags;
  }

  /** No flag waives these: the harm is to state, and outlasts the rollout. */
  void requireMovable() {
    if (topic.isCompacted()) {
      throw new InputException(
          "Topic %s is compacted, so a moved key's last value would stay on its old partition for good. No key was moved."
              .formatted(topic.name()));
    }
    List<String> streams =
        topic.readers().groups().stream()
            .filter(LiveTopic.Reader::streams)
            .map(LiveTopic.Reader::group)
            .toList();
    if (!streams.isEmpty()) {
      throw new InputException(
          "The Kafka Streams application %s reads %s. Its state stores and joins need each key to stay on its partition. No key was moved."
              .formatted(RolloutText.some(streams), topic.name()));
    }
  }

  private Instant sinceChange(Instant time) {
    return changedAt != null && changedAt.isAfter(time) ? changedAt : time;
  }
}
