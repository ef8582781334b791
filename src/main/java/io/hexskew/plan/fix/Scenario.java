package io.hexskew.plan.fix;

import io.hexskew.model.Alert.Basis;
import io.hexskew.plan.traffic.KeyCensus;
import io.hexskew.plan.traffic.RecordsAndBytes;
import io.hexskew.plan.traffic.WindowTraffic;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A way to place a run's records again. It is shown each window once, oldest first. */
public interface Scenario {
  /**
   * Where a window's records would have gone.
   *
   * @param moved how many of them would have changed partition
   */
  record Placed(RecordsAndBytes loads, long moved) {}

  Placed place(WindowTraffic window);

  /**
   * After the last window: the partition of each of today's cells or keys by its number, or {@link
   * KeyCensus#SCATTERED}. Null where the run cannot tell.
   */
  default int @Nullable [] homes() {
    return null;
  }

  /** One under which every key stays on its partition. */
  static Scenario keepingKeys(KeyCensus census, Function<WindowTraffic, RecordsAndBytes> loads) {
    return new Scenario() {
      @Override
      public Placed place(WindowTraffic window) {
        RecordsAndBytes placed = loads.apply(window);
        return new Placed(placed, placed.minus(window.found()).total(Basis.RECORDS));
      }

      @Override
      public int[] homes() {
        return census.homes();
      }
    };
  }
}
