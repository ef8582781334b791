package io.hexskew.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Measures live heap by collecting garbage again and again, which spoils any timing. */
final class Heap {
  private Heap() {}

  /** The most that was live while the work ran, in megabytes. */
  static long peakOf(Callable<?> work) throws Exception {
    AtomicLong peak = new AtomicLong();
    ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    try {
      Future<?> unused =
          sampler.scheduleWithFixedDelay(
              () -> peak.accumulateAndGet(live(), Math::max), 0, 250, TimeUnit.MILLISECONDS);
      work.call();
    } finally {
      sampler.shutdown();
    }
    return peak.get() >> 20;
  }

  private static long live() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }
}
