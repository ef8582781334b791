package io.hexskew.fileimport;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.hexskew.fileimport.JsonTable.Layout;
import io.hexskew.key.ValueSample;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;

/**
 * Streams the rows of JSON that is not one object a line: an array, a GeoJSON feature collection,
 * or objects in a row, however they are laid out.
 */
final class JsonDocument {
  private final TextFile text;
  private final JsonParser parser;
  private final JsonTable.RowAction action;

  private JsonDocument(TextFile text, JsonParser parser, JsonTable.RowAction action) {
    this.text = text;
    this.parser = parser;
    this.action = action;
  }

  /** How the first value shows the rows to be laid out. */
  static Layout layout(Path file) throws IOException {
    try (TextFile text = TextFile.open(file);
        JsonParser parser = ValueSample.JSON.createParser(text)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return parser.isExpectedStartArrayToken() ? Layout.VALUES : Layout.LINES;
      }
      int line = line(parser);
      // The type may follow the features, as where keys are sorted; then the first feature tells.
      while (parser.nextToken() != null && !parser.getParsingContext().inRoot()) {
        if (parser.hasToken(JsonToken.VALUE_STRING) && namesACollection(parser)) {
          return Layout.FEATURES;
        }
      }
      boolean alone = line(parser) == line && (parser.nextToken() == null || line(parser) > line);
      return alone ? Layout.LINES : Layout.VALUES;
    } catch (JsonProcessingException malformed) {
      // Among lines, a malformed one costs only itself.
      return Layout.LINES;
    }
  }

  /** Visits each row as compact JSON. A fault is fatal, since nothing says where its row ends. */
  static void scan(Path file, Layout layout, JsonTable.RowAction action) throws IOException {
    try (TextFile text = TextFile.open(file);
        JsonParser parser = ValueSample.JSON.createParser(text)) {
      JsonDocument document = new JsonDocument(text, parser, action);
      if (layout == Layout.FEATURES) {
        document.collections();
      } else {
        document.rows();
      }
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      throw new IOException(
          "its JSON is malformed or cut short"
              + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()),
          e);
    }
  }

  private void collections() throws IOException {
    for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
      if (token == JsonToken.START_ARRAY && isAt(parser, "/features") && !rows()) {
        return;
      }
    }
  }

  /** Goes to the end of the array or the file, and returns whether more rows are wanted. */
  private boolean rows() throws IOException {
    for (JsonToken token = parser.nextToken();
        token != null && token != JsonToken.END_ARRAY;
        token = parser.nextToken()) {
      int line = line(parser);
      text.beginRow(line);
      if (!(token == JsonToken.START_ARRAY ? rows() : action.accept(line, compact()))) {
        return false;
      }
    }
    return true;
  }

  private String compact() throws IOException {
    StringWriter row = new StringWriter();
    try (JsonGenerator copy = ValueSample.JSON.createGenerator(row)) {
      copy.copyCurrentStructure(parser);
    }
    return row.toString();
  }

  private static boolean namesACollection(JsonParser parser) throws IOException {
    return switch (parser.getText()) {
      case "FeatureCollection" -> isAt(parser, "/type");
      case "Feature" -> isAt(parser, "/features/0/type");
      default -> false;
    };
  }

  private static boolean isAt(JsonParser parser, String pointer) {
    return parser.getParsingContext().pathAsPointer().toString().equals(pointer);
  }

  private static int line(JsonParser parser) {
    return parser.currentTokenLocation().getLineNr();
  }
}
