package io.hexskew.source.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.hexskew.decode.JsonPaths;
import io.hexskew.decode.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** JSON Lines, whose fields are dotted paths. */
record JsonTable(Path file) implements Table {
  @Override
  public Sample sample() throws IOException {
    Sample sample = new Sample(List.of());
    try (TextFile text = TextFile.open(file)) {
      long number = 1;
      for (String line = text.readLine();
          line != null && !sample.isFull();
          line = text.readLine()) {
        try (JsonParser parser = parser(line)) {
          sample.addJson(parser);
        } catch (JsonProcessingException malformed) {
          // It is reported when the rows are read.
        }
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

  private static Row row(long number, String line, JsonPaths paths, String[] values)
      throws IOException {
    Arrays.fill(values, "");
    try (JsonParser parser = parser(line)) {
      paths.read(
          parser,
          (path, at) -> values[path] = at.hasToken(JsonToken.VALUE_NULL) ? "" : at.getText());
      return new Row(number, line, values, null);
    } catch (JsonProcessingException malformed) {
      return new Row(number, line, values, Remark.NOT_JSON);
    }
  }

  /** Python writes a missing number as NaN. */
  private static JsonParser parser(String line) throws IOException {
    return JsonPaths.FACTORY
        .createParser(line)
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature());
  }
}
