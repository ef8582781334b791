package io.hexskew.routing;

import io.hexskew.routing.internal.RoutingTable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Counts one topic's sends and the brokers' answers, to tell when all that was sent up to some
 * moment is in the log. An interceptor is not told which record was answered, but a partition's
 * records are answered in order, so counting by partition is enough.
 */
final class PendingSends {
  private static final int CACHE_LINE = 8;

  // The application's threads write the first, and the producer's own the others, a cache line
  // away.
  private static final int SENT = 0;
  private static final int ANSWERED = CACHE_LINE;
  private static final int FAILED = ANSWERED + 1;
  private static final int END = FAILED + 1;

  /** One partition's counts. */
  static final class Count {
    private final AtomicLongArray figures = new AtomicLongArray(END + CACHE_LINE);

    /** The record never reached the producer's queue. */
    void withdraw() {
      figures.decrementAndGet(SENT);
    }
  }

  /** The sends that were pending when it was made. One thread asks it. */
  final class Drain {
    private final Count[] watched = counts;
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
      long answered = watched[p].figures.get(ANSWERED);
      if (answered >= watched[p].figures.get(SENT)) {
        return true;
      }
      if (watched[p].figures.get(FAILED) != failures[p]) {
        // A record can fail while older ones are still being retried, so the count proves nothing.
        waitForAllSoFar(p);
        return false;
      }
      return answered >= wanted[p];
    }

    private void waitForAllSoFar(int p) {
      failures[p] = watched[p].figures.get(FAILED);
      wanted[p] = watched[p].figures.get(SENT);
    }
  }

  private volatile Count[] counts = {};

  /** Null for a partition that no table can name. */
  @Nullable Count add(int partition) {
    if (partition >= RoutingTable.MAX_PARTITIONS) {
      return null;
    }
    Count[] known = counts;
    Count count = (partition < known.length ? known : grow(partition + 1))[partition];
    count.figures.incrementAndGet(SENT);
    return count;
  }

  /** {@code offset} is negative where the send failed. */
  void answered(int partition, long offset) {
    Count[] known = counts;
    if (partition < known.length) {
      Count count = known[partition];
      if (offset < 0) {
        count.figures.incrementAndGet(FAILED);
      } else {
        count.figures.lazySet(END, offset + 1);
      }
      // A send that fails just after it was queued is reported twice.
      long answered = count.figures.incrementAndGet(ANSWERED);
      if (offset < 0 && answered > count.figures.get(SENT)) {
        count.figures.decrementAndGet(ANSWERED);
      }
    }
  }

  /** The records that it is to wait for must have reached the producer's queue. */
  Drain drain() {
    return new Drain();
  }

  /** By partition, the offset after the last record that was written. */
  Map<Integer, Long> ends() {
    Count[] known = counts;
    Map<Integer, Long> ends = new HashMap<>();
    for (int p = 0; p < known.length; p++) {
      if (known[p].figures.get(END) > 0) {
        ends.put(p, known[p].figures.get(END));
      }
    }
    return ends;
  }

  private synchronized Count[] grow(int partitions) {
    Count[] old = counts;
    Count[] grown = new Count[Math.max(partitions, old.length)];
    Arrays.setAll(grown, p -> p < old.length ? old[p] : new Count());
    counts = grown;
    return grown;
  }
}
