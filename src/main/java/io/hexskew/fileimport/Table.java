package io.hexskew.fileimport;

import io.hexskew.key.ValueSample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file of rows with named fields, which can be read any number of times. */
sealed interface Table permits CsvTable, JsonTable {
  /** How far down a header may stand. */
  int HEAD_LINES = 100;

  Pattern JSON_START = Pattern.compile("\\{.*|\\[\\s*(\\{.*)?", Pattern.DOTALL);
  Pattern JSON_NAME = Pattern.compile("(?i).*\\.(jsonl|ndjson|json)(\\.gz)?");

  /** The first rows. Empty if there are no rows. */
  ValueSample sample() throws IOException;

  /** Whether the sample shows every field, once: rows of JSON may bring new ones later. */
  boolean hasHeader();

  /** Visits each row that is not blank. The fields must be distinct. */
  void read(List<String> fields, Consumer<Row> action) throws IOException;

  /** Tells the format by the first lines. Null for a file with nothing in it. */
  static @Nullable Table open(Path file, FileRequest request) throws IOException {
    List<String> head = head(file);
    String first =
        head.stream().map(String::strip).filter(line -> !line.isEmpty()).findFirst().orElse("");
    if (first.isEmpty()) {
      return null;
    }
    if (head.stream().limit(2).anyMatch(line -> line.indexOf(0) >= 0)
        || first.startsWith("PAR1\u0015")) {
      throw new IOException("it is not UTF-8 text. Save it as CSV in UTF-8, or as JSON Lines");
    }
    if (!JSON_START.matcher(first).matches() && !JSON_NAME.matcher(file.toString()).matches()) {
      return new CsvTable(file, CsvHeader.find(head, request));
    }
    if (first.startsWith("[") || first.equals("{")) {
      throw new IOException(
          "it is one JSON document, not JSON Lines. Write one object a line, as jq -c '.[]' does for an array");
    }
    return new JsonTable(file);
  }

  /** Up to {@link #HEAD_LINES} lines after any blank ones, which are kept for the numbering. */
  private static List<String> head(Path file) throws IOException {
    List<String> head = new ArrayList<>();
    try (TextFile text = TextFile.open(file)) {
      int filled = 0;
      long characters = 0;
      for (String line = text.readLine(); line != null; line = text.readLine()) {
        head.add(line);
        characters += line.length() + 1;
        if ((!line.isBlank() && ++filled == HEAD_LINES) || (filled > 0 && characters > (1 << 20))) {
          break;
        }
        if (filled > 0) {
          text.beginRow(head.size() + 1);
        }
      }
    }
    return head;
  }
}
