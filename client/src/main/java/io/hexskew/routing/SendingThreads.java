package io.hexskew.routing;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.KafkaProducer;

/**
 * The threads that send to one topic through one producer. One may stall between the choice of a
 * partition and the producer's queue while others overtake it, so counting answers is sound only
 * once it is past.
 */
final class SendingThreads {
  private static final AtomicLongFieldUpdater<Send> NUMBER =
      AtomicLongFieldUpdater.newUpdater(Send.class, "number");

  /**
   * A thread's latest send. It must not lead back to this object, or the thread would keep a closed
   * producer alive.
   */
  static final class Send {
    static final int NOWHERE = -1;

    /** The thread's latest send to any topic. Where that is another, this one has returned. */
    private final AtomicReference<Send> latest;

    volatile long number;

    /** The number of the last send that was seen to have returned. */
    private long returned;

    /** The partition on which its record is counted. */
    int counted = NOWHERE;

    /** The partitioner counted it, and not the interceptor. */
    boolean partitioned;

    /** The size of its record's headers, which the partitioner does not see. */
    long headerBytes;

    /** The thread's records that are too large to be queued, and whose failure is yet to come. */
    int tooLarge;

    private Send(AtomicReference<Send> latest) {
      this.latest = latest;
    }
  }

  private final Map<Thread, Send> all = Collections.synchronizedMap(new WeakHashMap<>());

  private final ThreadLocal<Send> own;

  SendingThreads(ThreadLocal<AtomicReference<Send>> latest) {
    own =
        ThreadLocal.withInitial(
            () -> all.computeIfAbsent(Thread.currentThread(), t -> new Send(latest.get())));
  }

  /** Call before the record is counted. */
  Send begin() {
    Send send = own.get();
    NUMBER.lazySet(send, send.number + 1);
    if (send.latest.getPlain() != send) {
      send.latest.lazySet(send);
    }
    send.counted = Send.NOWHERE;
    send.partitioned = false;
    send.headerBytes = 0;
    return send;
  }

  Send current() {
    return own.get();
  }

  /** Tells whether all sends that have begun by now have returned. One thread asks. */
  BooleanSupplier underWay() {
    Map<Thread, Long> numbers = new HashMap<>();
    all.forEach((thread, send) -> numbers.put(thread, send.number));
    return () -> {
      numbers.entrySet().removeIf(send -> hasReturned(send.getKey(), send.getValue()));
      return numbers.isEmpty();
    };
  }

  /** No plug-in is told when a send returns, so only its stack shows that of an idle thread. */
  private boolean hasReturned(Thread thread, long number) {
    Send send = all.get(thread);
    if (send == null
        || send.returned >= number
        || send.number > number
        || send.latest.get() != send) {
      return true;
    }
    if (Arrays.stream(thread.getStackTrace()).anyMatch(SendingThreads::isSend)) {
      return false;
    }
    send.returned = number;
    return true;
  }

  private static boolean isSend(StackTraceElement frame) {
    return frame.getClassName().equals(KafkaProducer.class.getName())
        && frame.getMethodName().equals("send");
  }
}
