package io.hexskew.routing;

import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.TopicRoutes;
import org.apache.kafka.common.KafkaException;

/** A client's link to the routing topic, which can be cut, in a process that can be paused. */
public abstract class SimulatedClient implements Follower.Link {
  @SuppressWarnings("StaticAssignmentOfThrowable") // Stack traces would take most of the time.
  private static final KafkaException CUT = new KafkaException("cut off");

  public long cutUntil;
  public long pausedUntil;

  final SimulatedKafka kafka;
  private TopicRoutes known;
  private boolean answered;

  SimulatedClient(SimulatedKafka kafka) {
    this.kafka = kafka;
    known = kafka.routes;
  }

  abstract Follower<?> follower();

  /** It has been reached by the roll call, or started after it, as the promise asks. */
  public boolean isCovered() {
    return answered || (known != null && known.next() != null);
  }

  public boolean isPaused() {
    return kafka.now < pausedUntil;
  }

  /** One turn of the follower's thread. */
  public void follow() {
    if (!isPaused()) {
      known = isCut() ? known : kafka.routes;
      try {
        follower().step();
      } catch (KafkaException e) {
        // As the thread does, it tries again.
      }
    }
  }

  /** As when the application closes it. */
  public void leave() {
    if (!isCut()) {
      follower().leave();
    }
  }

  @Override
  public TopicRoutes routes(String topic) {
    return known;
  }

  @Override
  public boolean catchUp() {
    requireLink();
    known = kafka.routes;
    return true;
  }

  @Override
  public boolean send(String topic, Answer answer) {
    requireLink();
    kafka.answers.add(answer);
    answered = true;
    return true;
  }

  boolean isCut() {
    return kafka.now < cutUntil;
  }

  private void requireLink() {
    if (isCut()) {
      throw CUT;
    }
  }
}
