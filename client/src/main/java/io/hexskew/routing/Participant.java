package io.hexskew.routing;

import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.Call;
import io.hexskew.routing.internal.TopicRoutes;
import java.util.UUID;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One client's part in the rollouts of one topic: the record that it acts on, its answer, and its
 * lease. It does no I/O; a {@link Follower} drives it.
 *
 * <p>The lease lets a rollout go on without a client that has fallen silent, which may be dead or
 * only cut off. It is granted when the client has answered an epoch and then found that epoch still
 * the newest. A rollout reads the answers after it publishes, so it knows of every client that
 * holds a lease on the epoch before. Without a lease, a client leaves moving keys alone.
 */
abstract class Participant {
  private static final long RENEW_EVERY = Call.LEASE_MILLIS / 4;

  final String topic;
  final String name;
  final LongSupplier millis;

  private volatile @Nullable TopicRoutes routes;
  private volatile long adopted;
  private volatile long confirmed;
  private volatile boolean forbidden;
  private @Nullable Answer sent;

  /** {@code millis} never jumps, and is compared with no other machine's. */
  Participant(String topic, String clientId, @Nullable TopicRoutes routes, LongSupplier millis) {
    this.topic = topic;
    this.name = clientId + "/" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    this.millis = millis;
    this.routes = routes;
    adopted = millis.getAsLong();
    confirmed = adopted - Call.LEASE_MILLIS;
  }

  /** Fills in what is particular to a producer or a consumer. */
  abstract void describe(Answer answer);

  final @Nullable TopicRoutes routes() {
    return routes;
  }

  /** Null where none is open, or a roll call has outlived its command. */
  final @Nullable Call call() {
    TopicRoutes now = routes;
    Call call = now == null ? null : now.call();
    return now == null || call == null || now.next() != null || isRollCall(call) ? call : null;
  }

  final boolean isRollCall(Call call) {
    return call.rollCallMillis() > 0 && millis.getAsLong() - adopted < call.rollCallMillis();
  }

  /** Whether a rollout may have gone on past these routes, taking this client for dead. */
  final boolean mayBeStale(TopicRoutes known) {
    return known.next() != null
        && known.call() != null
        && !forbidden
        && millis.getAsLong() - confirmed >= Call.LEASE_MILLIS;
  }

  @SuppressWarnings("ReferenceEquality") // A new record is a new object.
  final synchronized void adopt(@Nullable TopicRoutes newest) {
    if (newest != routes) {
      adopted = millis.getAsLong();
      routes = newest;
      notifyAll();
    }
  }

  /** What the rollout has yet to be told, or null. */
  final @Nullable Answer news(boolean closing) {
    TopicRoutes now = routes;
    Call call = call();
    if (now == null || call == null) {
      return null;
    }
    Answer answer = new Answer();
    answer.call = call.id();
    answer.client = name;
    answer.epoch = call.epoch();
    answer.guarded = now.next() != null;
    answer.left = closing;
    answer.timeoutMillis = Call.LEASE_MILLIS;
    describe(answer);
    return answer.equals(sent) ? null : answer;
  }

  /**
   * @param refused the client may not write answers. Holding its keys for a whole rollout would be
   *     an outage, so it goes on, and the rollout's checks of the log find it
   */
  final synchronized void answered(Answer answer, boolean refused) {
    sent = answer;
    forbidden = refused;
    notifyAll();
  }

  final boolean wantsLease() {
    return hasAnswered() && millis.getAsLong() - confirmed >= RENEW_EVERY;
  }

  /** The routing topic was read to the end that it had at {@code asked}, and adopted. */
  final synchronized void confirm(long asked) {
    if (hasAnswered()) {
      confirmed = asked;
      notifyAll();
    }
  }

  private boolean hasAnswered() {
    Call call = call();
    return call != null
        && sent != null
        && sent.call.equals(call.id())
        && sent.epoch == call.epoch();
  }
}
