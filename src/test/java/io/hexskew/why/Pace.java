package io.hexskew.why;

import java.io.Serializable;
import java.util.concurrent.locks.LockSupport;

/** Takes a fixed time for each record. It makes up for time lost to a busy machine. */
final class Pace implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final long SECOND = 1_000_000_000;

  private final long each;
  private long busyUntil = Long.MIN_VALUE;

  Pace(int perSecond) {
    each = SECOND / perSecond;
  }

  void handle() {
    busyUntil = Math.max(busyUntil, System.nanoTime() - SECOND) + each;
    if (busyUntil - System.nanoTime() > SECOND / 20) {
      LockSupport.parkNanos(busyUntil - System.nanoTime());
    }
  }
}
