package io.hexskew.plan;

import io.hexskew.model.Alert.Basis;

/**
 * Some of one window's counts: the cell or key {@code ids[i]} had {@code events[i]} records of
 * {@code bytes[i]} in all on {@code partitions[i]}.
 *
 * @param bytes {@link #UNKNOWN} where the run did not keep them
 */
record KeyRows(long[] ids, int[] partitions, long[] events, long[] bytes) {
  static final long UNKNOWN = -1;

  static KeyRows ofSize(int size) {
    return new KeyRows(new long[size], new int[size], new long[size], new long[size]);
  }

  long[] of(Basis basis) {
    return basis == Basis.BYTES ? bytes : events;
  }

  int size() {
    return ids.length;
  }
}
