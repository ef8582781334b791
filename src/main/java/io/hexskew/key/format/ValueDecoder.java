package io.hexskew.key.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.FieldReader;
import io.hexskew.key.JsonPaths;
import io.hexskew.key.ValueSample;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Reads some paths from values in whichever encoding each has: by the schema that it names, by the
 * user's schema, or as JSON. Not thread-safe.
 */
public final class ValueDecoder {
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final int MOST_READERS = 1000;

  private final List<String> paths;
  private final RecordPart part;
  private final @Nullable SchemaResolver registry;
  private final @Nullable ValueSchema given;
  private final IdentityHashMap<ValueSchema, FieldReader> readers = new IdentityHashMap<>();

  // The last value that was read.
  private ValueSchema schema = ValueSchema.JSON;
  private byte[] bytes = new byte[0];
  private int from;
  private int to;
  private @Nullable String problem;

  /** The paths must be distinct. */
  public ValueDecoder(DecodingConfig config, List<String> paths, SchemaCache cache) {
    this(config, RecordPart.VALUE, paths, cache);
  }

  private ValueDecoder(
      DecodingConfig config, RecordPart part, List<String> paths, SchemaCache cache) {
    this.paths = paths;
    this.part = part;
    registry =
        config.registry() == null ? null : new SchemaResolver(config.registry(), part, cache);
    given =
        config.valueSchema() == null || part == RecordPart.KEY
            ? null
            : config.valueSchema().parse();
  }

  /** Reads keys in the same way, by their own headers and subject. */
  public static ValueDecoder ofKeys(DecodingConfig config, List<String> paths, SchemaCache cache) {
    return new ValueDecoder(config, RecordPart.KEY, paths, cache);
  }

  /**
   * The fields of the buffer's remaining bytes, until the next call. Null for a value that is not
   * well formed to its end, or is past {@link JsonPaths#MAX_BYTES} or {@link JsonPaths#MAX_DEPTH}.
   *
   * @throws SchemaCache.Pending while its schema is being looked up
   */
  public @Nullable FieldReader read(@Nullable ByteBuffer value, Headers headers) {
    problem = null;
    if (value == null || value.remaining() > JsonPaths.MAX_BYTES) {
      return null;
    }
    bytes = value.hasArray() ? value.array() : Utils.toArray(value);
    int start = value.hasArray() ? value.arrayOffset() + value.position() : 0;
    to = start + value.remaining();
    Framing framing = Framing.of(part, bytes, start, to, headers);
    if (registry != null && framing.isConfluent()) {
      ValueSchema named = registry.resolve(framing, bytes, start, to, headers);
      problem = registry.problem();
      return named == null ? null : read(named, start + registry.prefix(framing));
    }
    FieldReader fields = given == null ? null : read(given, start);
    if (fields != null) {
      return fields;
    }
    return framing == Framing.NONE ? read(ValueSchema.JSON, start) : readBody(framing, start);
  }

  /** Why the last value was not read, in a sentence, where its schema is the cause. */
  public @Nullable String problem() {
    return problem;
  }

  /** Whether a value looks as a registry's serializers write it. */
  public static boolean namesASchema(ByteBuffer value, Headers headers) {
    byte[] bytes = Utils.toArray(value);
    return Framing.of(RecordPart.VALUE, bytes, 0, bytes.length, headers) != Framing.NONE;
  }

  /** That of the last value that was read: {@code json}, {@code avro} or {@code protobuf}. */
  public String encoding() {
    return schema.encoding();
  }

  /** Adds every scalar of the last value that was read. */
  public void sampleInto(ValueSample sample) {
    List<String> all = schema.paths();
    if (all.isEmpty()) {
      sample.addJson(new String(bytes, from, to - from, UTF_8));
      return;
    }
    FieldReader fields = schema.reader(all);
    Map<String, String> row = new LinkedHashMap<>();
    if (fields.read(bytes, from, to)) {
      for (int path = 0; path < all.size(); path++) {
        row.put(all.get(path), fields.text(path));
      }
      if (row.containsKey("")) {
        sample.addJson(row.get(""));
      } else {
        sample.addColumns(row);
      }
    }
  }

  private @Nullable FieldReader read(ValueSchema by, int start) {
    schema = by;
    // .NET puts the mark before text.
    boolean marked = by == ValueSchema.JSON && startsWith(bytes, start, to, BYTE_ORDER_MARK);
    from = marked ? start + BYTE_ORDER_MARK.length : start;
    FieldReader fields = readers.get(by);
    if (fields == null) {
      if (readers.size() >= MOST_READERS) {
        readers.clear();
      }
      fields = by.reader(paths);
      readers.put(by, fields);
    }
    return fields.read(bytes, from, to) ? fields : null;
  }

  /** Reads what follows the framing by the user's schema, or else as JSON. */
  private @Nullable FieldReader readBody(Framing framing, int start) {
    ByteBuffer body = framing.body(bytes, start, to);
    if (body == null) {
      return null;
    }
    bytes = body.array();
    int offset = body.arrayOffset();
    to = offset + body.limit();
    int json = offset + body.position();
    ValueSchema message = given == null ? null : SchemaResolver.message(given, framing, body);
    FieldReader fields = message == null ? null : read(message, offset + body.position());
    fields = fields != null ? fields : read(ValueSchema.JSON, json);
    problem = fields == null && given == null ? framing.unsupported() : null;
    return fields;
  }

  private static boolean startsWith(byte[] bytes, int from, int to, byte[] start) {
    return to - from >= start.length
        && Arrays.equals(bytes, from, from + start.length, start, 0, start.length);
  }
}
