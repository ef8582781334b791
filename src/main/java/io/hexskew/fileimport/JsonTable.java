package io.hexskew.fileimport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.JsonPaths;
import io.hexskew.key.ValueSample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Rows of JSON, whose fields are dotted paths. */
record JsonTable(Path file, Layout layout) implements Table {
  /** What a row is. */
  enum Layout {
    LINES,
    /** Each outermost value, or each item where that is an array. */
    VALUES,
    /** Each feature of a GeoJSON collection. */
    FEATURES
  }

  interface RowAction {
    /** Returns whether to go on. */
    boolean accept(long line, String json);
  }

  @Override
  public ValueSample sample() throws IOException {
    ValueSample sample = new ValueSample(List.of());
    scan(
        (line, json) -> {
          sample.addJson(json);
          return !sample.isFull();
        });
    if (sample.isEmpty() && layout == Layout.LINES) {
      throw new IOException(
          "none of its lines is a JSON object with fields, at most "
              + JsonPaths.MAX_DEPTH
              + " levels deep. Write one object a line");
    }
    return sample;
  }

  @Override
  public boolean hasHeader() {
    return false;
  }

  @Override
  public void read(List<String> fields, Consumer<Row> action) throws IOException {
    JsonPaths paths = new JsonPaths(fields);
    scan(
        (line, json) -> {
          action.accept(row(line, json, paths, fields));
          return true;
        });
  }

  private void scan(RowAction action) throws IOException {
    if (layout != Layout.LINES) {
      JsonDocument.scan(file, layout, action);
      return;
    }
    try (TextFile text = TextFile.open(file)) {
      long number = 1;
      for (String line = text.readLine(); line != null; line = text.readLine()) {
        if (!line.isBlank() && !action.accept(number, line)) {
          return;
        }
        text.beginRow(++number);
      }
    }
  }

  private static Row row(long number, String line, JsonPaths paths, List<String> fields) {
    String[] values = new String[fields.size()];
    byte[] json = line.getBytes(UTF_8);
    boolean wellFormed = paths.read(json, 0, json.length);
    Arrays.setAll(values, path -> wellFormed ? paths.textOrJson(path) : "");
    return new Row(number, line, fields, values, wellFormed ? null : RowIssue.NOT_JSON);
  }
}
