package io.hexskew.fileimport;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.hexskew.key.JsonPaths;
import io.hexskew.key.Shown;
import io.hexskew.key.ValueSample;
import io.hexskew.model.Words;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Separated values below a header. */
record CsvTable(Path file, CsvHeader header) implements Table {
  private static final CsvFactory FACTORY = new CsvFactory().enable(CsvParser.Feature.TRIM_SPACES);

  /** Above what a spreadsheet can hold. */
  private static final int MOST_COLUMNS = 20_000;

  private interface RowAction {
    /** Returns whether to go on. */
    boolean accept(long line, List<String> values);
  }

  @Override
  public ValueSample sample() throws IOException {
    List<String> names = header.names();
    ValueSample sample = new ValueSample(names.stream().filter(name -> !name.isEmpty()).toList());
    scan(
        (line, values) -> {
          Map<String, String> row = new HashMap<>();
          for (int i = 0; i < Math.min(names.size(), values.size()); i++) {
            row.putIfAbsent(names.get(i), values.get(i));
          }
          row.remove("");
          sample.addColumns(row);
          return !sample.isFull();
        });
    return sample;
  }

  @Override
  public boolean hasHeader() {
    return true;
  }

  @Override
  public void read(List<String> fields, Consumer<Row> action) throws IOException {
    List<Function<List<String>, String>> pickers = fields.stream().map(this::picker).toList();
    for (String field : fields) {
      if (header.names().indexOf(field) != header.names().lastIndexOf(field)) {
        throw new IOException(
            "two of its columns are named " + Shown.excerpt(field) + ". Rename one");
      }
    }
    String separator = String.valueOf(header.separator());
    scan(
        (line, values) -> {
          String[] picked = new String[fields.size()];
          Arrays.setAll(picked, i -> pickers.get(i).apply(values));
          // An unquoted separator shifts the columns after it, so none of them can be trusted.
          RowIssue fault =
              isBlankFrom(header.names().size(), values) ? null : RowIssue.TOO_MANY_FIELDS;
          action.accept(new Row(line, String.join(separator, values), fields, picked, fault));
          return true;
        });
  }

  /** A field is a column, or a path into the JSON or the pair of numbers that a column holds. */
  private Function<List<String>, String> picker(String field) {
    String column = header.columnOf(field);
    int at = header.names().indexOf(column);
    Function<List<String>, String> whole = row -> at >= 0 && at < row.size() ? row.get(at) : "";
    if (column.equals(field)) {
      return whole;
    }
    JsonPaths inside = new JsonPaths(List.of(field.substring(column.length() + 1)));
    return whole.andThen(
        text -> {
          inside.clear();
          inside.readInside(inside.root(), text, 0);
          return inside.text(0);
        });
  }

  static CsvParser parser(Reader text, char separator) throws IOException {
    CsvParser parser = FACTORY.createParser(text);
    parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
    return parser;
  }

  /** The next line's fields; none at the end of the text. */
  static List<String> next(CsvParser parser) throws IOException {
    List<String> values = new ArrayList<>();
    if (parser.nextToken() != null) {
      while (parser.nextToken() == JsonToken.VALUE_STRING) {
        values.add(parser.getText().strip());
        if (values.size() > MOST_COLUMNS) {
          throw new IOException("a row has more than " + Words.number(MOST_COLUMNS) + " columns");
        }
      }
      if (values.isEmpty()) {
        values.add("");
      }
    }
    return values;
  }

  private void scan(RowAction action) throws IOException {
    long line = header.line() + 1L;
    try (TextFile text = TextFile.open(file)) {
      for (int above = 1; above <= header.line(); above++) {
        text.readLine();
        text.beginRow(above + 1);
      }
      try (CsvParser parser = parser(text, header.separator())) {
        for (List<String> values = next(parser); !values.isEmpty(); values = next(parser)) {
          if (!isBlankFrom(0, values) && !repeatsHeader(values) && !action.accept(line, values)) {
            return;
          }
          line = Math.max(line + 1, header.line() + parser.currentLocation().getLineNr());
          text.beginRow(line);
        }
      }
    } catch (JsonProcessingException e) {
      throw new IOException(
          "a quote in the row at line "
              + line
              + " is not closed where its field ends. A quote inside a quoted field must be doubled",
          e);
    }
  }

  /** Files joined with cat keep their headers. */
  private boolean repeatsHeader(List<String> values) {
    List<String> names = header.names();
    return values.size() == names.size()
        && values.subList(1, values.size()).equals(names.subList(1, names.size()));
  }

  private static boolean isBlankFrom(int from, List<String> values) {
    for (int i = from; i < values.size(); i++) {
      if (!values.get(i).isEmpty()) {
        return false;
      }
    }
    return true;
  }
}
