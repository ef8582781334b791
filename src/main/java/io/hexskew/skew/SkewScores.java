package io.hexskew.skew;

import io.hexskew.model.Band;
import io.hexskew.model.Rule;
import io.hexskew.model.Verdict;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How a total is spread over partitions, empty ones included. Limits are compared in exact
 * arithmetic, because real traffic lands exactly on them; the doubles are for display.
 */
public final class SkewScores {
  private final int partitions;
  private final long total;
  private final long most;
  private final long fewest;
  private final int hottest;

  /** n Σx² − N², which is (cov × N)². */
  private final BigInteger scatter;

  public SkewScores(long[] counts) {
    partitions = counts.length;
    long sum = 0;
    long least = counts.length == 0 ? 0 : counts[0];
    // The sum of squares in 128 bits. It is at most the square of the total, which is a long.
    long high = 0;
    long low = 0;
    for (long count : counts) {
      sum = Math.addExact(sum, count);
      least = Math.min(least, count);
      long square = count * count;
      low += square;
      high += Math.multiplyHigh(count, count) + (Long.compareUnsigned(low, square) < 0 ? 1 : 0);
    }
    total = sum;
    hottest = PartitionLoads.busiest(counts);
    most = PartitionLoads.at(counts, hottest);
    fewest = least;
    BigInteger squares =
        new BigInteger(1, ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array());
    scatter =
        squares
            .multiply(BigInteger.valueOf(counts.length))
            .subtract(BigInteger.valueOf(sum).pow(2));
  }

  public int partitions() {
    return partitions;
  }

  public long total() {
    return total;
  }

  /** The busiest partition; the lowest-numbered of equals. */
  public int hottest() {
    return hottest;
  }

  /** The busiest partition's load. */
  public long most() {
    return most;
  }

  public double cov() {
    return total == 0 ? 0 : Math.sqrt(scatter.doubleValue() / ((double) total * total));
  }

  public double ratio() {
    return total == 0 ? 0 : (double) most * partitions / total;
  }

  /** Unlike the other scores it needs every count, and a spread keeps none. */
  public static double gini(long[] counts) {
    long total = PartitionLoads.total(counts);
    if (total == 0) {
      return 0;
    }
    long[] sorted = counts.clone();
    Arrays.sort(sorted);
    int n = sorted.length;
    // The step between neighbours i - 1 and i lies between i (n - i) pairs. No term is negative, so
    // nothing cancels and an even spread is exactly 0.
    double differences = 0;
    for (int i = 1; i < n; i++) {
      differences += (double) (sorted[i] - sorted[i - 1]) * i * (n - i);
    }
    return differences / ((double) n * total);
  }

  /** Max over min; null where a partition is empty while others are not. */
  public @Nullable Double disparity() {
    if (total == 0) {
      return 0.0;
    }
    return fewest == 0 ? null : (double) most / fewest;
  }

  public Band band() {
    if (total == 0 || compareRatio(BigDecimal.valueOf(2)) < 0) {
      return Band.GREEN;
    }
    return ratioAbove(BigDecimal.valueOf(5)) ? Band.RED : Band.WATCH;
  }

  public boolean covAbove(BigDecimal limit) {
    return new BigDecimal(scatter).compareTo(limit.multiply(BigDecimal.valueOf(total)).pow(2)) > 0;
  }

  public boolean ratioAbove(BigDecimal limit) {
    return compareRatio(limit) > 0;
  }

  /** Whether either score is above its threshold, however few the events. */
  public boolean breaches(Rule rule) {
    return covAbove(rule.threshold()) || ratioAbove(rule.ratioThreshold());
  }

  /** The verdict on a window that has all its records. */
  public Verdict verdict(Rule rule) {
    return total < rule.minEventsOn(partitions) ? Verdict.THIN : verdictAtAnySize(rule);
  }

  Verdict verdictAtAnySize(Rule rule) {
    if (breaches(rule)) {
      return Verdict.BREACH;
    }
    boolean elevated =
        covAbove(rule.threshold().multiply(rule.clearFactor()))
            || ratioAbove(rule.ratioThreshold().multiply(rule.clearFactor()));
    return elevated ? Verdict.ELEVATED : Verdict.CLEAR;
  }

  private int compareRatio(BigDecimal limit) {
    return BigDecimal.valueOf(most)
        .multiply(BigDecimal.valueOf(partitions))
        .compareTo(limit.multiply(BigDecimal.valueOf(total)));
  }
}
