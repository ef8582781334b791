package io.hexskew.plan.table;

import static io.hexskew.plan.table.LoadProfile.MEASURES;
import static io.hexskew.plan.table.LoadProfile.TOTAL;

import io.hexskew.plan.table.Pieces.Piece;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Even totals can hide that one partition has all the night's traffic, or all the large records.
 * This moves and swaps pieces until no measure of a {@link LoadProfile} stands out.
 */
final class PeakLeveller {
  /**
   * A partition this far above its fair share in a measure, and beyond chance, is worth relieving.
   */
  private static final double EXCESS = 0.15;

  /** A step must remove this much squared error for each unit of traffic that it moves. */
  private static final double PRICE = 0.2;

  /** Keeps the totals, which are already even, from being traded for the hours. */
  private static final double WEIGHT_OF_TOTAL = 3;

  private static final int SWEEPS = 8;

  /** Of each partition, so many of the largest pieces are tried. */
  private static final int TRIED = 24;

  /** {@code outgoing} moves to partition {@code to}, and {@code incoming} comes from there. */
  private record Step(Piece outgoing, int to, @Nullable Piece incoming, double gain) {}

  private final Pieces pieces;

  private PeakLeveller(Pieces pieces) {
    this.pieces = pieces;
  }

  static void level(Pieces pieces) {
    PeakLeveller leveller = new PeakLeveller(pieces);
    boolean improved = true;
    for (int sweep = 0; sweep < SWEEPS && improved; sweep++) {
      improved = false;
      for (int p = 0; p < pieces.partitions(); p++) {
        for (int m = 0; m < MEASURES; m++) {
          improved |= leveller.relieve(p, m);
        }
      }
    }
  }

  private boolean relieve(int from, int measure) {
    double fair = pieces.fair(measure);
    if (fair == 0
        || pieces.load(from, measure) < fair * (1 + EXCESS + 3 * pieces.chance(measure))) {
      return false;
    }
    Step best = bestStep(from, emptiest(measure));
    if (best == null) {
      return false;
    }
    pieces.move(best.outgoing(), best.to());
    if (best.incoming() != null) {
      pieces.move(best.incoming(), from);
    }
    return true;
  }

  private int emptiest(int measure) {
    int emptiest = 0;
    for (int p = 1; p < pieces.partitions(); p++) {
      emptiest = pieces.load(p, measure) < pieces.load(emptiest, measure) ? p : emptiest;
    }
    return emptiest;
  }

  private @Nullable Step bestStep(int from, int to) {
    Step best = null;
    List<Piece> theirs = largest(to);
    for (Piece outgoing : largest(from)) {
      for (int t = -1; t < theirs.size(); t++) {
        Piece incoming = t < 0 ? null : theirs.get(t);
        double gain = gain(outgoing, from, to, incoming);
        if (gain > (best == null ? 0 : best.gain())) {
          best = new Step(outgoing, to, incoming, gain);
        }
      }
    }
    return best;
  }

  private List<Piece> largest(int partition) {
    return pieces.on(partition).descendingSet().stream().limit(TRIED).toList();
  }

  /** The fall in the sum of (load − fair)² / fair over all measures, less the step's price. */
  private double gain(Piece outgoing, int from, int to, @Nullable Piece incoming) {
    double gain = -PRICE * (outgoing.size() + (incoming == null ? 0 : incoming.size()));
    for (int m = 0; m < MEASURES; m++) {
      if (pieces.fair(m) > 0) {
        double net = pieces.part(outgoing, m) - (incoming == null ? 0 : pieces.part(incoming, m));
        double fall = 2 * net * (pieces.load(from, m) - pieces.load(to, m) - net) / pieces.fair(m);
        gain += m == TOTAL ? WEIGHT_OF_TOTAL * fall : fall;
      }
    }
    return gain;
  }
}
