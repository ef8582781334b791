package io.hexskew.skew;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** Arithmetic on loads by partition. A partition past an array's end has none. */
public final class PartitionLoads {
  /** Standard deviations above a fair share that chance does not reach. */
  private static final double BEYOND_CHANCE = 6;

  private PartitionLoads() {}

  public static long[] sum(long[] a, long[] b) {
    long[] sum = Arrays.copyOf(a, Math.max(a.length, b.length));
    for (int p = 0; p < b.length; p++) {
      sum[p] += b[p];
    }
    return sum;
  }

  public static long total(long[] loads) {
    long total = 0;
    for (long load : loads) {
      total += load;
    }
    return total;
  }

  public static long at(long[] loads, int partition) {
    return partition < loads.length ? loads[partition] : 0;
  }

  public static long most(long[] loads) {
    return at(loads, busiest(loads));
  }

  /** The lowest-numbered of equals. */
  public static int busiest(long[] loads) {
    int busiest = 0;
    for (int p = 1; p < loads.length; p++) {
      busiest = loads[p] > loads[busiest] ? p : busiest;
    }
    return busiest;
  }

  public static double share(long[] loads, int partition) {
    return (double) at(loads, partition) / Math.max(1, total(loads));
  }

  /** What each partition would take of an even load. */
  public static double fairShare(long[] loads) {
    return (double) total(loads) / Math.max(1, loads.length);
  }

  /** How many fair shares the busiest partition takes. */
  public static double ratio(long[] loads) {
    return multiple(loads, busiest(loads));
  }

  /** How many fair shares a partition takes. */
  public static double multiple(long[] loads, int partition) {
    return (double) at(loads, partition) * loads.length / Math.max(1, total(loads));
  }

  /** How many times larger a partition's records are than those of all others. */
  public static double sizeFactor(long[] records, long[] bytes, int partition) {
    return sizeFactors(records, bytes).applyAsDouble(partition);
  }

  /** The same for any partition, from sums that are taken once. */
  public static IntToDoubleFunction sizeFactors(long[] records, long[] bytes) {
    long allRecords = total(records);
    long allBytes = total(bytes);
    return partition -> {
      double own = (double) at(bytes, partition) / Math.max(1, at(records, partition));
      long otherRecords = allRecords - at(records, partition);
      long otherBytes = allBytes - at(bytes, partition);
      return otherRecords == 0 ? 1 : own * otherRecords / Math.max(1, otherBytes);
    };
  }

  /** Whether so many records are more than chance gives a partition whose fair share is that. */
  public static boolean beyondChance(double records, double fairShare) {
    return records - fairShare > BEYOND_CHANCE * Math.sqrt(fairShare);
  }
}
