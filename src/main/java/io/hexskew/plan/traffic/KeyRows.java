package io.hexskew.plan.traffic;

import io.hexskew.finding.LoadByKey;
import io.hexskew.model.Alert.Basis;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Some of one window's counts: the cell or key {@code ids[i]} had {@code events[i]} records of
 * {@code bytes[i]} in all on {@code partitions[i]}.
 *
 * @param bytes {@link #UNKNOWN} where the run did not keep them
 */
public record KeyRows(long[] ids, int[] partitions, long[] events, long[] bytes) {
  static final long UNKNOWN = -1;

  static KeyRows ofSize(int size) {
    return new KeyRows(new long[size], new int[size], new long[size], new long[size]);
  }

  public long[] of(Basis basis) {
    return basis == Basis.BYTES ? bytes : events;
  }

  public int size() {
    return ids.length;
  }

  public KeyRows only(IntPredicate wanted) {
    int[] chosen = IntStream.range(0, size()).filter(wanted).toArray();
    return new KeyRows(
        IntStream.of(chosen).mapToLong(i -> ids[i]).toArray(),
        IntStream.of(chosen).map(i -> partitions[i]).toArray(),
        IntStream.of(chosen).mapToLong(i -> events[i]).toArray(),
        IntStream.of(chosen).mapToLong(i -> bytes[i]).toArray());
  }

  void addTo(LoadByKey sums, Basis basis) {
    long[] loads = of(basis);
    for (int i = 0; i < ids.length; i++) {
      sums.add(ids[i], partitions[i], loads[i]);
    }
  }
}
