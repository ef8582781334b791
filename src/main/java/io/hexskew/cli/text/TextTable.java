package io.hexskew.cli.text;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntPredicate;

/** Lays rows out as a text table: the first column to the left, the others to the right. */
final class TextTable {
  private TextTable() {}

  /** A row may have fewer columns than the first. */
  static List<String> of(List<List<String>> rows) {
    return of(rows, column -> column > 0);
  }

  /** With only some columns to the right. */
  static List<String> of(List<List<String>> rows, IntPredicate right) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int c = 0; c < row.size(); c++) {
        widths[c] = Math.max(widths[c], row.get(c).length());
      }
    }
    return rows.stream().map(row -> line(row, widths, right)).toList();
  }

  private static String line(List<String> row, int[] widths, IntPredicate right) {
    StringJoiner line = new StringJoiner("  ");
    for (int c = 0; c < row.size(); c++) {
      String padding = " ".repeat(widths[c] - row.get(c).length());
      line.add(right.test(c) ? padding + row.get(c) : row.get(c) + padding);
    }
    return line.toString().stripTrailing();
  }
}
