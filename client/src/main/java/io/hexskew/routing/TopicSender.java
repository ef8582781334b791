package io.hexskew.routing;

import io.hexskew.routing.internal.Answer;
import io.hexskew.routing.internal.Call;
import io.hexskew.routing.internal.TopicRoutes;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A producer's part in the rollouts of one topic. */
final class TopicSender extends Participant {
  final PendingSends pending = new PendingSends();
  final SendingThreads threads;

  private final SendTracker producer;
  private String drainingFor = "";
  private BooleanSupplier queued = () -> false;
  private PendingSends.@Nullable Drain drain;
  private @Nullable Map<Integer, Long> written;

  TopicSender(String topic, @Nullable TopicRoutes routes, SendTracker producer) {
    super(topic, producer.clientId, routes, producer.millis);
    this.producer = producer;
    threads = new SendingThreads(producer.latestSends);
  }

  /** The thread's record is about to be queued for this partition. */
  void count(SendingThreads.Send send, int partition, boolean byPartitioner) {
    pending.add(partition);
    send.counted = partition;
    send.partitioned = byPartitioner;
  }

  /** The thread's record never reached the producer's queue. */
  void withdraw(SendingThreads.Send send) {
    if (send.counted != SendingThreads.Send.NOWHERE) {
      pending.withdraw(send.counted);
      send.counted = SendingThreads.Send.NOWHERE;
    }
  }

  /** Whether a record must wait until the routing topic has been heard from. */
  boolean holds(TopicRoutes known, byte[] key, byte @Nullable [] value, int partitions) {
    return mayBeStale(known)
        && producer.problem(topic) == null
        && known.isMoving(key, value, partitions);
  }

  /** Blocks as a send does when the producer's buffer is full, and for as long. */
  synchronized void awaitLease() {
    long begun = millis.getAsLong();
    for (TopicRoutes known = routes(); known != null && mayBeStale(known); known = routes()) {
      long left = producer.maxBlockMillis - (millis.getAsLong() - begun);
      if (left <= 0) {
        throw new TimeoutException(
            "A rollout is moving this key of topic "
                + topic
                + ", and the routing topic could not be reached within max.block.ms.");
      }
      try {
        wait(left);
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      }
    }
  }

  @Override
  void describe(Answer answer) {
    answer.problem = producer.problem(topic);
    answer.timeoutMillis = Call.LEASE_MILLIS + producer.longestSendMillis;
    String step = answer.call + " " + answer.epoch + " " + answer.left;
    if (!step.equals(drainingFor)) {
      drainingFor = step;
      queued = threads.underWay();
      drain = null;
      written = null;
    }
    if (drain == null && queued.getAsBoolean()) {
      drain = pending.drain();
    }
    if (written == null && (answer.problem != null || (drain != null && drain.isOver()))) {
      written = pending.ends();
    }
    answer.drained = written != null;
    answer.written = written != null ? written : Map.of();
    answer.left &= answer.drained;
  }
}
