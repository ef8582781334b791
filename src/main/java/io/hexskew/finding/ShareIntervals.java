package io.hexskew.finding;

import io.hexskew.count.ClusterEstimator;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.Interval;
import io.hexskew.model.Window;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The interval of a busy key's share, or a cell's, over many windows. */
public final class ShareIntervals {
  private record Listed(double share, Interval interval) {}

  /** In records, over the windows that list an id. */
  private final Map<String, ClusterEstimator.Sum> sums = new HashMap<>();

  /** The part of {@code unlisted} that comes from the windows that do list an id. */
  private final Map<String, Double> excused = new HashMap<>();

  private final boolean ofCells;
  private double unlisted;
  private long events;
  private boolean estimated;

  private ShareIntervals(boolean ofCells) {
    this.ofCells = ofCells;
  }

  public static ShareIntervals ofCells() {
    return new ShareIntervals(true);
  }

  public static ShareIntervals ofKeys() {
    return new ShareIntervals(false);
  }

  /** A window that is known only by its offsets says nothing about keys, and is left out. */
  public void add(Window window) {
    if (window.bytes() == null) {
      return;
    }
    Map<String, Listed> listed = new LinkedHashMap<>();
    if (ofCells && window.topCells() != null) {
      window.topCells().forEach(c -> listed.put(c.hex(), listed(c.share(), c.shareInterval())));
    } else if (!ofCells && window.topKeys() != null) {
      window.topKeys().forEach(k -> listed.put(k.id(), listed(k.share(), k.shareInterval())));
    }
    double records = (double) window.events();
    // An id that is not listed is taken to have no more than the last that is.
    double rest =
        records
            * listed.values().stream()
                .mapToDouble(each -> each.interval().high())
                .reduce(0, (earlier, later) -> later);
    listed.forEach(
        (id, each) -> {
          sums.computeIfAbsent(id, unused -> new ClusterEstimator.Sum())
              .add(
                  each.share() * records,
                  new ClusterEstimator.Bounds(
                      each.interval().low() * records, each.interval().high() * records));
          excused.merge(id, rest, Double::sum);
        });
    unlisted += rest;
    events += window.events();
    estimated |= window.sample() != null;
  }

  /** The records of the windows whose keys are known. */
  long events() {
    return events;
  }

  public boolean estimated() {
    return estimated;
  }

  /** The same as {@link #of}, in records. */
  public @Nullable Interval ofRecords(long id, long estimate) {
    Interval share = of(Cells.hex(id), (double) estimate / events);
    return share == null
        ? null
        : new Interval(Math.floor(share.low() * events), Math.ceil(share.high() * events));
  }

  /** By an id in hex; null where no window was sampled. It always holds the {@code estimate}. */
  public @Nullable Interval of(String id, double estimate) {
    ClusterEstimator.Bounds sum = sums.getOrDefault(id, new ClusterEstimator.Sum()).bounds();
    double high = sum.high() + unlisted - excused.getOrDefault(id, 0.0);
    return estimated
        ? Interval.rounded(
            Math.min(estimate, sum.low() / events), Math.min(1, Math.max(estimate, high / events)))
        : null;
  }

  private static Listed listed(double share, @Nullable Interval estimated) {
    return new Listed(share, estimated == null ? new Interval(share, share) : estimated);
  }
}
