package io.hexskew.rollout;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.FailureException;
import io.hexskew.model.Words;
import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.Call;
import io.hexskew.routing.internal.TopicRoutes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** Publishes a topic's records, and waits until the clients have acknowledged them. */
final class Announcer {
  static final Duration LOOK_EVERY = Duration.ofMillis(50);

  /** Outlasts the timeouts of a producer with Kafka's defaults, so that one that died is no bar. */
  private static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(5);

  private static final Duration LEASE = Duration.ofMillis(Call.LEASE_MILLIS);

  private final RoutingStore store;
  private final LiveTopic topic;
  private final RolloutConfig config;
  private final Pacer pacer;
  private final Consumer<String> say;
  private final Roster roster = new Roster();
  private volatile TopicRoutes routes;
  private Instant announced = Instant.MIN;

  /** Some clients neither acknowledged a step nor could be given up. */
  static final class Unacknowledged extends FailureException {
    private static final long serialVersionUID = 1L;

    Unacknowledged(String message) {
      super(message);
    }
  }

  Announcer(
      RoutingStore store,
      LiveTopic topic,
      RolloutConfig config,
      Pacer pacer,
      Consumer<String> say,
      TopicRoutes routes) {
    this.store = store;
    this.topic = topic;
    this.config = config;
    this.pacer = pacer;
    this.say = say;
    this.routes = routes;
  }

  /** As last published. */
  TopicRoutes routes() {
    return routes;
  }

  Roster roster() {
    return roster;
  }

  void publish(TopicRoutes next) {
    store.publish(next);
    routes = next;
  }

  /**
   * Publishes these routes under a new epoch. Producers mark their records for {@code rollCall}.
   */
  void announce(TopicRoutes next, Duration rollCall) {
    // A call that was killed is continued, so that the clients that answered it stay known.
    Call last =
        routes.call() != null ? routes.call() : new Call(UUID.randomUUID().toString(), 0, 0);
    publish(next.withCall(last.next(rollCall.toMillis())));
    announced = pacer.now();
  }

  void step(Phase phase, TopicRoutes next) throws InterruptedException {
    announce(next, Duration.ZERO);
    await(phase);
  }

  /** Waits for the last announcement's acknowledgements. It reads the answers at least once. */
  void await(Phase phase) throws InterruptedException {
    long epoch = requireNonNull(routes.call()).epoch();
    Instant begun = pacer.now();
    for (boolean said = false; ; pacer.sleep(LOOK_EVERY)) {
      Duration waited = Duration.between(announced, pacer.now());
      listen();
      List<Answer> awaited = roster.awaited(phase, epoch, waited);
      if (awaited.isEmpty()) {
        return;
      }
      if (awaited.stream().anyMatch(client -> pacer.hasPassed(begun.plus(patience(client))))) {
        String silent = "%s gave no acknowledgement in %s.".formatted(names(awaited), span(waited));
        if (!config.allowReorder()) {
          throw new Unacknowledged(silent + " --allow-reorder goes on without that.");
        }
        say.accept(silent + " Going on without that.");
        awaited.forEach(roster::giveUp);
        return;
      }
      if (!said && waited.compareTo(LEASE) > 0) {
        said = true;
        say.accept(names(awaited) + " must still acknowledge. Waiting.");
      }
    }
  }

  /** Takes in the answers that have come. */
  void listen() {
    String id = requireNonNull(routes.call()).id();
    store.answers().stream().filter(answer -> id.equals(answer.call)).forEach(roster::add);
  }

  /** End offsets that cover every acknowledged record, also where followers have yet to copy it. */
  Map<Integer, Long> ends() throws InterruptedException {
    Map<Integer, Long> written = roster.written();
    for (Instant limit = pacer.now().plus(config.patience()); ; pacer.sleep(LOOK_EVERY)) {
      Map<Integer, Long> ends = topic.ends();
      // A record that never shows was lost with its leader.
      if (pacer.hasPassed(limit)
          || ends.entrySet().stream()
              .allMatch(end -> end.getValue() >= written.getOrDefault(end.getKey(), 0L))) {
        return ends;
      }
    }
  }

  private Duration patience(Answer client) {
    Duration least = client.guarded ? LONGEST_TIMEOUT : LEASE;
    return config.patience().compareTo(least) > 0 ? config.patience() : least;
  }

  private static String names(List<Answer> clients) {
    return (clients.size() == 1 ? "Client " : "Clients ")
        + RolloutText.some(clients.stream().map(answer -> Roster.name(answer.client)).toList());
  }

  private static String span(Duration waited) {
    return Words.span(Duration.ofSeconds(waited.toSeconds()));
  }
}
