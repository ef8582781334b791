package io.hexskew.plan;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Finds the partition on which each cell or key lies, by Boyer and Moore's vote. */
final class MajorityVote {
  /** The cell lies on no one partition. */
  static final int SCATTERED = -1;

  private int[] leaders = {};
  private float[] leads = {};
  private float[] totals = {};

  void add(int key, int partition, long events) {
    if (key >= leaders.length) {
      leaders = IntArrays.grow(leaders, key + 1);
      leads = Arrays.copyOf(leads, leaders.length);
      totals = Arrays.copyOf(totals, leaders.length);
    }
    totals[key] += (float) events;
    if (leaders[key] == partition) {
      leads[key] += (float) events;
    } else {
      leaders[key] = leads[key] < (float) events ? partition : leaders[key];
      leads[key] = Math.abs(leads[key] - (float) events);
    }
  }

  /** Whether all of a key's records were on one partition. */
  boolean isUnanimous(int key) {
    return leads[key] == totals[key];
  }

  /** By key: always the partition with three quarters of it, and never one with under half. */
  int[] winners(int keys) {
    return IntStream.range(0, keys).map(key -> isWon(key) ? leaders[key] : SCATTERED).toArray();
  }

  private boolean isWon(int key) {
    return key < totals.length && totals[key] > 0 && leads[key] >= totals[key] / 2;
  }
}
