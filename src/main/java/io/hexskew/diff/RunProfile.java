package io.hexskew.diff;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One topic of one run, summed up for comparing.
 *
 * @param ratio like {@code cov} and {@code gini}, of the totals at the last partition count
 * @param bytesRatio over the judged windows; null where sizes are not known
 * @param histogram keys by their share of the traffic; empty where no keys were read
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
    @Nullable Double bytesRatio,
    List<Bin> histogram) {

  /**
   * The cells or keys that each carry at least {@code from} of the traffic and no bin's above.
   *
   * @param cellsAtLeast the traffic includes that of keys which the run does not list
   */
  public record Bin(double from, long cells, boolean cellsAtLeast, double traffic) {}
}
