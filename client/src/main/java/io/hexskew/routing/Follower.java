package io.hexskew.routing;

import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.TopicRoutes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** A client's {@link Participant} for each topic that it uses, and the step that drives them. */
final class Follower<P extends Participant> {
  /** The routing topic and its answer topic. A call that fails throws. */
  interface Link {
    /** As last read. Any thread may ask. */
    @Nullable TopicRoutes routes(String topic);

    /** Reads the routing topic to its end. False where it does not exist. */
    boolean catchUp();

    /** Returns once the answer is in the log. False where the client may not write it. */
    boolean send(String topic, Answer answer);
  }

  private final Link link;
  private final LongSupplier millis;
  private final BiFunction<String, @Nullable TopicRoutes, P> join;
  private final Map<String, P> participants = new ConcurrentHashMap<>();

  /** Most producers have one topic, and ask for it three times for each record. */
  private volatile @Nullable P newest;

  Follower(Link link, LongSupplier millis, BiFunction<String, @Nullable TopicRoutes, P> join) {
    this.link = link;
    this.millis = millis;
    this.join = join;
  }

  /** Only a client that has used a topic answers its rollouts. */
  P of(String topic) {
    P known = find(topic);
    if (known == null) {
      known = participants.computeIfAbsent(topic, name -> join.apply(name, link.routes(name)));
      newest = known;
    }
    return known;
  }

  @Nullable P find(String topic) {
    P likely = newest;
    return likely != null && likely.topic.equals(topic) ? likely : participants.get(topic);
  }

  boolean isCalled() {
    return participants.values().stream().anyMatch(participant -> participant.call() != null);
  }

  /** Acts on what has been read, answers, and renews leases. One thread takes all steps. */
  void step() {
    participants.values().forEach(this::adopt);
    answer(false);
    if (participants.values().stream().anyMatch(Participant::wantsLease)) {
      long asked = millis.getAsLong();
      if (link.catchUp()) {
        for (P participant : participants.values()) {
          adopt(participant);
          participant.confirm(asked);
        }
      }
    }
  }

  /** Spares the rollout waiting for a client that has closed. */
  void leave() {
    answer(true);
  }

  private void answer(boolean closing) {
    for (P participant : participants.values()) {
      Answer news = participant.news(closing);
      if (news != null) {
        participant.answered(news, !link.send(participant.topic, news));
      }
    }
  }

  private void adopt(P participant) {
    try {
      participant.adopt(link.routes(participant.topic));
    } catch (KafkaException damaged) {
      // The log has reported it, and the routes in use are the last good ones.
    }
  }
}
