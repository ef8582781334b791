package io.hexskew.plan.fix;

import io.hexskew.plan.traffic.KeyCensus;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Finds the partition of each cell in constant memory, by Boyer and Moore's vote. */
final class MajorityVote {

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

  /** By key: always the partition with three quarters of it, and never one with under half. */
  int[] winners(int keys) {
    return IntStream.range(0, keys)
        .map(key -> isWon(key) ? leaders[key] : KeyCensus.SCATTERED)
        .toArray();
  }

  private boolean isWon(int key) {
    return key < totals.length && totals[key] > 0 && leads[key] >= totals[key] / 2;
  }
}
