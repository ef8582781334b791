package io.hexskew.routing;

import io.hexskew.routing.internal.RoutingTable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Counts one topic's sends and the brokers' answers, to tell when all that was sent up to some
 * moment is in the log. An interceptor is not told which record was answered, but a partition's
 * records are answered in order, so counting by partition is enough.
 */
final class PendingSends {
  private static final int CACHE_LINE = 8;

  // The application's threads write the first, and the producer's own the others. Both read the
  // array's length, so each of the three has a cache line to itself.
  private static final int SENT = CACHE_LINE;
  private static final int ANSWERED = SENT + CACHE_LINE;
  private static final int FAILED = ANSWERED + 1;
  private static final int END = FAILED + 1;

  /** The sends that were pending when it was made. One thread asks it. */
  final class Drain {
    private final AtomicLongArray[] watched = counts;
    private final long[] wanted = new long[watched.length];
    private final long[] failures = new long[watched.length];
    private final BitSet open = new BitSet();

    private Drain() {
      open.set(0, watched.length);
      open.stream().forEach(this::waitForAllSoFar);
    }

    boolean isOver() {
      for (int p : open.stream().toArray()) {
        open.set(p, !isAnswered(p));
      }
      return open.isEmpty();
    }

    private boolean isAnswered(int p) {
      long answered = watched[p].get(ANSWERED);
      if (answered >= watched[p].get(SENT)) {
        return true;
      }
      if (watched[p].get(FAILED) != failures[p]) {
        // A record can fail while older ones are still being retried, so the count proves nothing.
        waitForAllSoFar(p);
        return false;
      }
      return answered >= wanted[p];
    }

    private void waitForAllSoFar(int p) {
      failures[p] = watched[p].get(FAILED);
      wanted[p] = watched[p].get(SENT);
    }
  }

  /** Each partition's counts. */
  private volatile AtomicLongArray[] counts = {};

  /** Passes over a partition that no table can name. */
  void add(int partition) {
    if (partition < RoutingTable.MAX_PARTITIONS) {
      AtomicLongArray[] known = counts;
      (partition < known.length ? known : grow(partition + 1))[partition].incrementAndGet(SENT);
    }
  }

  /** The record never reached the producer's queue. */
  void withdraw(int partition) {
    if (partition < RoutingTable.MAX_PARTITIONS) {
      counts[partition].decrementAndGet(SENT);
    }
  }

  /** {@code offset} is negative where the send failed. */
  void answered(int partition, long offset) {
    AtomicLongArray[] known = counts;
    if (partition < known.length) {
      AtomicLongArray count = known[partition];
      if (offset < 0) {
        count.incrementAndGet(FAILED);
      } else {
        count.lazySet(END, offset + 1);
      }
      // A send that fails just after it was queued is reported twice.
      long answered = count.incrementAndGet(ANSWERED);
      if (offset < 0 && answered > count.get(SENT)) {
        count.decrementAndGet(ANSWERED);
      }
    }
  }

  /** The records that it is to wait for must have reached the producer's queue. */
  Drain drain() {
    return new Drain();
  }

  /** By partition, the offset after the last record that was written. */
  Map<Integer, Long> ends() {
    AtomicLongArray[] known = counts;
    Map<Integer, Long> ends = new HashMap<>();
    for (int p = 0; p < known.length; p++) {
      if (known[p].get(END) > 0) {
        ends.put(p, known[p].get(END));
      }
    }
    return ends;
  }

  private synchronized AtomicLongArray[] grow(int partitions) {
    AtomicLongArray[] old = counts;
    AtomicLongArray[] grown = new AtomicLongArray[Math.max(partitions, old.length)];
    Arrays.setAll(grown, p -> p < old.length ? old[p] : new AtomicLongArray(END + CACHE_LINE));
    counts = grown;
    return grown;
  }
}
