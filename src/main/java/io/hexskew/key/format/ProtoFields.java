package io.hexskew.key.format;

import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import com.google.protobuf.WireFormat.FieldType;
import io.hexskew.key.PathNode;
import io.hexskew.key.format.ProtoMessage.Field;
import it.unimi.dsi.fastutil.ints.Int2ObjectArrayMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.EnumUtils;
import org.jspecify.annotations.Nullable;

/**
 * Walks Protobuf's wire format and builds only the fields asked for. A path may spell a field as
 * the schema does or in camel case, as Protobuf's JSON does.
 */
final class ProtoFields extends BinaryFields {
  private static final Pattern SNAKE = Pattern.compile("_+(.)");

  private final Plan plan;

  /** The wanted fields of one message at one place, by number. */
  private final class Plan {
    private final Int2ObjectMap<Wanted> wanted = new Int2ObjectArrayMap<>();
    private final List<Wanted> all = new ArrayList<>();

    Plan(ProtoMessage message, PathNode node) {
      for (Field field : message.fields()) {
        PathNode to = field.name().isEmpty() ? node : node.named(field.name());
        to = to != null ? to : node.named(camelCase(field.name()));
        if (to != null) {
          all.add(new Wanted(field, to));
          wanted.put(field.number(), all.get(all.size() - 1));
        }
      }
    }

    void read(CodedInputStream in) throws IOException {
      for (Wanted field : all) {
        field.begin();
      }
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        Wanted field = wanted.get(WireFormat.getTagFieldNumber(tag));
        if (field != null) {
          field.read(in, tag);
        } else if (!in.skipField(tag)) {
          throw new IOException("a group ends that did not begin");
        }
      }
    }
  }

  private final class Wanted {
    private final Field field;
    private final PathNode node;

    /** Null for a message, known or not. */
    private final @Nullable FieldType scalar;

    private final Map<PathNode, Plan> plans = new HashMap<>();
    private int items;

    Wanted(Field field, PathNode node) {
      this.field = field;
      this.node = node;
      boolean builtIn =
          field.message() == null && field.type().equals(field.type().toLowerCase(Locale.ROOT));
      scalar = builtIn ? EnumUtils.getEnumIgnoreCase(FieldType.class, field.type()) : null;
    }

    /** A consumer reads an omitted number as zero, which is how a failed fix reaches 0°, 0°. */
    void begin() {
      items = 0;
      if (field.shape() == Field.Shape.IMPLICIT && scalar != null && scalar.isPackable()) {
        take(node, field.constants().containsKey(0) ? field.constants().get(0) : 0);
      }
    }

    void read(CodedInputStream in, int tag) throws IOException {
      int wireType = WireFormat.getTagWireType(tag);
      if (scalar != null && wireType == scalar.getWireType()) {
        takeScalar(in, next());
        return;
      }
      if (wireType != WIRETYPE_LENGTH_DELIMITED
          || (scalar != null && field.shape() != Field.Shape.REPEATED)) {
        throw new IOException("a field is not of its declared type");
      }
      int outer = in.pushLimit(in.readRawVarint32());
      if (field.shape() == Field.Shape.MAP) {
        entry(in);
      } else if (scalar != null) {
        while (!in.isAtEnd()) {
          takeScalar(in, next());
        }
      } else {
        message(in, next());
      }
      in.skipRawBytes(in.getBytesUntilLimit());
      in.popLimit(outer);
    }

    private @Nullable PathNode next() {
      return field.shape() == Field.Shape.REPEATED ? node.at(items++) : node;
    }

    private void message(CodedInputStream in, @Nullable PathNode at) throws IOException {
      ProtoMessage type = field.message();
      if (at != null && type != null) {
        plans.computeIfAbsent(at, unused -> new Plan(type, at)).read(in);
      }
    }

    /** Every writer puts an entry's key first. */
    private void entry(CodedInputStream in) throws IOException {
      if (in.readTag() == (1 << 3 | WIRETYPE_LENGTH_DELIMITED)) {
        byte[] key = in.readByteArray();
        message(in, node.named(key, 0, key.length));
      }
    }

    private void takeScalar(CodedInputStream in, @Nullable PathNode at) throws IOException {
      Object value =
          switch (requireNonNull(scalar)) {
            case DOUBLE -> Double.valueOf(in.readDouble());
            case FLOAT -> Float.valueOf(in.readFloat());
            case INT32, INT64 -> Long.valueOf(in.readInt64());
            case UINT32, UINT64 -> Long.toUnsignedString(in.readUInt64());
            case SINT32, SINT64 -> Long.valueOf(in.readSInt64());
            case FIXED64 -> Long.toUnsignedString(in.readFixed64());
            case SFIXED64 -> Long.valueOf(in.readSFixed64());
            case FIXED32 -> Integer.toUnsignedString(in.readFixed32());
            case SFIXED32 -> Integer.valueOf(in.readSFixed32());
            case BOOL -> Boolean.valueOf(in.readBool());
            case STRING -> in.readString();
            case ENUM -> constant(in.readEnum());
            case BYTES, MESSAGE, GROUP -> Base64.getEncoder().encodeToString(in.readByteArray());
          };
      if (at != null) {
        take(at, value);
      }
    }

    private String constant(int number) {
      return field.constants().getOrDefault(number, String.valueOf(number));
    }
  }

  ProtoFields(ProtoMessage message, List<String> paths) {
    super(paths);
    plan = new Plan(message, root());
  }

  @Override
  boolean walk(byte[] bytes, int from, int to) throws IOException {
    plan.read(CodedInputStream.newInstance(bytes, from, to - from));
    return true;
  }

  private static String camelCase(String name) {
    return SNAKE.matcher(name).replaceAll(found -> found.group(1).toUpperCase(Locale.ROOT));
  }
}
