package io.hexskew.cli.text;

import java.util.List;
import java.util.StringJoiner;

/** Lays rows out as a text table: the first column to the left, the others to the right. */
final class TextTable {
  private TextTable() {}

  /** A row may have fewer columns than the first. */
  static List<String> of(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int c = 0; c < row.size(); c++) {
        widths[c] = Math.max(widths[c], row.get(c).length());
      }
    }
    return rows.stream().map(row -> line(row, widths)).toList();
  }

  private static String line(List<String> row, int[] widths) {
    StringJoiner line = new StringJoiner("  ");
    for (int c = 0; c < row.size(); c++) {
      String padding = " ".repeat(widths[c] - row.get(c).length());
      line.add(c == 0 ? row.get(c) + padding : padding + row.get(c));
    }
    return line.toString().stripTrailing();
  }
}
