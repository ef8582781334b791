package io.hexskew.plan.traffic;

import io.hexskew.model.Plan;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The windows that a plan uses, cut into a part to fit on and a later part to score on.
 *
 * @param windows those since the partition count last changed, oldest first
 * @param split the first window to score on; 0 where the run is too short to cut
 * @param skipped how many earlier windows had another partition count
 */
public record PlanTimeline(List<Entry> windows, int partitions, int split, int skipped) {
  /**
   * A window without its counts.
   *
   * @param whole it lost no records. One that did would mislead both the fit and the score
   * @param events 0 unless it is whole
   */
  public record Entry(Instant start, Instant end, boolean whole, long events) {}

  /** Halves the events and not the time, so that a night or a gap cannot leave a part empty. */
  static PlanTimeline of(List<Entry> windows, int partitions, int skipped) {
    long total = events(windows);
    int best = 0;
    long bestImbalance = total;
    long earlier = 0;
    for (int w = 1; w < windows.size(); w++) {
      earlier += windows.get(w - 1).events();
      long imbalance = Math.abs(total - 2 * earlier);
      if (imbalance < bestImbalance) {
        best = w;
        bestImbalance = imbalance;
      }
    }
    return new PlanTimeline(windows, partitions, best, skipped);
  }

  public int size() {
    return windows.size();
  }

  public boolean heldOut() {
    return split > 0;
  }

  /** The end of the windows to fit on. */
  public int fitEnd() {
    return heldOut() ? split : size();
  }

  /** The first window that starts within a span before the one at a position. */
  public int before(int position, Duration span) {
    int first = position;
    while (first > 0
        && !windows.get(first - 1).start().isBefore(windows.get(position).start().minus(span))) {
      first--;
    }
    return first;
  }

  public double windowSeconds() {
    return Duration.between(windows.get(0).start(), windows.get(0).end()).toMillis() / 1000.0;
  }

  public Plan.Period fitted() {
    return period(0, fitEnd());
  }

  public Plan.Period scored() {
    return period(split, size());
  }

  private Plan.Period period(int from, int to) {
    return new Plan.Period(
        windows.get(from).start(), windows.get(to - 1).end(), events(windows.subList(from, to)));
  }

  private static long events(List<Entry> windows) {
    return windows.stream().mapToLong(Entry::events).sum();
  }
}
