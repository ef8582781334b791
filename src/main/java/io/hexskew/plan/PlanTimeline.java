package io.hexskew.plan;

import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import java.time.Duration;
import java.util.List;

/**
 * The windows that a plan uses, cut into a part to fit on and a later part to score on.
 *
 * @param windows the run's last stretch at one partition count, oldest first
 * @param split the first window to score on; 0 where the run is too short to cut
 * @param skipped how many earlier windows had another partition count
 */
public record PlanTimeline(List<Window> windows, int split, int skipped) {
  public static PlanTimeline of(List<Window> all) {
    int first = all.size();
    while (first > 0
        && all.get(first - 1).counts().length == all.get(all.size() - 1).counts().length) {
      first--;
    }
    List<Window> windows = all.subList(first, all.size());
    return new PlanTimeline(windows, split(windows), first);
  }

  /** A window that lost records would mislead both the fit and the score. */
  public static boolean isWhole(Window window) {
    return window.verdict() != Verdict.INCOMPLETE;
  }

  int size() {
    return windows.size();
  }

  public int partitions() {
    return windows.get(0).counts().length;
  }

  boolean heldOut() {
    return split > 0;
  }

  /** The end of the windows to fit on. */
  int fitEnd() {
    return heldOut() ? split : size();
  }

  double windowSeconds() {
    return Duration.between(windows.get(0).start(), windows.get(0).end()).toMillis() / 1000.0;
  }

  Plan.Period period(int from, int to) {
    return new Plan.Period(
        windows.get(from).start(), windows.get(to - 1).end(), events(windows.subList(from, to)));
  }

  /** Halves the events and not the time, so that a night or a gap cannot leave a part empty. */
  private static int split(List<Window> windows) {
    long total = events(windows);
    int best = 0;
    long bestImbalance = total;
    long earlier = 0;
    for (int w = 1; w < windows.size(); w++) {
      earlier += events(windows.subList(w - 1, w));
      long imbalance = Math.abs(total - 2 * earlier);
      if (imbalance < bestImbalance) {
        best = w;
        bestImbalance = imbalance;
      }
    }
    return best;
  }

  private static long events(List<Window> windows) {
    return windows.stream().filter(PlanTimeline::isWhole).mapToLong(Window::events).sum();
  }
}
