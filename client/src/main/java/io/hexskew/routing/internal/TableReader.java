package io.hexskew.routing.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.hexskew.key.KeySpace;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a {@code routing.json}, and refuses anything that might route a record wrongly. */
final class TableReader {
  private static final int NEWEST_SCHEMA = 2;
  private static final int MAX_MEGABYTES = 64;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_PARTITIONS = 100_000;
  private static final Pattern FINGERPRINT = Pattern.compile("#[89a-fA-F]\\p{XDigit}{15}");
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .build();

  private final String source;
  private final JsonParser json;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final Map<String, String> texts = new HashMap<>();
  private final Map<String, Map<String, int[]>> lists = new HashMap<>();

  private TableReader(String source, JsonParser json) {
    this.source = source;
    this.json = json;
  }

  static RoutingTable read(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new InputException(
          "There is no routing table at " + file + ". Name the routing.json that plan wrote.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return read(in.readNBytes((MAX_MEGABYTES << 20) + 1), file.toString());
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  static RoutingTable read(byte[] bytes, String source) {
    if (bytes.length > MAX_MEGABYTES << 20) {
      throw refusal(source, "it is over " + MAX_MEGABYTES + " MB");
    }
    try (JsonParser json = JSON.createParser(bytes)) {
      TableReader reader = new TableReader(source, json);
      reader.readFields();
      return reader.table();
    } catch (StreamConstraintsException e) {
      throw refusal(source, "it is over " + MAX_DEPTH + " levels deep, or has an overlong value");
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw refusal(source, "its JSON breaks off, is malformed or repeats a name" + line);
    } catch (IOException e) {
      throw unreadable(source, e);
    }
  }

  private void readFields() throws IOException {
    check(json.nextToken() == JsonToken.START_OBJECT, "it is not a JSON object");
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String name = json.currentName();
      JsonToken value = json.nextToken();
      switch (name) {
        case "schema", "resolution", "key_resolution", "partitions" -> {
          check(isInt(), "'" + name + "' is not a whole number");
          numbers.put(name, json.getIntValue());
        }
        case "version", "fallback", "key_form", "grid", "key_field" -> {
          check(value == JsonToken.VALUE_STRING, "'" + name + "' is not a string");
          texts.put(name, json.getText());
        }
        case "cells", "keys" -> lists.put(name, readLists(name));
        default -> json.skipChildren();
      }
      int schema = numbers.getOrDefault("schema", 1);
      check(
          schema >= 1 && schema <= NEWEST_SCHEMA,
          "it has schema " + schema + ", and this release reads 1 and " + NEWEST_SCHEMA);
    }
    check(json.nextToken() == null, "something follows the table");
  }

  private Map<String, int[]> readLists(String field) throws IOException {
    check(json.hasToken(JsonToken.START_OBJECT), "'" + field + "' is not an object");
    Map<String, int[]> listed = new LinkedHashMap<>();
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String name = json.currentName();
      listed.put(name, readList(field.equals("keys") ? "each key" : name));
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
    RoutingTable.Header header = header();
    Map<String, int[]> keys = lists.get("keys");
    check(header.schema() > 1 || keys == null, "'keys' needs schema 2");
    Map<Long, int[]> listed = new HashMap<>();
    if (keys != null) {
      keys.forEach((name, list) -> add(listed, name, keyId(name), list, header));
    }
    required(lists.getOrDefault("cells", keys == null ? null : Map.of()), "cells")
        .forEach((name, list) -> add(listed, name, cellId(name, header), list, header));
    String version = texts.get("version");
    if (version != null && !version.startsWith(TableWriter.HASHED)) {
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
    int schema = required(numbers.get("schema"), "schema");
    Grid grid = named("grid", texts.getOrDefault("grid", Grid.H3.label()), Grid::named);
    KeySpace space = new KeySpace(grid, texts.get("key_field"));
    check(schema > 1 || space.equals(KeySpace.H3), "'grid' and 'key_field' need schema 2");
    int finest = grid.maxResolution();
    int resolution =
        required(numbers.getOrDefault("resolution", schema > 1 ? finest : null), "resolution");
    check(
        resolution >= grid.minResolution() && resolution <= finest,
        "'resolution' is not " + grid.minResolution() + " to " + finest);
    int keyResolution =
        schema == 1 ? resolution : numbers.getOrDefault("key_resolution", resolution);
    check(
        keyResolution >= resolution && keyResolution <= finest,
        "'key_resolution' is not from 'resolution' to " + finest);
    int partitions = required(numbers.get("partitions"), "partitions");
    check(
        partitions > 0 && partitions <= MAX_PARTITIONS,
        "'partitions' is not 1 to " + MAX_PARTITIONS);
    return new RoutingTable.Header(
        schema,
        space,
        resolution,
        keyResolution,
        partitions,
        named("fallback", required(texts.get("fallback"), "fallback"), KnownPartitioner::named),
        texts.getOrDefault("key_form", "hex"));
  }

  private <T> T named(String field, String name, Function<String, T> lookUp) {
    try {
      return lookUp.apply(name);
    } catch (InputException e) {
      throw new InputException("The '" + field + "' in " + source + " is wrong. " + e.getMessage());
    }
  }

  private long cellId(String name, RoutingTable.Header header) {
    Grid grid = header.space().grid();
    long cell = grid.parse(grid == Grid.H3 ? name.replaceFirst("^0[xX]", "") : name);
    String kind = grid == Grid.H3 ? "an H3 cell in hex" : "a cell of the grid " + grid.label();
    check(cell != Cells.NONE, "'" + name + "' is not " + kind);
    return cell;
  }

  /** The refusal does not repeat the name, which may be a key's own text. */
  private long keyId(String name) {
    check(
        FINGERPRINT.matcher(name).matches(),
        "a name in 'keys' is not a fingerprint, which is # and 16 hex digits");
    return Long.parseUnsignedLong(name.substring(1), 16);
  }

  private void add(
      Map<Long, int[]> listed, String name, long id, int[] list, RoutingTable.Header header) {
    check(listed.put(id, list) == null, name + " is listed twice");
    int last = header.partitions() - 1;
    for (int partition : list) {
      if (partition < 0 || partition > last) {
        throw refusal(source, name + " goes to partition " + partition + ", outside 0 to " + last);
      }
    }
  }

  private boolean isInt() throws IOException {
    return json.hasToken(JsonToken.VALUE_NUMBER_INT)
        && json.getNumberType() == JsonParser.NumberType.INT;
  }

  private <T> T required(@Nullable T value, String name) {
    if (value == null) {
      throw refusal(source, "it has no '" + name + "'");
    }
    return value;
  }

  private void check(boolean holds, String fault) {
    if (!holds) {
      throw refusal(source, fault);
    }
  }

  private static InputException unreadable(String source, IOException cause) {
    return refusal(source, "it cannot be read (" + cause.getMessage() + ")");
  }

  private static InputException refusal(String source, String fault) {
    return new InputException("The routing table " + source + " cannot be used: " + fault + ".");
  }
}
