package io.hexskew.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.FieldReader;
import io.hexskew.key.ValueSample;
import io.hexskew.key.format.DecodingConfig;
import io.hexskew.key.format.SchemaCache;
import io.hexskew.key.format.ValueDecoder;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Reads named fields of a record: from its key where that has them, and else from its value. The
 * search and the count both read through this, so they agree. Not thread-safe.
 */
final class RecordFields {
  /** The brokers place its records by the group, which is the first field of every key. */
  static final String OFFSETS_TOPIC = "__consumer_offsets";

  static final String GROUP = "group";

  private static final Pattern STRUCT_FIELD = Pattern.compile("([\\w.]+)=([^,{}]*)[,}]");
  private static final Pattern SEPARATOR = Pattern.compile("[:|#/]");
  private static final int MOST_PARTS = 4;

  private final List<String> paths;
  private final ValueDecoder keys;
  private final ValueDecoder values;

  RecordFields(DecodingConfig config, List<String> paths, SchemaCache schemas) {
    this.paths = paths;
    keys = ValueDecoder.ofKeys(config, paths, schemas);
    values = new ValueDecoder(config, paths, schemas);
  }

  /** Adds every field of a record to one of two samples. */
  void list(
      String topic,
      @Nullable ByteBuffer key,
      @Nullable ByteBuffer value,
      Headers headers,
      ValueSample ofKeys,
      ValueSample ofValues) {
    if (keys.read(key, headers) != null) {
      keys.sampleInto(ofKeys);
    } else {
      ofKeys.add(parts(topic, key));
    }
    if (values.read(value, headers) != null) {
      values.sampleInto(ofValues);
    }
  }

  /** The text at each path; empty where the record has none. */
  String[] read(
      String topic, @Nullable ByteBuffer key, @Nullable ByteBuffer value, Headers headers) {
    FieldReader inKey = keys.read(key, headers);
    Map<String, String> parts = inKey == null ? parts(topic, key) : Map.of();
    FieldReader inValue = null;
    boolean valueRead = false;
    String[] texts = new String[paths.size()];
    for (int i = 0; i < texts.length; i++) {
      texts[i] = inKey == null ? parts.getOrDefault(paths.get(i), "") : inKey.text(i);
      if (texts[i].isEmpty()) {
        inValue = valueRead ? inValue : values.read(value, headers);
        valueRead = true;
        texts[i] = inValue == null ? "" : inValue.text(i);
      }
    }
    return texts;
  }

  static byte @Nullable [] header(Headers headers, String name) {
    Header header = headers.lastHeader(name);
    return header == null ? null : header.value();
  }

  /** The fields of a key without a schema: Connect's {@code Struct{a=1}}, or {@code a:b}. */
  private static Map<String, String> parts(String topic, @Nullable ByteBuffer key) {
    if (key == null) {
      return Map.of();
    }
    byte[] bytes = Utils.toArray(key);
    if (topic.equals(OFFSETS_TOPIC)) {
      // Two bytes of version, then the group as a string behind two bytes of length.
      int length = bytes.length < 4 ? -1 : ByteBuffer.wrap(bytes).getShort(2);
      return length < 0 || length > bytes.length - 4
          ? Map.of()
          : Map.of(GROUP, new String(bytes, 4, length, UTF_8));
    }
    String text = new String(bytes, UTF_8);
    Map<String, String> parts = new HashMap<>();
    if (text.startsWith("Struct{")) {
      STRUCT_FIELD.matcher(text).results().forEach(at -> parts.put(at.group(1), at.group(2)));
    } else {
      String[] split = SEPARATOR.split(text, MOST_PARTS);
      for (int i = 0; i < split.length && split.length > 1; i++) {
        parts.put("key[" + i + "]", split[i]);
      }
    }
    return parts;
  }
}
