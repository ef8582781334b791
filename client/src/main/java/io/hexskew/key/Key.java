package io.hexskew.key;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hexskew.key.KeyLocator.Place;
import io.hexskew.key.grid.Grid;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A record key that holds a cell, in any of the forms that producers use. */
public final class Key {
  private final byte[] bytes;
  private final Place place;

  Key(byte[] bytes, Place place) {
    this.bytes = bytes;
    this.place = place;
  }

  /** {@link KeySpace#cellOf} on H3. */
  public static long cellOf(@Nullable ByteBuffer key) {
    return KeySpace.H3.cellOf(key);
  }

  /** {@link KeySpace#parse} on H3. */
  public static @Nullable Key parse(byte @Nullable [] bytes) {
    return KeySpace.H3.parse(bytes);
  }

  public long cell() {
    return place.cell;
  }

  /** The form's name, as {@code inspect} and {@code routing.json} give it. */
  public String form() {
    if (place.wrapper != null) {
      return place.wrapper;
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
    switch (place.encoding) {
      case TEXT:
        return (Grid.of(cell()) == Grid.H3 ? "hex" : "text") + (upperCase() ? "-upper" : "");
      case DECIMAL:
        return "decimal";
      case LONG_BE:
        return "long-be";
      default:
        return "long-le";
    }
  }

  /**
   * What follows the cell and its separator, as {@code 3} in {@code CELL#3}; null if nothing does.
   */
  public byte @Nullable [] suffix() {
    return place.to + 1 < place.textTo
        ? Arrays.copyOfRange(bytes, place.to + 1, place.textTo)
        : null;
  }

  /** The key that the same producer would give another cell of the grid, at any resolution. */
  public byte[] respell(long other) {
    byte[] spelled = place.encoding.write(other);
    if (upperCase()) {
      spelled = new String(spelled, US_ASCII).toUpperCase(Locale.ROOT).getBytes(US_ASCII);
    }
    // Every H3 cell is as long as any other, so a leading "0x" or zero stays.
    int from = Grid.of(other) == Grid.H3 ? place.to - spelled.length : place.from;
    int growth = spelled.length - (place.to - from);
    byte[] key =
        ByteBuffer.allocate(bytes.length + growth)
            .put(bytes, 0, from)
            .put(spelled)
            .put(bytes, place.to, bytes.length - place.to)
            .array();
    if (place.lengthUnit > 0) {
      key[place.textFrom - 1] += (byte) (growth * place.lengthUnit);
    }
    return key;
  }

  private boolean upperCase() {
    if (place.encoding == KeyEncoding.TEXT) {
      for (int i = place.from; i < place.to; i++) {
        if (bytes[i] >= 'A' && bytes[i] <= 'Z' && bytes[i] != 'X') {
          return true;
        }
      }
    }
    return false;
  }
}
