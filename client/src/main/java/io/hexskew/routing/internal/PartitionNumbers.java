package io.hexskew.routing.internal;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Checked, sorted and unmodifiable copies of what a record says about partitions. */
final class PartitionNumbers {
  private PartitionNumbers() {}

  static Set<Integer> sorted(Set<Integer> partitions) {
    TreeSet<Integer> sorted = new TreeSet<>(partitions);
    if (!sorted.isEmpty() && sorted.first() < 0) {
      throw new IllegalArgumentException(sorted.first() + " is no partition");
    }
    return Collections.unmodifiableSet(sorted);
  }

  static Map<Integer, Long> sorted(Map<Integer, Long> offsets) {
    sorted(offsets.keySet());
    return Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(offsets)));
  }
}
