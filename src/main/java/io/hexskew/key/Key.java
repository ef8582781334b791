package io.hexskew.key;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hexskew.key.grid.Cells;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A record key that holds an H3 cell, in any of the forms that producers use. */
public final class Key {
  /** A zero byte and a schema id. */
  static final int REGISTRY_HEADER = 5;

  private final byte[] bytes;
  private final long cell;
  private final Place place;

  /** Where in a key the cell stands, and the bounds of the text around it. */
  private record Place(KeyEncoding encoding, int from, int to, int textFrom, int textTo) {
    Place(KeyEncoding encoding, int from, int to) {
      this(encoding, from, to, from, to);
    }

    long read(ByteBuffer key) {
      return encoding.read(key, from, to);
    }
  }

  private Key(byte[] bytes, long cell, Place place) {
    this.bytes = bytes;
    this.cell = cell;
    this.place = place;
  }

  /**
   * The cell in the buffer's remaining bytes, or {@link Cells#NONE}. Leaves the buffer as it is.
   */
  public static long cellOf(@Nullable ByteBuffer key) {
    if (key == null) {
      return Cells.NONE;
    }
    long plain = KeyEncoding.HEX.read(key, key.position(), key.limit());
    if (plain != Cells.NONE) {
      return plain;
    }
    Place place = locate(key, key.position(), key.limit());
    return place == null ? Cells.NONE : place.read(key);
  }

  /** Null where the key holds no valid cell. */
  public static @Nullable Key parse(byte @Nullable [] bytes) {
    if (bytes == null) {
      return null;
    }
    ByteBuffer key = ByteBuffer.wrap(bytes);
    Place place = locate(key, 0, bytes.length);
    return place == null ? null : new Key(bytes, place.read(key), place);
  }

  public long cell() {
    return cell;
  }

  /** The form's name, as {@code inspect} and {@code routing.json} give it. */
  public String form() {
    if (bytes[0] == 0) {
      return place.encoding == KeyEncoding.VARINT ? "avro-long" : "avro-string";
    }
    if (place.to < place.textTo) {
      return "salted";
    }
    if (place.from > place.textFrom) {
      return "prefixed";
    }
    if (place.from > 0) {
      return "json-quoted";
    }
    return switch (place.encoding) {
      case HEX -> upperCase() ? "hex-upper" : "hex";
      case DECIMAL -> "decimal";
      case LONG_BE -> "long-be";
      case LONG_LE, VARINT -> "long-le";
    };
  }

  /**
   * What follows the cell and its separator, as {@code 3} in {@code CELL#3}; null if nothing does.
   */
  public byte @Nullable [] suffix() {
    return place.to + 1 < place.textTo
        ? Arrays.copyOfRange(bytes, place.to + 1, place.textTo)
        : null;
  }

  /** The key that the same producer would give another cell. */
  public byte[] respell(long other) {
    byte[] spelled = place.encoding.write(other);
    if (upperCase()) {
      spelled = new String(spelled, US_ASCII).toUpperCase(Locale.ROOT).getBytes(US_ASCII);
    }
    byte[] key = bytes.clone();
    System.arraycopy(spelled, 0, key, place.to - spelled.length, spelled.length);
    return key;
  }

  private boolean upperCase() {
    return place.encoding == KeyEncoding.HEX
        && IntStream.range(place.from, place.to).anyMatch(i -> bytes[i] >= 'A' && bytes[i] <= 'F');
  }

  private static @Nullable Place locate(ByteBuffer key, int from, int to) {
    if (to - from == Long.BYTES) {
      return either(key, KeyEncoding.LONG_BE, KeyEncoding.LONG_LE, from, to, from, to);
    }
    if (to - from > REGISTRY_HEADER && key.get(from) == 0) {
      return inAvro(key, from + REGISTRY_HEADER, to);
    }
    return inText(key, from, to);
  }

  private static @Nullable Place inAvro(ByteBuffer key, int from, int to) {
    if (KeyEncoding.VARINT.read(key, from, to) != Cells.NONE) {
      return new Place(KeyEncoding.VARINT, from, to);
    }
    // A string's length comes first, doubled, seven bits a byte.
    int at = from;
    long doubled = 0;
    byte part;
    do {
      part = key.get(at);
      doubled |= (long) (part & 0x7F) << (7 * (at++ - from));
    } while (part < 0 && at < to);
    return doubled == 2L * (to - at) ? inText(key, at, to) : null;
  }

  /** The first of the parts between separators that is a cell. */
  private static @Nullable Place inText(ByteBuffer key, int from, int to) {
    int quotes = to - from > 2 && key.get(from) == '"' && key.get(to - 1) == '"' ? 1 : 0;
    int textFrom = from + quotes;
    int textTo = to - quotes;
    int part = textFrom;
    for (int at = textFrom; at <= textTo; at++) {
      if (at == textTo || isSeparator(key.get(at))) {
        Place place = either(key, KeyEncoding.HEX, KeyEncoding.DECIMAL, part, at, textFrom, textTo);
        if (place != null) {
          return place;
        }
        part = at + 1;
      }
    }
    return null;
  }

  private static @Nullable Place either(
      ByteBuffer key,
      KeyEncoding first,
      KeyEncoding second,
      int from,
      int to,
      int textFrom,
      int textTo) {
    if (first.read(key, from, to) != Cells.NONE) {
      return new Place(first, from, to, textFrom, textTo);
    }
    return second.read(key, from, to) == Cells.NONE
        ? null
        : new Place(second, from, to, textFrom, textTo);
  }

  private static boolean isSeparator(byte b) {
    return b == '#' || b == ':' || b == '|';
  }
}
