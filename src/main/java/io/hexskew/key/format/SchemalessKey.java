package io.hexskew.key.format;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.ByteUtils;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Reads an Avro or Protobuf key whose schema is not at hand. Keys are nearly always a few strings
 * and whole numbers, which can be told apart without one. Anything else gives null.
 */
final class SchemalessKey {
  /** Random bytes read as many numbers, and seldom as a few. */
  private static final int MOST_FIELDS = 6;

  /** The tags of Protobuf's fields 1 to 3 are below this, and no text starts with one. */
  private static final int FIRST_PRINTABLE = 0x20;

  private static final int DEEPEST = 3;

  private SchemalessKey() {}

  /** A string, a number, a list of Avro's fields, or a map of Protobuf's by their numbers. */
  static @Nullable Object read(ByteBuffer body, Framing framing) {
    ByteBuffer message = body.duplicate();
    Object protobuf =
        framing.messageIndexes(message) == null ? null : protobuf(ByteString.copyFrom(message), 0);
    Object avro = avro(body.duplicate());
    if (framing == Framing.NONE) {
      // Most bytes are valid Avro numbers, so with nothing to say that it is Avro, only text is.
      return avro instanceof String ? avro : protobuf;
    }
    return protobuf == null || avro instanceof String ? avro : protobuf;
  }

  static boolean isPrintable(String text) {
    return text.chars().noneMatch(c -> c == '\uFFFD' || Character.isISOControl(c));
  }

  private static @Nullable Object avro(ByteBuffer in) {
    List<Object> fields = new ArrayList<>();
    try {
      while (in.hasRemaining() && fields.size() < MOST_FIELDS) {
        long number = ByteUtils.readVarlong(in);
        String text = number > 0 && number <= in.remaining() ? Utils.utf8(in, (int) number) : "\0";
        if (!isPrintable(text)) {
          fields.add(number);
        } else if (number == 1) {
          // One letter, or else an optional number: there is no telling.
          return null;
        } else {
          fields.add(text);
          in.position(in.position() + (int) number);
        }
      }
    } catch (BufferUnderflowException | IllegalArgumentException damaged) {
      return null;
    }
    if (in.hasRemaining() || fields.isEmpty()) {
      return null;
    }
    // An optional value follows its branch of the union.
    boolean optional = fields.size() == 2 && List.<Object>of(0L, 1L).contains(fields.get(0));
    return fields.size() == 1 || optional ? fields.get(fields.size() - 1) : fields;
  }

  private static @Nullable Object protobuf(ByteString message, int depth) {
    if (message.isEmpty() || (message.byteAt(0) & 0xFF) >= FIRST_PRINTABLE || depth > DEEPEST) {
      return null;
    }
    Map<Integer, UnknownFieldSet.Field> found;
    try {
      found = UnknownFieldSet.parseFrom(message).asMap();
    } catch (InvalidProtocolBufferException damaged) {
      return null;
    }
    Map<Integer, Object> fields = new LinkedHashMap<>();
    for (Map.Entry<Integer, UnknownFieldSet.Field> field : found.entrySet()) {
      Object value = value(field.getValue(), depth);
      if (value == null || field.getKey() > 2 * MOST_FIELDS) {
        return null;
      }
      fields.put(field.getKey(), value);
    }
    return fields.size() == 1 ? fields.values().iterator().next() : fields;
  }

  private static @Nullable Object value(UnknownFieldSet.Field field, int depth) {
    List<Object> values = new ArrayList<>(field.getVarintList());
    for (ByteString bytes : field.getLengthDelimitedList()) {
      String text = bytes.toStringUtf8();
      Object value = isPrintable(text) ? text : protobuf(bytes, depth + 1);
      if (value == null) {
        return null;
      }
      values.add(value);
    }
    return values.isEmpty() ? null : values.size() == 1 ? values.get(0) : values;
  }
}
