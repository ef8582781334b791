package io.hexskew.count;

import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.statistics.distribution.BetaDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * The statistics of a stratified cluster sample. A stratum is one partition in one window. Its
 * clusters begin at random offsets, so each is drawn in proportion to its length, and Hansen and
 * Hurwitz's estimator applies: a total is the stratum's offsets times the mean, over the clusters,
 * of the figure per offset. Variances add up over strata.
 *
 * <p>The records of a batch are not independent, so all errors come from comparing clusters. A
 * share's interval is Korn and Graubard's: Clopper and Pearson's at the effective sample size. All
 * intervals are 95%.
 */
public final class ClusterEstimator {
  private static final double TAIL = 0.025;

  /** The normal quantile, for variances that {@link #widened} has allowed for few clusters in. */
  public static final double Z = 1.959964;

  private static final Map<Long, Double> QUANTILES = new ConcurrentHashMap<>();
  private static final long MOST_DEGREES = 1_000;

  /** The bounds of an estimate. */
  public record Bounds(double low, double high) {
    public double at(boolean upper) {
      return upper ? high : low;
    }
  }

  private ClusterEstimator() {}

  /** Student's quantile at so many degrees of freedom. */
  public static double t(long degrees) {
    return QUANTILES.computeIfAbsent(
        Math.max(1, Math.min(degrees, MOST_DEGREES)),
        n -> TDistribution.of((double) n).inverseSurvivalProbability(TAIL));
  }

  /** A variance from so many clusters, scaled so that {@link #Z} gives Student's interval. */
  public static double widened(double variance, long clusters) {
    return variance * Math.pow(t(clusters - 1) / Z, 2);
  }

  /**
   * The bounds of {@code part} of {@code whole} records.
   *
   * @param keyVariance the square of {@code whole} over the effective sample size; 0 where exact
   */
  public static Bounds bounds(long part, double whole, double keyVariance) {
    if (keyVariance <= 0 || whole <= 0) {
      return new Bounds((double) part, (double) part);
    }
    double n = whole * whole / keyVariance;
    double seen = Math.min(1, part / whole) * n;
    // A key is listed because it was seen, so its first sighting proves nothing.
    return new Bounds(
        seen <= 1 ? 0 : whole * quantile(TAIL, seen - 1, n - seen + 2),
        Math.max(
            (double) part, seen >= n ? whole : whole * quantile(1 - TAIL, seen + 1, n - seen)));
  }

  /**
   * The bounds of the busiest partition's multiple of the fair share, by the delta method.
   *
   * @param variances of each partition's load, {@link #widened}
   */
  public static Bounds ratio(long[] loads, double[] variances) {
    double all = (double) Arrays.stream(loads).sum();
    double ofAll = Arrays.stream(variances).sum();
    double low = 1;
    double high = 1;
    for (int p = 0; p < loads.length && all > 0; p++) {
      double share = loads[p] / all;
      double others = Math.max(0, ofAll - variances[p]);
      double error =
          Z * Math.sqrt((1 - share) * (1 - share) * variances[p] + share * share * others) / all;
      low = Math.max(low, loads.length * (share - error));
      high = Math.max(high, loads.length * Math.min(1, share + error));
    }
    return new Bounds(low, high);
  }

  /** A sum of independent estimates. Their margins add as standard errors do, on each side. */
  public static final class Sum {
    private double total;
    private double below;
    private double above;

    public void add(double estimate, Bounds bounds) {
      total += estimate;
      below += Math.pow(estimate - bounds.low(), 2);
      above += Math.pow(bounds.high() - estimate, 2);
    }

    public Bounds bounds() {
      return new Bounds(total - Math.sqrt(below), total + Math.sqrt(above));
    }
  }

  /** The variance of the mean of the clusters' figures. */
  static double varianceOfMean(double[] figures) {
    int n = figures.length;
    double mean = Arrays.stream(figures).average().orElse(0);
    return n < 2 ? 0 : Arrays.stream(figures).map(x -> (x - mean) * (x - mean)).sum() / (n - 1) / n;
  }

  /**
   * How many independent records would tell as much about a key's share: from one a cluster, where
   * each batch holds one key, up to all of them. The design effect is Rao and Scott's mean over all
   * keys, or the busiest key's own if that is greater.
   */
  static double effectiveSize(List<Cluster> clusters) {
    List<RecordBuffer> read =
        clusters.stream().map(Cluster::records).filter(records -> records.size() > 0).toList();
    int n = read.size();
    if (n < 2) {
      return 1;
    }
    Collection<Shares> keys = sharesByKey(read);
    Shares busiest = Collections.max(keys, Comparator.comparingDouble(key -> key.sum));
    double size =
        Math.min(
            read.stream().mapToInt(RecordBuffer::size).sum(),
            Math.min(effectiveSize(keys, n), effectiveSize(List.of(busiest), n)));
    return Math.max(n, size / widened(1, n));
  }

  /** One key's share of each cluster, summed, and the squares of those. */
  private static final class Shares {
    double sum;
    double squares;
  }

  private static double effectiveSize(Collection<Shares> keys, int n) {
    double binomial = 0;
    double observed = 0;
    for (Shares key : keys) {
      double share = key.sum / n;
      binomial += share * (1 - share);
      observed += Math.max(0, key.squares - key.sum * share) / (n - 1) / n;
    }
    // Clusters that all hold one and the same key say nothing about how keys mix.
    return binomial <= 0 ? n : binomial / observed;
  }

  private static Collection<Shares> sharesByKey(List<RecordBuffer> clusters) {
    Long2ObjectMap<Shares> keys = new Long2ObjectOpenHashMap<>();
    for (RecordBuffer records : clusters) {
      Long2IntMap counts = new Long2IntOpenHashMap();
      for (int i = 0; i < records.size(); i++) {
        counts.mergeInt(records.id(i), 1, Integer::sum);
      }
      for (Long2IntMap.Entry count : counts.long2IntEntrySet()) {
        Shares key = keys.computeIfAbsent(count.getLongKey(), unused -> new Shares());
        double share = (double) count.getIntValue() / records.size();
        key.sum += share;
        key.squares += share * share;
      }
    }
    return keys.values();
  }

  private static double quantile(double probability, double alpha, double beta) {
    return BetaDistribution.of(alpha, beta).inverseCumulativeProbability(probability);
  }
}
