package io.hexskew.count;

import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.ToLongFunction;

/** Figures of one partition. Arrays of them are sorted, and leave idle partitions out. */
interface ByPartition {
  int partition();

  static <T extends ByPartition> T[] sum(T[] some, T[] more, BinaryOperator<T> plus) {
    if (some.length == 0 || more.length == 0) {
      return some.length == 0 ? more : some;
    }
    T[] sum = Arrays.copyOf(some, some.length + more.length);
    int size = 0;
    for (int i = 0, j = 0; i < some.length || j < more.length; size++) {
      int order =
          i == some.length ? 1 : j == more.length ? -1 : some[i].partition() - more[j].partition();
      sum[size] = order < 0 ? some[i] : order > 0 ? more[j] : plus.apply(some[i], more[j]);
      i += order <= 0 ? 1 : 0;
      j += order >= 0 ? 1 : 0;
    }
    return Arrays.copyOf(sum, size);
  }

  /** One figure of each of so many partitions, which must cover all that have any. */
  static <T extends ByPartition> long[] each(T[] all, int partitions, ToLongFunction<T> figure) {
    long[] each = new long[partitions];
    for (T one : all) {
      each[one.partition()] = figure.applyAsLong(one);
    }
    return each;
  }
}
