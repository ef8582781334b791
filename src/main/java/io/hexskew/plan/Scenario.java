package io.hexskew.plan;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A way to place a run's records again. It is shown each window once, oldest first. */
interface Scenario {
  /**
   * Where a window's records would have gone.
   *
   * @param moved how many of them would have changed partition
   */
  record Placed(RecordsAndBytes loads, long moved) {}

  Placed place(WindowTraffic window);

  /**
   * After the last window: the partition of each of today's cells or keys by its number, or {@link
   * MajorityVote#SCATTERED}. Null where the run cannot tell.
   */
  default int @Nullable [] homes() {
    return null;
  }

  /** Moves no record, and only looks at the partitions' loads in another way. */
  static Scenario regrouping(KeyCensus census, UnaryOperator<RecordsAndBytes> view) {
    return new Scenario() {
      @Override
      public Placed place(WindowTraffic window) {
        return new Placed(view.apply(window.found()), 0);
      }

      @Override
      public int[] homes() {
        return census.homes();
      }
    };
  }
}
