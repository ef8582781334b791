package io.hexskew.skew;

import io.hexskew.count.ClusterEstimator;
import io.hexskew.count.ClusterEstimator.Bounds;
import io.hexskew.count.PartitionLoad;
import io.hexskew.count.SampleStats;
import io.hexskew.count.WindowSummary;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;

/**
 * How far the counts of some windows together may be off, where they come from samples. Arrays are
 * by partition, and empty where all is exact. The parts are those of {@link SampleStats}.
 */
public record SampleErrors(double[] keyVariance, double[] bytesVariance, double unseen) {
  static final SampleErrors NONE = new SampleErrors(new double[0], new double[0], 0);

  static SampleErrors of(WindowSummary window, int partitions) {
    if (!window.isEstimated()) {
      return NONE;
    }
    return new SampleErrors(
        each(window, partitions, SampleStats::keyVariance),
        widened(window, partitions, SampleStats::bytesVariance),
        isOneSample(window) ? window.sample().unseen() : window.total(PartitionLoad::events));
  }

  /** Whether no part of the window was read in another way, which would tilt its distinct keys. */
  static boolean isOneSample(WindowSummary window) {
    return window.sample().events() == window.total(PartitionLoad::events);
  }

  static double[] each(WindowSummary window, int partitions, ToDoubleFunction<SampleStats> figure) {
    double[] each = new double[partitions];
    for (PartitionLoad load : window.loads()) {
      each[load.partition()] = figure.applyAsDouble(load.sampleOrNone());
    }
    return each;
  }

  /** A variance of each partition, with the allowance for how few clusters it comes from. */
  static double[] widened(
      WindowSummary window, int partitions, ToDoubleFunction<SampleStats> variance) {
    return each(
        window,
        partitions,
        stats -> ClusterEstimator.widened(variance.applyAsDouble(stats), stats.stretches()));
  }

  boolean isExact() {
    return keyVariance.length == 0;
  }

  /** The bounds of {@code part} of a partition's {@code events}. */
  Bounds bounds(int partition, long part, long events) {
    return ClusterEstimator.bounds(part, (double) events, at(keyVariance, partition));
  }

  double bytesError(int partition) {
    return ClusterEstimator.Z * Math.sqrt(at(bytesVariance, partition));
  }

  SampleErrors plus(SampleErrors other) {
    return new SampleErrors(
        sum(keyVariance, other.keyVariance),
        sum(bytesVariance, other.bytesVariance),
        unseen + other.unseen);
  }

  SampleErrors scaled(double weight) {
    return new SampleErrors(
        Arrays.stream(keyVariance).map(v -> v * weight * weight).toArray(),
        Arrays.stream(bytesVariance).map(v -> v * weight * weight).toArray(),
        unseen * weight);
  }

  private static double[] sum(double[] some, double[] more) {
    double[] sum = new double[Math.max(some.length, more.length)];
    Arrays.setAll(sum, p -> at(some, p) + at(more, p));
    return sum;
  }

  private static double at(double[] figures, int partition) {
    return partition < figures.length ? figures[partition] : 0;
  }
}
