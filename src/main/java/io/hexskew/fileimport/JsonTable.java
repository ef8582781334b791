package io.hexskew.fileimport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.JsonPaths;
import io.hexskew.key.ValueSample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** JSON Lines, whose fields are dotted paths. */
record JsonTable(Path file) implements Table {
  @Override
  public ValueSample sample() throws IOException {
    ValueSample sample = new ValueSample(List.of());
    try (TextFile text = TextFile.open(file)) {
      long number = 1;
      for (String line = text.readLine();
          line != null && !sample.isFull();
          line = text.readLine()) {
        sample.addJson(line);
        text.beginRow(++number);
      }
    }
    if (sample.isEmpty()) {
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
    try (TextFile text = TextFile.open(file)) {
      long number = 1;
      for (String line = text.readLine(); line != null; line = text.readLine()) {
        if (!line.isBlank()) {
          action.accept(row(number, line, paths, new String[fields.size()]));
        }
        text.beginRow(++number);
      }
    }
  }

  private static Row row(long number, String line, JsonPaths paths, String[] values) {
    byte[] json = line.getBytes(UTF_8);
    boolean wellFormed = paths.read(json, 0, json.length);
    Arrays.setAll(values, path -> wellFormed ? paths.text(path) : "");
    return new Row(number, line, values, wellFormed ? null : Remark.NOT_JSON);
  }
}
