package io.hexskew.key.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.JsonPaths;
import io.hexskew.key.PathNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Walks Avro's binary encoding and builds only the fields asked for. A path ignores unions. */
final class AvroFields extends BinaryFields {
  private final Schema schema;
  private BinaryDecoder in = DecoderFactory.get().binaryDecoder(new byte[0], null);

  /**
   * A damaged length must cost no more than the value is long, so items and bytes count against
   * this.
   */
  private long budget;

  /** Records may take no bytes at all, so their number is bounded too. */
  private long records;

  AvroFields(Schema schema, List<String> paths) {
    super(paths);
    this.schema = schema;
  }

  @Override
  boolean walk(byte[] bytes, int from, int to) throws IOException {
    in = DecoderFactory.get().binaryDecoder(bytes, from, to - from, in);
    budget = 2L * (to - from);
    records = (long) JsonPaths.MAX_DEPTH * (to - from + 1);
    try {
      // The empty path stands for a value that is one scalar.
      PathNode whole = root().named("");
      value(schema, whole != null ? whole : root(), 0);
    } catch (AvroRuntimeException | IndexOutOfBoundsException | UnsupportedOperationException e) {
      throw new IOException(e);
    }
    return in.isEnd();
  }

  /** A null node leads to no path. */
  private void value(Schema type, @Nullable PathNode node, int depth) throws IOException {
    if (depth > JsonPaths.MAX_DEPTH) {
      throw new IOException("nested too deeply");
    }
    switch (type.getType()) {
      case RECORD -> {
        if (--records < 0) {
          throw new IOException("too many empty records");
        }
        for (Schema.Field field : type.getFields()) {
          value(field.schema(), node == null ? null : node.named(field.name()), depth + 1);
        }
      }
      case UNION -> value(type.getTypes().get(in.readIndex()), node, depth);
      case ARRAY, MAP -> items(type, node, depth + 1);
      case STRING, BYTES -> bytes(type, spend(in.readLong()), node);
      case FIXED -> bytes(type, spend(type.getFixedSize()), node);
      case NULL -> {}
      default -> {
        Object scalar = scalar(type);
        if (node != null) {
          take(node, scalar);
        }
      }
    }
  }

  private Object scalar(Schema type) throws IOException {
    return switch (type.getType()) {
      case DOUBLE -> Double.valueOf(in.readDouble());
      case FLOAT -> Float.valueOf(in.readFloat());
      case BOOLEAN -> Boolean.valueOf(in.readBoolean());
      case ENUM -> type.getEnumSymbols().get(in.readEnum());
      default -> Long.valueOf(in.readLong());
    };
  }

  /** Arrays and maps come in blocks, each behind its count; a negative one brings a size too. */
  private void items(Schema type, @Nullable PathNode node, int depth) throws IOException {
    boolean named = type.getType() == Schema.Type.MAP;
    int index = 0;
    for (long count = in.readLong(); count != 0; count = in.readLong()) {
      if (count < 0) {
        in.readLong();
      }
      for (int left = spend(Math.abs(count)); left > 0; left--, index++) {
        if (named) {
          byte[] name = fixed(spend(in.readLong()));
          value(type.getValueType(), node == null ? null : node.named(name, 0, name.length), depth);
        } else {
          value(type.getElementType(), node == null ? null : node.at(index), depth);
        }
      }
    }
  }

  private void bytes(Schema type, int length, @Nullable PathNode node) throws IOException {
    if (node == null) {
      in.skipFixed(length);
    } else if (type.getType() == Schema.Type.STRING) {
      take(node, new String(fixed(length), UTF_8));
    } else if (length > 0 && type.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      take(node, new BigDecimal(new BigInteger(fixed(length)), decimal.getScale()));
    } else {
      take(node, Base64.getEncoder().encodeToString(fixed(length)));
    }
  }

  private byte[] fixed(int length) throws IOException {
    byte[] bytes = new byte[length];
    in.readFixed(bytes);
    return bytes;
  }

  private int spend(long amount) throws IOException {
    if (amount < 0 || amount > budget) {
      throw new IOException("a length runs past the end");
    }
    budget -= amount;
    return (int) amount;
  }
}
