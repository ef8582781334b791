package io.hexskew.count;

import java.util.PriorityQueue;
import java.util.Queue;

/** Keeps the busiest few of many, without sorting them all. */
final class Busiest {
  private final Queue<Busy> kept = new PriorityQueue<>(Busy.BUSIEST_FIRST.reversed());
  private final int most;

  Busiest(int most) {
    this.most = most;
  }

  void offer(Busy next) {
    if (kept.size() < most) {
      kept.add(next);
    } else if (Busy.BUSIEST_FIRST.compare(next, kept.element()) < 0) {
      kept.remove();
      kept.add(next);
    }
  }

  /** In no order. */
  Busy[] toArray() {
    return kept.toArray(Busy[]::new);
  }
}
