package io.hexskew.finding;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Interval;
import io.hexskew.model.Window;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The interval of a busy key's share, or a cell's, over many windows. It adds up their bounds, as
 * if all windows erred to the same side, so it is wider than it need be.
 */
public final class ShareIntervals {
  /** In records: the lower bound, and what the upper one exceeds that of an unlisted id by. */
  private final Map<String, double[]> bounds = new HashMap<>();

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

  public void add(Window window) {
    Map<String, Interval> listed = new LinkedHashMap<>();
    if (ofCells && window.topCells() != null) {
      window.topCells().forEach(c -> listed.put(c.hex(), or(c.shareInterval(), c.share())));
    } else if (!ofCells && window.topKeys() != null) {
      window.topKeys().forEach(k -> listed.put(k.id(), or(k.shareInterval(), k.share())));
    }
    // An id that is not listed is taken to have no more than the last that is.
    double rest =
        listed.values().stream()
            .mapToDouble(Interval::high)
            .reduce(window.bytes() == null ? 1 : 0, (earlier, later) -> later);
    listed.forEach(
        (id, share) -> {
          double[] sums = bounds.computeIfAbsent(id, unused -> new double[2]);
          sums[0] += share.low() * window.events();
          sums[1] += (share.high() - rest) * window.events();
        });
    unlisted += rest * window.events();
    events += window.events();
    estimated |= window.sample() != null;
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
    double[] sums = bounds.getOrDefault(id, new double[2]);
    return estimated
        ? Interval.rounded(
            Math.min(estimate, sums[0] / events),
            Math.min(1, Math.max(estimate, (sums[1] + unlisted) / events)))
        : null;
  }

  private static Interval or(@Nullable Interval estimated, double exact) {
    return estimated == null ? new Interval(exact, exact) : estimated;
  }
}
