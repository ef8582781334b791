package io.hexskew.fileimport;

import io.hexskew.key.Shown;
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

  Pattern JSON_START = Pattern.compile("\\{|\\[\\s*[{\\]]");
  Pattern JSON_NAME = Pattern.compile("(?i).*\\.(jsonl|ndjson|json|geojson)(\\.gz)?");

  /** The first rows. Empty if there are no rows. */
  ValueSample sample() throws IOException;

  /** Whether the sample shows every field, once: rows of JSON may bring new ones later. */
  boolean hasHeader();

  /** Visits each row that is not blank. The fields must be distinct. */
  void read(List<String> fields, Consumer<Row> action) throws IOException;

  /** Tells the format by how the file starts. Null for a file with nothing in it. */
  static @Nullable Table open(Path file, FileRequest request) throws IOException {
    String start = start(file);
    if (start.isEmpty()) {
      return null;
    }
    if (start.startsWith("PAR1\u0015")) {
      throw new IOException(
          "it is Parquet. Convert it to CSV, as with " + conversion("parquet", file));
    }
    if (start.startsWith("Obj\u0001")) {
      throw new IOException(
          "it is an Avro container file. Convert it to CSV, as with " + conversion("avro", file));
    }
    if (start.lines().limit(2).anyMatch(line -> line.indexOf(0) >= 0)) {
      throw new IOException("it is not UTF-8 text. Save it as CSV or JSON, in UTF-8");
    }
    return JSON_START.matcher(start).lookingAt() || JSON_NAME.matcher(file.toString()).matches()
        ? new JsonTable(file, JsonDocument.layout(file))
        : new CsvTable(file, CsvHeader.find(head(file), request));
  }

  private static String conversion(String format, Path file) {
    String name = file.toString().replace("'", "''");
    String query = "COPY (FROM read_" + format + "('" + name + "')) TO '" + name + ".csv'";
    boolean plain = name.matches("[\\w ./-]+");
    return "duckdb -c " + (plain ? '"' + query + '"' : Shown.shellWord(query));
  }

  /** The first characters after any space. */
  private static String start(Path file) throws IOException {
    try (TextFile text = TextFile.open(file)) {
      char[] piece = new char[1 << 12];
      for (int read = text.read(piece); read > 0; read = text.read(piece)) {
        String start = new String(piece, 0, read).stripLeading();
        if (!start.isEmpty()) {
          return start;
        }
      }
      return "";
    }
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
