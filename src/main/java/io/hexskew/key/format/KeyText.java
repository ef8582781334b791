package io.hexskew.key.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.hexskew.key.Shown;
import io.hexskew.model.Json;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A key as a person reads it: text as it is, a structure as JSON, and other bytes in hex. */
final class KeyText {
  private static final int LONGEST = 128;

  private KeyText() {}

  /** By the schema of the bytes after {@code prefix}, where they fit it. */
  static String of(byte[] key, Framing framing, ValueSchema schema, int prefix) {
    List<String> paths = schema.paths();
    if (!(schema.reader(paths) instanceof BinaryFields fields)
        || !fields.read(key, prefix, key.length)) {
      return of(key, framing);
    }
    Map<String, Object> scalars = new LinkedHashMap<>();
    for (int path = 0; path < paths.size(); path++) {
      Object scalar = fields.scalar(path);
      if (scalar != null) {
        scalars.put(paths.get(path), scalar);
      }
    }
    return scalars.isEmpty()
        ? of(key, framing)
        : Shown.shortened(spelled(scalars.getOrDefault("", scalars)), LONGEST);
  }

  /** Without a schema. */
  static String of(byte[] key, Framing framing) {
    return Shown.shortened(whole(key, framing), LONGEST);
  }

  private static String whole(byte[] key, Framing framing) {
    String text = new String(key, UTF_8);
    if (framing == Framing.NONE && SchemalessKey.isPrintable(text)) {
      return withoutEnvelope(text);
    }
    String decoded = decoded(key, framing);
    if (decoded == null) {
      return text.chars().anyMatch(c -> c == '\uFFFD' || c < '\t') ? hex(key) : text;
    }
    // What a LongSerializer writes may look the same.
    return key.length == Long.BYTES && framing == Framing.CONFLUENT
        ? hex(key) + " (decoded: " + decoded + ")"
        : decoded;
  }

  private static @Nullable String decoded(byte[] key, Framing framing) {
    ByteBuffer body = framing.body(key, 0, key.length);
    // One random key in 256 starts with a zero, and registries count their ids from small numbers.
    if (body == null || (framing == Framing.CONFLUENT && key[1] != 0)) {
      return null;
    }
    String text = Utils.utf8(body);
    if (SchemalessKey.isPrintable(text) && text.matches("\\{.*}|\".*\"")) {
      return withoutEnvelope(text);
    }
    Object value = SchemalessKey.read(body, framing);
    return value == null ? null : spelled(value);
  }

  /** Kafka Connect's JSON converter puts the schema first, and it is the same in every key. */
  private static String withoutEnvelope(String text) {
    if (!text.startsWith("{") || !text.contains("\"payload\"")) {
      return text;
    }
    try {
      JsonNode key = Json.MAPPER.readTree(text);
      if (key.size() != 2 || !key.has("schema") || !key.has("payload")) {
        return text;
      }
      JsonNode payload = key.get("payload");
      return payload.isTextual() ? payload.asText() : payload.toString();
    } catch (JsonProcessingException notJson) {
      return text;
    }
  }

  private static String spelled(Object value) {
    return value instanceof String text ? text : Json.write(value);
  }

  private static String hex(byte[] key) {
    return "0x" + HexFormat.of().formatHex(key);
  }
}
