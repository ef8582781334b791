package io.hexskew.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.hexskew.key.Key;
import io.hexskew.key.grid.Cells;
import io.hexskew.model.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a {@code routing.json}, and refuses anything that might route a record wrongly. */
final class TableReader {
  static final int SCHEMA = 1;

  private static final int MAX_MEGABYTES = 64;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_PARTITIONS = 100_000;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxDocumentLength((long) MAX_MEGABYTES << 20)
                  .maxNestingDepth(MAX_DEPTH)
                  .build())
          .build();

  private final Path file;
  private final JsonParser json;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final Map<String, String> texts = new HashMap<>();
  private @Nullable SortedMap<Long, int[]> cells;

  private TableReader(Path file, JsonParser json) {
    this.file = file;
    this.json = json;
  }

  static RoutingTable read(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new InputException(
          "There is no routing table at " + file + ". Name the routing.json that plan wrote.");
    }
    try (JsonParser json = JSON.createParser(file.toFile())) {
      TableReader reader = new TableReader(file, json);
      reader.readFields();
      return reader.table();
    } catch (StreamConstraintsException e) {
      throw refusal(file, "it is over " + MAX_MEGABYTES + " MB or " + MAX_DEPTH + " levels deep");
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw refusal(file, "its JSON breaks off, is malformed or repeats a name" + line);
    } catch (IOException e) {
      throw refusal(file, "it cannot be read (" + e.getMessage() + ")");
    }
  }

  private void readFields() throws IOException {
    check(json.nextToken() == JsonToken.START_OBJECT, "it is not a JSON object");
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String name = json.currentName();
      JsonToken value = json.nextToken();
      switch (name) {
        case "schema", "resolution", "partitions" -> {
          check(isInt(), "'" + name + "' is not a whole number");
          numbers.put(name, json.getIntValue());
        }
        case "version", "fallback", "key_form" -> {
          check(value == JsonToken.VALUE_STRING, "'" + name + "' is not a string");
          texts.put(name, json.getText());
        }
        case "cells" -> cells = readCells();
        default -> json.skipChildren();
      }
      int schema = numbers.getOrDefault("schema", SCHEMA);
      check(schema == SCHEMA, "it has schema " + schema + ", and this release reads " + SCHEMA);
    }
    check(json.nextToken() == null, "something follows the table");
  }

  private SortedMap<Long, int[]> readCells() throws IOException {
    check(json.hasToken(JsonToken.START_OBJECT), "'cells' is not an object");
    SortedMap<Long, int[]> listed = new TreeMap<>();
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String name = json.currentName();
      Key key = Key.parse(name.getBytes(UTF_8));
      if (key == null || !key.form().startsWith("hex")) {
        throw refusal(file, "'" + name + "' is not an H3 cell in hex");
      }
      check(listed.put(key.cell(), readList(name)) == null, name + " is listed twice");
    }
    return listed;
  }

  private int[] readList(String cell) throws IOException {
    String fault = cell + " needs a list of one or more partition numbers";
    check(json.nextToken() == JsonToken.START_ARRAY, fault);
    IntStream.Builder entries = IntStream.builder();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      check(isInt(), fault);
      entries.add(json.getIntValue());
    }
    int[] list = entries.build().toArray();
    check(list.length > 0, fault);
    return list;
  }

  private RoutingTable table() {
    required(numbers.get("schema"), "schema");
    RoutingTable.Header header = header();
    SortedMap<Long, int[]> listed = required(cells, "cells");
    listed.forEach((cell, list) -> checkRange(cell, list, header.partitions()));
    String version = texts.get("version");
    if (version != null && !version.startsWith(RoutingTable.HASHED)) {
      return new RoutingTable(header, listed, version);
    }
    RoutingTable table = new RoutingTable(header, listed);
    check(
        version == null || version.equals(table.version()),
        "its content no longer matches its version. If you edited it on purpose, remove 'version'"
            + " or give it a name of your own");
    return table;
  }

  private RoutingTable.Header header() {
    int resolution = required(numbers.get("resolution"), "resolution");
    int partitions = required(numbers.get("partitions"), "partitions");
    String fallback = required(texts.get("fallback"), "fallback");
    check(resolution >= 0 && resolution <= Cells.MAX_RESOLUTION, "'resolution' is not 0 to 15");
    check(
        partitions > 0 && partitions <= MAX_PARTITIONS,
        "'partitions' is not 1 to " + MAX_PARTITIONS);
    try {
      return new RoutingTable.Header(
          resolution,
          partitions,
          KnownPartitioner.named(fallback),
          texts.getOrDefault("key_form", "hex"));
    } catch (InputException e) {
      throw new InputException("The 'fallback' in " + file + " is wrong. " + e.getMessage());
    }
  }

  private void checkRange(long cell, int[] list, int partitions) {
    for (int partition : list) {
      if (partition < 0 || partition >= partitions) {
        throw refusal(
            file,
            Cells.hex(cell)
                + " goes to partition "
                + partition
                + ", outside 0 to "
                + (partitions - 1));
      }
    }
  }

  private boolean isInt() throws IOException {
    return json.hasToken(JsonToken.VALUE_NUMBER_INT)
        && json.getNumberType() == JsonParser.NumberType.INT;
  }

  private <T> T required(@Nullable T value, String name) {
    if (value == null) {
      throw refusal(file, "it has no '" + name + "'");
    }
    return value;
  }

  private void check(boolean holds, String fault) {
    if (!holds) {
      throw refusal(file, fault);
    }
  }

  private static InputException refusal(Path file, String fault) {
    return new InputException("The routing table " + file + " cannot be used: " + fault + ".");
  }
}
