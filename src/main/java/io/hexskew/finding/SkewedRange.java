package io.hexskew.finding;

import static java.util.Objects.requireNonNull;

import io.hexskew.model.Alert;
import io.hexskew.model.Verdict;
import io.hexskew.model.Window;
import io.hexskew.skew.PartitionLoads;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The part of an incident, or of a run, in which a partition was hot. The even windows at its end
 * would water the figures down.
 *
 * @param even the load has been even from {@code to} on
 */
record SkewedRange(Instant from, Instant to, boolean even) {
  /** A pause is no recovery until it has outdone every earlier one by this factor. */
  private static final double BEYOND_A_LULL = 2;

  /**
   * Finds the step down as a CUSUM chart does. It adds up by how much the partition stays under the
   * calm level, and starts again whenever hot windows have used that up. So single windows decide
   * nothing, and a lull like those of earlier days is not taken for a fix.
   */
  static SkewedRange of(TopicRun run, Instant from, Instant to, int partition, Alert.Basis basis) {
    Cusum cusum = new Cusum(Math.min(run.rule().calmRatio(), (1 + run.limit()) / 2));
    run.forEachWindow(
        from,
        to,
        window -> {
          long[] loads = basis == Alert.Basis.BYTES ? window.bytes() : window.counts();
          if (loads != null && window.events() > 0 && window.verdict() != Verdict.INCOMPLETE) {
            cusum.add(window, loads, partition);
          }
        });
    boolean even =
        cusum.since != null
            && cusum.since.isAfter(from)
            && cusum.windows >= run.rule().consecutive()
            && cusum.records >= run.rule().minEventsOn(run.scope().partitions())
            && cusum.sum > BEYOND_A_LULL * cusum.earlierPeak;
    return new SkewedRange(from, even ? requireNonNull(cusum.since) : to, even);
  }

  private static final class Cusum {
    private final double calm;
    private boolean wasHot;
    private @Nullable Instant since;
    private long windows;
    private long records;
    private double sum;
    private double peak;
    private double earlierPeak;

    Cusum(double calm) {
      this.calm = calm;
    }

    void add(Window window, long[] loads, int partition) {
      double fair = (double) PartitionLoads.total(loads) / loads.length;
      double under = calm * fair - PartitionLoads.at(loads, partition);
      wasHot |= under < 0;
      if (!wasHot) {
        return;
      }
      sum += under;
      peak = Math.max(peak, sum);
      windows++;
      records += window.events();
      since = since == null ? window.start() : since;
      if (sum <= 0 || (under < 0 && window.verdict() == Verdict.BREACH)) {
        earlierPeak = Math.max(earlierPeak, peak);
        since = null;
        windows = 0;
        records = 0;
        sum = 0;
        peak = 0;
      }
    }
  }
}
