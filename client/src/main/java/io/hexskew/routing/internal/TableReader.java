package io.hexskew.routing.internal;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.key.KeySpace;
import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a {@code routing.json}, and refuses anything that might route a record wrongly. */
final class TableReader {
  private static final String NEEDS_A_LIST = " needs a list of one or more partition numbers";
  private static final List<String> NUMBERS =
      List.of("schema", "resolution", "key_resolution", "partitions");
  private static final int MAX_MEGABYTES = 64;
  private static final Pattern FINGERPRINT = Pattern.compile("#[89a-fA-F]\\p{XDigit}{15}");

  private final String source;

  /** A table as it is written. */
  static final class Form {
    public @Nullable Integer schema;
    public @Nullable String version;
    public String grid = Grid.H3.label();

    @JsonProperty("key_field")
    public @Nullable String keyField;

    public @Nullable Integer resolution;

    @JsonProperty("key_resolution")
    public @Nullable Integer keyResolution;

    public @Nullable Integer partitions;
    public @Nullable String fallback;

    @JsonProperty("key_form")
    public String keyForm = "hex";

    public @Nullable Map<String, int[]> keys;
    public @Nullable Map<String, int[]> cells;
  }

  private TableReader(String source) {
    this.source = source;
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
    TableReader reader = new TableReader(source);
    return reader.table(reader.form(bytes), bytes);
  }

  private Form form(byte[] bytes) {
    JsonNode json;
    try {
      json = StrictJson.MAPPER.readTree(bytes);
    } catch (StreamConstraintsException e) {
      throw refusal(
          source, "it is over " + StrictJson.MAX_DEPTH + " levels deep, or has an overlong value");
    } catch (JsonMappingException e) {
      throw refusal(source, "something follows the table");
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw refusal(source, "its JSON breaks off, is malformed or repeats a name" + line);
    } catch (IOException e) {
      throw unreadable(source, e);
    }
    check(json.isObject(), "it is not a JSON object");
    // A later schema may give any other field another type.
    int schema = json.path("schema").asInt(1);
    check(
        schema >= 1 && schema <= RoutingTable.SCHEMA,
        "it has schema " + schema + ", and this release reads 1 and " + RoutingTable.SCHEMA);
    try {
      return StrictJson.MAPPER.treeToValue(json, Form.class);
    } catch (JsonMappingException e) {
      throw refusal(source, mistyped(e.getPath()));
    } catch (JsonProcessingException e) {
      throw unreadable(source, e);
    }
  }

  /** Jackson's own message could repeat a name in 'keys', which may be a key's own text. */
  private static String mistyped(List<JsonMappingException.Reference> path) {
    String field = path.get(0).getFieldName();
    if (path.size() > 1) {
      return (field.equals("keys") ? "each key" : path.get(1).getFieldName()) + NEEDS_A_LIST;
    }
    if (field.equals("keys") || field.equals("cells")) {
      return "'" + field + "' is not an object";
    }
    return "'" + field + "' is not " + (NUMBERS.contains(field) ? "a whole number" : "a string");
  }

  private RoutingTable table(Form form, byte[] bytes) {
    RoutingTable.Header header = header(form);
    check(header.schema() > 1 || form.keys == null, "'keys' needs schema 2");
    Map<Long, int[]> listed = new HashMap<>();
    if (form.keys != null) {
      form.keys.forEach((name, list) -> add(listed, name, keyId(name), list, header));
    }
    if (form.keys == null || form.cells != null) {
      required(form.cells, "cells")
          .forEach((name, list) -> add(listed, name, cellId(name, header), list, header));
    }
    boolean named = form.version != null && !form.version.startsWith(TableWriter.HASHED);
    RoutingTable table =
        new RoutingTable(
            header,
            listed,
            named ? form.version : null,
            header.schema() < RoutingTable.SCHEMA ? bytes.clone() : null);
    check(
        form.version == null || form.version.equals(table.version()),
        "its content no longer matches its version. If you edited it on purpose, remove 'version'"
            + " or give it a name of your own");
    return table;
  }

  private RoutingTable.Header header(Form form) {
    int schema = required(form.schema, "schema");
    Grid grid = named("grid", required(form.grid, "grid"), Grid::named);
    KeySpace space = new KeySpace(grid, form.keyField);
    check(schema > 1 || space.equals(KeySpace.H3), "'grid' and 'key_field' need schema 2");
    int finest = grid.maxResolution();
    int resolution =
        schema > 1 && form.resolution == null ? finest : required(form.resolution, "resolution");
    check(
        resolution >= grid.minResolution() && resolution <= finest,
        "'resolution' is not " + grid.minResolution() + " to " + finest);
    int keyResolution =
        schema == 1 ? resolution : Objects.requireNonNullElse(form.keyResolution, resolution);
    check(
        keyResolution >= resolution && keyResolution <= finest,
        "'key_resolution' is not from 'resolution' to " + finest);
    int partitions = required(form.partitions, "partitions");
    check(
        partitions > 0 && partitions <= RoutingTable.MAX_PARTITIONS,
        "'partitions' is not 1 to " + RoutingTable.MAX_PARTITIONS);
    return new RoutingTable.Header(
        schema,
        space,
        resolution,
        keyResolution,
        partitions,
        named("fallback", required(form.fallback, "fallback"), KnownPartitioner::named),
        required(form.keyForm, "key_form"));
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
    check(list != null && list.length > 0, name + NEEDS_A_LIST);
    check(listed.put(id, list) == null, name + " is listed twice");
    int last = header.partitions() - 1;
    for (int partition : list) {
      if (partition < 0 || partition > last) {
        throw refusal(source, name + " goes to partition " + partition + ", outside 0 to " + last);
      }
    }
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
