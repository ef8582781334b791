package io.hexskew.report;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Alert.Basis;
import io.hexskew.model.CellCounts;
import io.hexskew.model.KeyLoads;
import io.hexskew.model.Window;
import io.hexskew.page.BaseMap;
import io.hexskew.run.ShareIntervals;
import io.hexskew.skew.PartitionLoads;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Adds up some of a topic's windows by partition, cell and key. */
final class PeriodLoad {
  final LoadByKey cells = new LoadByKey();
  final LoadByKey keys = new LoadByKey();

  /** These two stay empty unless bytes are the problem. */
  private final LoadByKey cellBytes = new LoadByKey();

  private final LoadByKey keyBytes = new LoadByKey();
  private final ShareIntervals cellShares = ShareIntervals.ofCells();
  private final ShareIntervals keyShares = ShareIntervals.ofKeys();
  private final Basis basis;
  private long[] counts = new long[0];
  private long[] bytes = new long[0];

  /**
   * What the page's scripts get. A part is absent where nothing is known of it.
   *
   * @param sampled all but {@code counts} are estimates
   * @param counts records by partition, those without a cell or key included
   */
  record Drawing(
      String name,
      boolean sampled,
      long[] counts,
      long @Nullable [] bytes,
      @Nullable Atlas atlas,
      @Nullable TopList cells,
      @Nullable TopList keys) {}

  PeriodLoad(Basis basis) {
    this.basis = basis;
  }

  void add(Window window) {
    cellShares.add(window);
    keyShares.add(window);
    counts = PartitionLoads.of(counts, window.counts());
    if (window.bytes() != null) {
      bytes = PartitionLoads.of(bytes, window.bytes());
    }
  }

  void add(CellCounts line) {
    cells.add(line.cells(), line.partitions(), line.events());
    if (basis == Basis.BYTES && line.bytes() != null) {
      cellBytes.add(line.cells(), line.partitions(), line.bytes());
    }
    KeyLoads others = line.keys();
    if (others != null) {
      keys.add(others.ids(), others.partitions(), others.events());
      if (basis == Basis.BYTES) {
        keyBytes.add(others.ids(), others.partitions(), others.bytes());
      }
    }
  }

  boolean sampled() {
    return cellShares.estimated();
  }

  long records() {
    return PartitionLoads.total(counts);
  }

  long bytes() {
    return PartitionLoads.total(bytes);
  }

  /** Adds to {@code base} what the map needs. Without {@code keyNames}, keys are cells. */
  Drawing drawing(
      String name, @Nullable LongFunction<String> keyNames, BaseMap base, Budget budget) {
    Atlas atlas = cells.isEmpty() ? null : Atlas.of(cells, budget);
    if (atlas != null) {
      base.cover(atlas.layer());
      TopList.busiest(cells.totals(), budget.closeUps())
          .forEach(cell -> base.detail(atlas.layer(), cell));
    }
    return new Drawing(
        name,
        sampled(),
        counts,
        bytes() == 0 ? null : bytes,
        atlas,
        atlas == null ? null : TopList.of(cells, cellBytes, Cells::text, cellShares, budget),
        keyNames == null || keys.isEmpty()
            ? null
            : TopList.of(keys, keyBytes, keyNames, keyShares, budget));
  }
}
