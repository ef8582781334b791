package io.hexskew.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.model.Words;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import org.apache.kafka.common.utils.ByteUtils;

/** Every way of writing a cell as a key, spelled with none of the code that reads them. */
public enum KeyForms {
  HEX,
  HEX_UPPER,
  DECIMAL,
  LONG_BE,
  LONG_LE,
  JSON_QUOTED,
  SALTED_HASH,
  SALTED_COLON,
  SALTED_BAR,
  PREFIXED,
  AVRO_STRING,
  AVRO_LONG;

  /** The name that {@code inspect} gives it. */
  public String label() {
    return Words.name(this).replaceFirst("salted.*", "salted").replace('_', '-');
  }

  public byte[] spell(long cell) {
    String hex = Long.toHexString(cell);
    return switch (this) {
      case HEX -> text(hex);
      case HEX_UPPER -> text(hex.toUpperCase(Locale.ROOT));
      case DECIMAL -> text(Long.toString(cell));
      case LONG_BE -> ByteBuffer.allocate(8).putLong(cell).array();
      case LONG_LE -> ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(cell).array();
      case JSON_QUOTED -> text('"' + hex + '"');
      case SALTED_HASH -> text(hex + "#3");
      case SALTED_COLON -> text(hex + ":3");
      case SALTED_BAR -> text(hex + "|3");
      case PREFIXED -> text("7:" + hex);
      case AVRO_STRING -> avro(hex.length(), text(hex));
      case AVRO_LONG -> avro(cell, new byte[0]);
    };
  }

  /** Kafka's varlong is Avro's long. */
  private static byte[] avro(long number, byte[] rest) {
    ByteBuffer key =
        ByteBuffer.allocate(5 + ByteUtils.sizeOfVarlong(number) + rest.length)
            .put((byte) 0)
            .putInt(42);
    ByteUtils.writeVarlong(number, key);
    return key.put(rest).array();
  }

  private static byte[] text(String key) {
    return key.getBytes(UTF_8);
  }
}
