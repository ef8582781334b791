package io.hexskew.report;

import static java.util.Objects.requireNonNullElse;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Interval;
import io.hexskew.model.TopCell;
import io.hexskew.model.TopKey;
import io.hexskew.model.Window;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far the totals of cells and keys over some sampled windows may be off. Each window is sampled
 * by itself, so their errors add as squares.
 */
final class SampleErrors {
  /** By a cell's text, and by a key's id in hex. */
  private final Map<String, Sums> cells = new HashMap<>();

  private final Map<String, Sums> keys = new HashMap<>();
  private boolean sampled;

  /**
   * Records in the windows that list it, and the squares of how many fewer and more they may be.
   */
  private record Sums(double records, double below, double above) {
    static Sums of(long events, double share, @Nullable Interval interval) {
      Interval known = requireNonNullElse(interval, new Interval(share, share));
      return new Sums(
          share * events,
          Math.pow((share - known.low()) * events, 2),
          Math.pow((known.high() - share) * events, 2));
    }

    Sums plus(Sums other) {
      return new Sums(records + other.records, below + other.below, above + other.above);
    }
  }

  void add(Window window) {
    sampled |= window.sample() != null;
    for (TopCell cell : requireNonNullElse(window.topCells(), List.<TopCell>of())) {
      cells.merge(
          cell.cell(), Sums.of(window.events(), cell.share(), cell.shareInterval()), Sums::plus);
    }
    for (TopKey key : requireNonNullElse(window.topKeys(), List.<TopKey>of())) {
      keys.merge(key.id(), Sums.of(window.events(), key.share(), key.shareInterval()), Sums::plus);
    }
  }

  boolean sampled() {
    return sampled;
  }

  /** Where an estimate of so many records of a cell or key lies; null where no window tells. */
  @Nullable Interval around(long id, long records) {
    Sums sums = id > Cells.NONE ? cells.get(Cells.text(id)) : keys.get(Cells.hex(id));
    return sums == null || sums.below + sums.above == 0
        ? null
        : new Interval(
            Math.floor(records * (1 - Math.sqrt(sums.below) / sums.records)),
            Math.ceil(records * (1 + Math.sqrt(sums.above) / sums.records)));
  }
}
