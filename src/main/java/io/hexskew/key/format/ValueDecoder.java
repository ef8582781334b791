package io.hexskew.key.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.FieldReader;
import io.hexskew.key.JsonPaths;
import io.hexskew.key.ValueSample;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.ByteUtils;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Reads some paths from values in whichever encoding each has: by the schema that it names, by the
 * user's schema, or as JSON. Not thread-safe.
 */
public final class ValueDecoder {
  public static final String SCHEMA_ID_HEADER = "__value_schema_id";

  /** A zero byte and a schema id. */
  private static final int PREFIX = 5;

  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final int MOST_READERS = 1000;

  private final List<String> paths;
  private final @Nullable RegistryAccess registry;
  private final @Nullable ValueSchema given;
  private final SchemaCache cache;
  private final IdentityHashMap<ValueSchema, FieldReader> readers = new IdentityHashMap<>();

  /** Neighbouring records nearly always name the same schema, in these same bytes. */
  private byte[] lastId = new byte[0];

  private ValueSchema lastNamed = ValueSchema.JSON;

  // The last value that was read.
  private ValueSchema schema = ValueSchema.JSON;
  private byte[] bytes = new byte[0];
  private int from;
  private int to;

  /** The paths must be distinct. */
  public ValueDecoder(DecodingConfig config, List<String> paths, SchemaCache cache) {
    this.paths = paths;
    this.registry = config.registry();
    this.given = config.valueSchema() == null ? null : config.valueSchema().parse();
    this.cache = cache;
  }

  /**
   * The fields of the buffer's remaining bytes, until the next call. Null for a value that is not
   * well formed to its end, or is past {@link JsonPaths#MAX_BYTES} or {@link JsonPaths#MAX_DEPTH}.
   *
   * @throws SchemaCache.Pending while its schema is being looked up
   */
  public @Nullable FieldReader read(@Nullable ByteBuffer value, Headers headers) {
    if (value == null || value.remaining() > JsonPaths.MAX_BYTES) {
      return null;
    }
    bytes = value.hasArray() ? value.array() : Utils.toArray(value);
    int start = value.hasArray() ? value.arrayOffset() + value.position() : 0;
    to = start + value.remaining();
    boolean prefixed = to - start >= PREFIX && bytes[start] == 0;
    Header header = registry == null ? null : headers.lastHeader(SCHEMA_ID_HEADER);
    FieldReader fields = null;
    if (registry != null && header != null && header.value() != null) {
      ValueSchema named = named(registry, header.value(), 0, header.value().length);
      return named == null ? null : read(named, start);
    } else if (given != null && !(prefixed && registry != null)) {
      fields = read(given, start);
      fields = fields == null && prefixed ? readPastPrefix(given, start) : fields;
    } else if (registry != null && prefixed) {
      ValueSchema named = named(registry, bytes, start, to);
      return named == null ? null : read(named, start + lastId.length);
    }
    return fields != null ? fields : read(ValueSchema.JSON, prefixed ? start + PREFIX : start);
  }

  /** Whether a value looks as a registry's serializers write it. */
  public static boolean namesASchema(ByteBuffer value, Headers headers) {
    return headers.lastHeader(SCHEMA_ID_HEADER) != null
        || (value.remaining() >= PREFIX && value.get(value.position()) == 0);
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
      sample.addColumns(row);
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

  private @Nullable FieldReader readPastPrefix(ValueSchema file, int start) {
    ByteBuffer rest = ByteBuffer.wrap(bytes, start + PREFIX, to - start - PREFIX);
    ValueSchema chosen = chosen(file, rest);
    return chosen == null ? null : read(chosen, rest.position());
  }

  /** The schema whose id, or whose GUID behind a 1, starts these bytes. */
  private @Nullable ValueSchema named(RegistryAccess in, byte[] id, int start, int end) {
    if (lastId.length > 0 && startsWith(id, start, end, lastId)) {
      return lastNamed;
    }
    ByteBuffer rest = ByteBuffer.wrap(id, start, end - start);
    int version = rest.hasRemaining() ? rest.get() : -1;
    ValueSchema file = null;
    if (version == 0 && rest.remaining() >= Integer.BYTES && rest.getInt(rest.position()) >= 0) {
      file = cache.schema(in, "ids/" + rest.getInt());
    } else if (version == 1 && rest.remaining() >= 2 * Long.BYTES) {
      file = cache.schema(in, "guids/" + new UUID(rest.getLong(), rest.getLong()));
    }
    ValueSchema chosen = file == null ? null : chosen(file, rest);
    if (chosen != null) {
      lastId = Arrays.copyOfRange(id, start, rest.position());
      lastNamed = chosen;
    }
    return chosen;
  }

  /** In Protobuf, a counted list of indexes follows the id and says which message it is. */
  private static @Nullable ValueSchema chosen(ValueSchema file, ByteBuffer rest) {
    if (!file.encoding().equals("protobuf")) {
      return file;
    }
    List<Integer> indexes = new ArrayList<>();
    try {
      for (int left = rest.hasRemaining() ? ByteUtils.readVarint(rest) : 0; left > 0; left--) {
        indexes.add(ByteUtils.readVarint(rest));
      }
    } catch (BufferUnderflowException | IllegalArgumentException damaged) {
      return null;
    }
    return file instanceof ProtoFiles messages ? messages.at(indexes) : file;
  }

  private static boolean startsWith(byte[] bytes, int from, int to, byte[] start) {
    return to - from >= start.length
        && Arrays.equals(bytes, from, from + start.length, start, 0, start.length);
  }
}
