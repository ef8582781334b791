package io.hexskew.routing.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** {@link TopicRoutes} as JSON. The plug-in's jar has Jackson's streaming API and no more. */
public final class RoutesFormat {
  private static final int SCHEMA = 1;
  private static final Set<String> EMBEDDED = Set.of("table", "next", "rollout");
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .build();

  private RoutesFormat() {}

  /** A JSON value that is passed on as it is. */
  private record Embedded(byte[] json) {}

  public static byte[] write(TopicRoutes routes) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(bytes)) {
      json.writeStartObject();
      json.writeNumberField("schema", SCHEMA);
      embed(json, "table", routes.table().toBytes());
      if (routes.next() != null) {
        embed(json, "next", routes.next().toBytes());
      }
      json.writeArrayFieldStart("moves");
      for (Move move : routes.moves()) {
        json.writeStartObject();
        write(json, "givers", move.givers());
        write(json, "takers", move.takers());
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeNumberField("made", routes.made());
      json.writeArrayFieldStart("barriers");
      for (Barrier barrier : routes.barriers()) {
        write(json, barrier);
      }
      json.writeEndArray();
      if (routes.rollout() != null) {
        embed(json, "rollout", routes.rollout().getBytes(UTF_8));
      }
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Throws a runtime exception that names the fault where the record is damaged. */
  public static TopicRoutes read(byte[] bytes) {
    Map<?, ?> record;
    try (JsonParser json = JSON.createParser(bytes)) {
      json.nextToken();
      record = as(Map.class, value(json), "the record");
      if (json.nextToken() != null) {
        throw new IllegalArgumentException("something follows the record");
      }
    } catch (IOException e) {
      throw new IllegalArgumentException("its JSON breaks off, is malformed or repeats a name", e);
    }
    if (number(record, "schema") != SCHEMA) {
      throw new IllegalArgumentException("its schema is not " + SCHEMA);
    }
    return new TopicRoutes(
        table(record, "table"),
        record.get("next") == null ? null : table(record, "next"),
        objects(record, "moves").stream()
            .map(move -> new Move(partitions(move, "givers"), partitions(move, "takers")))
            .toList(),
        record.get("made") == null ? 0 : Math.toIntExact(number(record, "made")),
        objects(record, "barriers").stream().map(RoutesFormat::barrier).toList(),
        record.get("rollout") instanceof Embedded rollout
            ? new String(rollout.json(), UTF_8)
            : null);
  }

  private static void write(JsonGenerator json, Barrier barrier) throws IOException {
    json.writeStartObject();
    json.writeNumberField("fence_within_ms", barrier.fenceWithin());
    write(json, "holds", barrier.holds());
    write(json, "givers", barrier.givers());
    if (barrier.fence() != null) {
      write(json, "fence", barrier.fence());
    }
    json.writeEndObject();
  }

  private static void write(JsonGenerator json, String name, Set<Integer> partitions)
      throws IOException {
    json.writeFieldName(name);
    json.writeArray(
        partitions.stream().mapToInt(Integer::intValue).sorted().toArray(), 0, partitions.size());
  }

  private static void write(JsonGenerator json, String name, Map<Integer, Long> offsets)
      throws IOException {
    json.writeObjectFieldStart(name);
    for (Map.Entry<Integer, Long> offset : new TreeMap<>(offsets).entrySet()) {
      json.writeNumberField(offset.getKey().toString(), offset.getValue());
    }
    json.writeEndObject();
  }

  private static void embed(JsonGenerator json, String name, byte[] value) throws IOException {
    try (JsonParser parser = JSON.createParser(value)) {
      parser.nextToken();
      json.writeFieldName(name);
      json.copyCurrentStructure(parser);
    }
  }

  /** The value at the parser: a map, a list, a long, null, or the token of anything else. */
  private static @Nullable Object value(JsonParser json) throws IOException {
    if (json.hasToken(JsonToken.START_OBJECT)) {
      Map<String, @Nullable Object> fields = new HashMap<>();
      while (json.nextToken() == JsonToken.FIELD_NAME) {
        String name = json.currentName();
        boolean embedded = json.nextToken() == JsonToken.START_OBJECT && EMBEDDED.contains(name);
        fields.put(name, embedded ? embedded(json) : value(json));
      }
      return fields;
    }
    if (json.hasToken(JsonToken.START_ARRAY)) {
      List<@Nullable Object> items = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        items.add(value(json));
      }
      return items;
    }
    if (json.hasToken(JsonToken.VALUE_NUMBER_INT)) {
      return json.getLongValue();
    }
    return json.hasToken(JsonToken.VALUE_NULL) ? null : json.currentToken();
  }

  private static Embedded embedded(JsonParser json) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator copy = JSON.createGenerator(bytes)) {
      copy.copyCurrentStructure(json);
    }
    return new Embedded(bytes.toByteArray());
  }

  private static RoutingTable table(Map<?, ?> record, String name) {
    return RoutingTable.parse(field(Embedded.class, record, name).json(), "in '" + name + "'");
  }

  private static Barrier barrier(Map<?, ?> fields) {
    return new Barrier(
        number(fields, "fence_within_ms"),
        offsets(fields, "holds"),
        partitions(fields, "givers"),
        fields.get("fence") == null ? null : offsets(fields, "fence"));
  }

  private static Map<Integer, Long> offsets(Map<?, ?> fields, String name) {
    Map<?, ?> listed = field(Map.class, fields, name);
    Map<Integer, Long> offsets = new TreeMap<>();
    listed.forEach(
        (key, offset) ->
            offsets.put(partition(Long.parseLong(key.toString())), as(Long.class, offset, name)));
    return offsets;
  }

  private static Set<Integer> partitions(Map<?, ?> fields, String name) {
    List<?> listed = field(List.class, fields, name);
    Set<Integer> partitions = new TreeSet<>();
    listed.forEach(number -> partitions.add(partition(as(Long.class, number, name))));
    return partitions;
  }

  private static int partition(long number) {
    if (number < 0 || number > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(number + " is no partition");
    }
    return (int) number;
  }

  private static List<Map<?, ?>> objects(Map<?, ?> fields, String name) {
    List<?> items = fields.get(name) == null ? List.of() : field(List.class, fields, name);
    return items.stream().<Map<?, ?>>map(item -> as(Map.class, item, name)).toList();
  }

  private static long number(Map<?, ?> fields, String name) {
    return field(Long.class, fields, name);
  }

  private static <T> T field(Class<T> type, Map<?, ?> fields, String name) {
    return as(type, fields.get(name), "'" + name + "'");
  }

  private static <T> T as(Class<T> type, @Nullable Object value, String what) {
    if (!type.isInstance(value)) {
      throw new IllegalArgumentException(what + " is missing or of the wrong type");
    }
    return type.cast(value);
  }
}
