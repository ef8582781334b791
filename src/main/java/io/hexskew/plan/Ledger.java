package io.hexskew.plan;

import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.skew.AlertReplay;
import io.hexskew.skew.SkewScores;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** What a scenario makes of each window, and what it moves on the way. */
final class Ledger {
  private final CellTraffic traffic;
  private final int partitions;
  private final int first;
  private final long[][] keyed;
  private final BitSet movedCells = new BitSet();
  private long booked;
  private long moved;

  private Ledger(CellTraffic traffic, int partitions, int first) {
    this.traffic = traffic;
    this.partitions = partitions;
    this.first = first;
    keyed = new long[traffic.timeline().size()][];
  }

  /** Replays the windows from position {@code first} on under all scenarios, in one reading. */
  static List<Ledger> replay(CellTraffic traffic, List<? extends Scenario> scenarios, int first) {
    List<Ledger> ledgers =
        scenarios.stream().map(s -> new Ledger(traffic, s.partitions(), first)).toList();
    traffic.forEach(
        first,
        batch -> {
          for (int s = 0; s < ledgers.size(); s++) {
            scenarios.get(s).place(batch, ledgers.get(s));
          }
        });
    return ledgers;
  }

  /** Books events of a cell, or of none known if its number is -1, that go from one to another. */
  void book(int window, int cell, int from, int to, long events) {
    if (keyed[window] == null) {
      keyed[window] = new long[partitions];
    }
    keyed[window][to] += events;
    booked += events;
    if (from != to && events > 0) {
      moved += events;
      if (cell >= 0) {
        movedCells.set(cell);
      }
    }
  }

  /** A window's events by partition. Records without a cell stay where they were. */
  long[] counts(int position) {
    Window window = traffic.timeline().windows().get(position);
    if (keyed[position] == null) {
      return PlanTimeline.isWhole(window)
          ? Arrays.copyOf(window.counts(), partitions)
          : new long[partitions];
    }
    long[] counts = Arrays.copyOf(traffic.unkeyed(position), partitions);
    // 1 unless these are finer cells, whose counts may come from a sample.
    double scale =
        (double) (window.events() - Arrays.stream(counts).sum())
            / Arrays.stream(keyed[position]).sum();
    Arrays.setAll(counts, p -> counts[p] + Math.round(keyed[position][p] * scale));
    return counts;
  }

  Plan.Score score(Load scored, Rule rule) {
    List<Window> windows = traffic.timeline().windows();
    AlertReplay replay = new AlertReplay(rule);
    long breaches = 0;
    double[] ratios = new double[windows.size() - first];
    long[] totals = new long[partitions];
    SkewScores peak = new SkewScores(new long[partitions]);
    long busiest = 0;
    for (int w = first; w < windows.size(); w++) {
      long[] counts = counts(w);
      SkewScores spread = new SkewScores(counts);
      breaches += replay(windows.get(w), counts, replay) == Verdict.BREACH ? 1 : 0;
      boolean judged = spread.total() >= rule.minEventsOn(partitions);
      ratios[w - first] = judged ? spread.ratio() : Double.NaN;
      Arrays.setAll(totals, p -> totals[p] + counts[p]);
      peak = spread.total() > peak.total() ? spread : peak;
      busiest = Math.max(busiest, counts[spread.hottest()]);
    }
    SkewScores overall = new SkewScores(totals);
    long keyedEvents = Arrays.stream(scored.cells()).sum();
    return new Plan.Score(
        overall.ratio(),
        peak.ratio(),
        overall.cov(),
        overall.ratio() / partitions,
        busiest / traffic.timeline().windowSeconds(),
        replay.incidents(),
        breaches,
        cellsMoved(scored),
        share(moved, booked) * share(keyedEvents, scored.total()),
        totals,
        ratios);
  }

  static Verdict replay(Window window, long[] counts, AlertReplay replay) {
    return replay.add(
        window.start().toEpochMilli(),
        window.end().toEpochMilli(),
        counts,
        null,
        !PlanTimeline.isWhole(window));
  }

  private double cellsMoved(Load scored) {
    return share(
        movedCells.stream().filter(c -> scored.cells()[c] > 0).count(),
        Arrays.stream(scored.cells()).filter(events -> events > 0).count());
  }

  private static double share(long part, long whole) {
    return whole == 0 ? 0 : (double) part / whole;
  }
}
