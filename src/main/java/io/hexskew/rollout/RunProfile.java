package io.hexskew.rollout;

import io.hexskew.model.Alert;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.run.RunFolder;
import io.hexskew.skew.SkewScores;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One topic of one run, summed up for comparing.
 *
 * @param ratio like {@code cov} and {@code gini}, of the totals at the last partition count
 * @param histogram cells by their share of the traffic; empty where no cells were read
 */
public record RunProfile(
    String topic,
    int partitions,
    long events,
    long judgedWindows,
    long breachingWindows,
    long alerts,
    double ratio,
    double cov,
    double gini,
    List<Bin> histogram) {

  /** Shares and not counts, so that runs of different lengths compare. */
  private static final double[] BINS = {0.1, 0.01, 0.001, 0.0001, 0};

  /** The cells that each carry at least {@code from} of the traffic and fit no higher bin. */
  public record Bin(double from, long cells, double traffic) {}

  public static RunProfile of(RunFolder run, String topic, List<Window> windows) {
    long[] totals = new long[windows.get(windows.size() - 1).counts().length];
    windows.stream()
        .filter(
            window ->
                window.counts().length == totals.length && window.verdict() != Verdict.INCOMPLETE)
        .forEach(window -> Arrays.setAll(totals, p -> totals[p] + window.counts()[p]));
    SkewScores spread = new SkewScores(totals);
    return new RunProfile(
        topic,
        totals.length,
        windows.stream().mapToLong(Window::events).sum(),
        windows.stream().filter(Guardrail::isJudged).count(),
        windows.stream().filter(window -> window.verdict() == Verdict.BREACH).count(),
        run.alerts(topic).stream().filter(alert -> alert.status() == Alert.Status.FIRING).count(),
        spread.ratio(),
        spread.cov(),
        SkewScores.gini(totals),
        histogram(run, topic));
  }

  private static List<Bin> histogram(RunFolder run, String topic) {
    long[] totals = run.cellTotals(topic).values().toLongArray();
    double all = Arrays.stream(totals).sum();
    List<Bin> bins = new ArrayList<>();
    for (int b = 0; b < BINS.length && all > 0; b++) {
      double from = BINS[b];
      double to = b == 0 ? Double.POSITIVE_INFINITY : BINS[b - 1];
      long[] held = Arrays.stream(totals).filter(n -> n / all >= from && n / all < to).toArray();
      bins.add(new Bin(from, held.length, Arrays.stream(held).sum() / all));
    }
    return bins;
  }
}
