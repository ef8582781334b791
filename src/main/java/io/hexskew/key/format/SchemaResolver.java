package io.hexskew.key.format;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Finds the schema that a key or a value names in Confluent's framing. Not thread-safe. */
final class SchemaResolver {
  private final RegistryAccess registry;
  private final RecordPart part;
  private final SchemaCache cache;

  /** Neighbouring records nearly always name the same schema, in these same bytes. */
  private byte[] lastId = new byte[0];

  private ValueSchema lastSchema = ValueSchema.JSON;
  private @Nullable String problem;

  SchemaResolver(RegistryAccess registry, RecordPart part, SchemaCache cache) {
    this.registry = registry;
    this.part = part;
    this.cache = cache;
  }

  /**
   * The schema of bytes [from, to), or null where there is none to be had.
   *
   * @throws SchemaCache.Pending while it is being looked up
   */
  @Nullable ValueSchema resolve(Framing framing, byte[] bytes, int from, int to, Headers headers) {
    if (framing == Framing.CONFLUENT) {
      return resolve(bytes, from, to);
    }
    byte[] id = requireNonNull(headers.lastHeader(part.confluentHeader())).value();
    return resolve(id, 0, id.length);
  }

  /** How many bytes precede the data whose schema was last found. */
  int prefix(Framing framing) {
    return framing == Framing.CONFLUENT ? lastId.length : 0;
  }

  /** Why the last schema that was asked for is not to be had. */
  @Nullable String problem() {
    return problem;
  }

  /** The bytes start with a 0 and an id, or with a 1 and a GUID. */
  private @Nullable ValueSchema resolve(byte[] id, int from, int to) {
    problem = null;
    if (lastId.length > 0
        && Arrays.equals(id, from, Math.min(to, from + lastId.length), lastId, 0, lastId.length)) {
      return lastSchema;
    }
    ByteBuffer rest = ByteBuffer.wrap(id, from, to - from);
    String path = path(rest);
    if (path == null) {
      return null;
    }
    SchemaRegistry.Answer answer = cache.schema(registry, registry.subject(part), path);
    problem = answer.problem();
    ValueSchema file = answer.schema();
    ValueSchema schema = file == null ? null : message(file, Framing.CONFLUENT, rest);
    if (schema != null) {
      lastId = Arrays.copyOfRange(id, from, rest.position());
      lastSchema = schema;
    }
    return schema;
  }

  private static @Nullable String path(ByteBuffer id) {
    int version = id.hasRemaining() ? id.get() : -1;
    if (version == 0 && id.remaining() >= Integer.BYTES && id.getInt(id.position()) > 0) {
      return "ids/" + id.getInt();
    }
    return version == 1 && id.remaining() >= 2 * Long.BYTES
        ? "guids/" + new UUID(id.getLong(), id.getLong())
        : null;
  }

  /** In Protobuf, the message of the file that the body names first; other schemas as they are. */
  static @Nullable ValueSchema message(ValueSchema file, Framing framing, ByteBuffer body) {
    if (!file.encoding().equals("protobuf")) {
      return file;
    }
    List<Integer> indexes = framing.messageIndexes(body);
    if (indexes == null) {
      return null;
    }
    return file instanceof ProtoFiles messages ? messages.at(indexes) : file;
  }
}
