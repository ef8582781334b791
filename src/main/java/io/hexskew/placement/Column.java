package io.hexskew.placement;

import io.hexskew.key.grid.Cells;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The key, a field, a header or a cell of every sampled record. Equal values share a number. */
final class Column {
  static final int MISSING = -1;

  private final int[] numbers;
  private final List<byte[]> values = new ArrayList<>();
  private final long[] cells;

  /** A null or empty value is missing. */
  Column(int rows, IntFunction<byte @Nullable []> valueOfRow, ToLongFunction<byte[]> cellOf) {
    Map<ByteBuffer, Integer> known = new HashMap<>();
    numbers = new int[rows];
    for (int row = 0; row < rows; row++) {
      byte[] value = valueOfRow.apply(row);
      numbers[row] =
          value == null || value.length == 0
              ? MISSING
              : known.computeIfAbsent(ByteBuffer.wrap(value), unused -> known.size());
      if (numbers[row] == values.size()) {
        values.add(value);
      }
    }
    cells = values.stream().mapToLong(cellOf).toArray();
  }

  Column(int rows, IntFunction<byte @Nullable []> valueOfRow) {
    this(rows, valueOfRow, value -> Cells.NONE);
  }

  /** The number of a row's value, or {@link #MISSING}. */
  int at(int row) {
    return numbers[row];
  }

  boolean has(int row) {
    return numbers[row] != MISSING;
  }

  /** How many rows have a value. */
  int filled() {
    return (int) Arrays.stream(numbers).filter(number -> number != MISSING).count();
  }

  int distinct() {
    return values.size();
  }

  byte[] value(int number) {
    return values.get(number);
  }

  /** The cell that a value holds, or {@link Cells#NONE}. */
  long cell(int number) {
    return cells[number];
  }

  List<byte[]> values() {
    return values;
  }
}
