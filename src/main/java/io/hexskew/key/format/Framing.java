package io.hexskew.key.format;

import io.hexskew.key.JsonPaths;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.InflaterInputStream;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.ByteUtils;
import org.jspecify.annotations.Nullable;

/** How a schema registry's serializer marks a key or a value with the id of its schema. */
enum Framing {
  NONE(0),
  /** A zero byte and an id of four bytes. */
  CONFLUENT(5),
  CONFLUENT_HEADER(0),
  /** A zero byte and an id of eight bytes, which reads as Confluent's id 0. No schema has that. */
  APICURIO(9),
  APICURIO_HEADER(0),
  /** A version byte, a compression byte and a UUID. */
  GLUE(18);

  private static final int GLUE_VERSION = 3;
  private static final int GLUE_ZLIB = 5;

  private final int prefix;

  Framing(int prefix) {
    this.prefix = prefix;
  }

  /** That of bytes [from, to). Bytes that only look framed are told apart by failing to decode. */
  static Framing of(RecordPart part, byte[] bytes, int from, int to, Headers headers) {
    Header confluent = headers.lastHeader(part.confluentHeader());
    if (confluent != null && confluent.value() != null) {
      return CONFLUENT_HEADER;
    }
    if (headers.lastHeader(part.apicurioGlobalId()) != null
        || headers.lastHeader(part.apicurioContentId()) != null) {
      return APICURIO_HEADER;
    }
    if (to - from >= CONFLUENT.prefix && bytes[from] == 0) {
      boolean idIsZero =
          (bytes[from + 1] | bytes[from + 2] | bytes[from + 3] | bytes[from + 4]) == 0;
      return !idIsZero ? CONFLUENT : to - from >= APICURIO.prefix ? APICURIO : NONE;
    }
    return to - from >= GLUE.prefix
            && bytes[from] == GLUE_VERSION
            && (bytes[from + 1] == 0 || bytes[from + 1] == GLUE_ZLIB)
        ? GLUE
        : NONE;
  }

  boolean isConfluent() {
    return this == CONFLUENT || this == CONFLUENT_HEADER;
  }

  /** What follows the id in bytes [from, to), inflated if need be; null where that fails. */
  @Nullable ByteBuffer body(byte[] bytes, int from, int to) {
    if (this != GLUE || bytes[from + 1] != GLUE_ZLIB) {
      return ByteBuffer.wrap(bytes, from + prefix, to - from - prefix);
    }
    try (InputStream in =
        new InflaterInputStream(
            new ByteArrayInputStream(bytes, from + prefix, to - from - prefix))) {
      byte[] inflated = in.readNBytes(JsonPaths.MAX_BYTES);
      return in.read() < 0 ? ByteBuffer.wrap(inflated) : null;
    } catch (IOException damaged) {
      return null;
    }
  }

  /**
   * Steps over what precedes a Protobuf message to say which of its file it is: Confluent's counted
   * list of indexes, Apicurio's name or Glue's number.
   *
   * @return Confluent's indexes, or none; null for damaged bytes
   */
  @Nullable List<Integer> messageIndexes(ByteBuffer body) {
    List<Integer> indexes = new ArrayList<>();
    try {
      switch (this) {
        case CONFLUENT -> {
          for (int left = body.hasRemaining() ? ByteUtils.readVarint(body) : 0; left > 0; left--) {
            indexes.add(ByteUtils.readVarint(body));
          }
        }
        case APICURIO -> {
          int name = ByteUtils.readUnsignedVarint(body);
          body.position(body.position() + Math.max(0, name));
        }
        case GLUE -> ByteUtils.readUnsignedVarint(body);
        case NONE, CONFLUENT_HEADER, APICURIO_HEADER -> {}
      }
    } catch (BufferUnderflowException | IllegalArgumentException damaged) {
      return null;
    }
    return indexes;
  }

  /** Why values in this framing cannot be read without {@code --value-schema}, if that is so. */
  @Nullable String unsupported() {
    return switch (this) {
      case APICURIO, APICURIO_HEADER ->
          "The values have Apicurio's own framing, whose schemas hexskew cannot look up. Give their schema with --value-schema.";
      case GLUE ->
          "The values have AWS Glue's framing, whose schemas hexskew cannot look up. Give their schema with --value-schema.";
      case NONE, CONFLUENT, CONFLUENT_HEADER -> null;
    };
  }
}
