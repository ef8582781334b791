package io.hexskew.fileimport;

import io.hexskew.key.Shown;
import io.hexskew.model.Words;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Counts the rows that have each issue, and remembers where the first few stand. */
final class RowIssues {
  private static final int LINES = 5;
  private static final int FILES = 5;

  private final Map<RowIssue, Found> found = new EnumMap<>(RowIssue.class);
  private final boolean masked;

  private static final class Found {
    private final Map<String, List<Long>> lines = new LinkedHashMap<>();
    private final String example;
    private long rows;

    Found(String example) {
      this.example = example;
    }
  }

  /** Where keys are masked no row is quoted: in a malformed one, any field may be the key. */
  RowIssues(boolean masked) {
    this.masked = masked;
  }

  /** The {@code written} text is what could not be read. */
  void add(RowIssue issue, String file, Row row, String written) {
    Found rows = found.computeIfAbsent(issue, unused -> new Found(written));
    rows.rows++;
    if (rows.lines.size() < FILES || rows.lines.containsKey(file)) {
      List<Long> lines = rows.lines.computeIfAbsent(file, unused -> new ArrayList<>());
      if (lines.size() < LINES) {
        lines.add(row.line());
      }
    }
  }

  List<String> sentences() {
    return found.entrySet().stream()
        .map(entry -> sentence(entry.getKey(), entry.getValue()))
        .toList();
  }

  private String sentence(RowIssue issue, Found found) {
    StringJoiner places = new StringJoiner("; ");
    long listed = 0;
    for (Map.Entry<String, List<Long>> file : found.lines.entrySet()) {
      List<String> lines = file.getValue().stream().map(String::valueOf).toList();
      places.add(
          file.getKey() + (lines.size() == 1 ? " line " : " lines ") + String.join(", ", lines));
      listed += lines.size();
    }
    return Words.count(found.rows, "row")
        + (found.rows == 1 ? " was " : " were ")
        + issue.outcome()
        + ": "
        + places
        + (listed < found.rows ? " and " + Words.number(found.rows - listed) + " more" : "")
        + example(found.example);
  }

  private String example(String written) {
    if (written.isBlank()) {
      return " (the first is empty).";
    }
    return masked ? "." : " (the first reads " + Shown.excerpt(written) + ").";
  }
}
