package io.hexskew.key;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The ways in which the cell itself is spelled inside a key. */
enum KeyEncoding {
  /** As {@link Grid#text} has it. */
  TEXT,
  DECIMAL,
  LONG_BE,
  LONG_LE,
  /** Protobuf's. */
  VARINT,
  /** Avro's varint. */
  ZIGZAG;

  /** Times this, a byte stands in all eight bytes of a long. */
  private static final long EACH = 0x0101_0101_0101_0101L;

  private static final long TOP_BITS = EACH << 7;

  /** By two bytes, their value as hex digits, or -1. */
  private static final short[] TWO_DIGITS = twoDigits();

  private static final long MOST_BEFORE_A_DIGIT = Long.divideUnsigned(-1, 10) - 1;

  /** The valid cell that bytes [from, to) spell in this encoding, or {@link Cells#NONE}. */
  long read(Grid grid, ByteBuffer key, int from, int to) {
    if (this == TEXT) {
      return text(grid, key, from, to);
    }
    long number = number(key, from, to);
    boolean eightBytes = this == LONG_BE || this == LONG_LE;
    return grid.ofNumber(eightBytes && grid == Grid.H3 ? unlessAnId(number) : number);
  }

  /** The same for {@link #TEXT}, which most keys are in. */
  static long text(Grid grid, ByteBuffer key, int from, int to) {
    if (grid == Grid.H3) {
      return grid.ofNumber(hex(key, from, to));
    }
    return to - from > grid.maxResolution() ? Cells.NONE : grid.parse(ascii(key, from, to));
  }

  byte[] write(long cell) {
    long number = Grid.of(cell).number(cell);
    switch (this) {
      case TEXT:
        return Grid.of(cell) == Grid.H3 ? hex(number) : Cells.text(cell).getBytes(US_ASCII);
      case DECIMAL:
        return Long.toUnsignedString(number).getBytes(US_ASCII);
      case LONG_BE:
        return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
      case LONG_LE:
        return ByteBuffer.allocate(Long.BYTES).putLong(Long.reverseBytes(number)).array();
      case VARINT:
        return varint(number);
      default:
        return varint((number << 1) ^ (number >> 63));
    }
  }

  private long number(ByteBuffer key, int from, int to) {
    switch (this) {
      case DECIMAL:
        return decimal(key, from, to);
      case LONG_BE:
        return to - from == Long.BYTES ? bigEndian(key, from) : Cells.NONE;
      case LONG_LE:
        return to - from == Long.BYTES ? Long.reverseBytes(bigEndian(key, from)) : Cells.NONE;
      case VARINT:
        return varint(key, from, to);
      default:
        long zigzag = varint(key, from, to);
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }
  }

  /** Whether one of a long's bytes is this character. */
  static boolean holds(long bytes, char wanted) {
    long zeroThere = bytes ^ (wanted * EACH);
    return ((zeroThere - EACH) & ~zeroThere & TOP_BITS) != 0;
  }

  /**
   * Whether a key that holds an H3 cell is just its lower-case digits. Those all have the bit 0x20,
   * which capitals lack, as does a cell's top byte in any binary form.
   */
  static boolean isBareHex(byte[] key) {
    ByteBuffer bytes = ByteBuffer.wrap(key);
    return key.length == 15 && (~(bytes.getLong(0) & bytes.getLong(7)) & (0x20 * EACH)) == 0;
  }

  /** Whether all of a long's bytes are ASCII, and none is below a space. */
  static boolean isPrintable(long bytes) {
    return between(bytes, ' ', (char) 0x7F) == TOP_BITS;
  }

  private static String ascii(ByteBuffer key, int from, int to) {
    byte[] text = new byte[to - from];
    for (int i = 0; i < text.length; i++) {
      text[i] = key.get(from + i);
    }
    return new String(text, US_ASCII);
  }

  /**
   * Read backwards, one small id in 4,096 is a valid cell: 61,448 is 0x08f0000000000000. Of real
   * cells, only one in six million at resolution 15 ends in as many zeros.
   */
  private static long unlessAnId(long value) {
    return (value & 0xFF_FFFF) == 0 ? Cells.NONE : value;
  }

  /** Fifteen digits, after an optional "0x" and an optional leading zero. */
  private static long hex(ByteBuffer key, int from, int to) {
    int at = from;
    if (to - at > 16 && key.get(at) == '0' && (key.get(at + 1) | 0x20) == 'x') {
      at += 2;
    }
    if (to - at != 15 && to - at != 16) {
      return Cells.NONE;
    }
    long head = bigEndian(key, at);
    long high = eightDigits(to - at == 16 ? head : ((long) '0' << 56) | (head >>> 8));
    long low = eightDigits(bigEndian(key, to - Long.BYTES));
    return (high | low) < 0 ? Cells.NONE : (high << 32) | low;
  }

  /** The value of the hex digits in a long's bytes; negative where one is none. */
  private static long eightDigits(long text) {
    return ((long) TWO_DIGITS[(char) (text >>> 48)] << 24)
        | (TWO_DIGITS[(char) (text >>> 32)] << 16)
        | (TWO_DIGITS[(char) (text >>> 16)] << 8)
        | TWO_DIGITS[(char) text];
  }

  private static short[] twoDigits() {
    short[] values = new short[1 << Character.SIZE];
    Arrays.fill(values, (short) -1);
    char[] digits = "0123456789abcdefABCDEF".toCharArray();
    for (char first : digits) {
      for (char second : digits) {
        values[(first << 8) | second] =
            (short) (16 * Character.digit(first, 16) + Character.digit(second, 16));
      }
    }
    return values;
  }

  /** The fifteen digits of an H3 cell. */
  private static byte[] hex(long cell) {
    return ByteBuffer.allocate(15)
        .putLong(0, spelled(cell >>> 28))
        .putLong(7, spelled(cell & 0xFFFF_FFFFL))
        .array();
  }

  /** The inverse of {@link #eightDigits}, in lower case. */
  private static long spelled(long value) {
    long digits = (value | (value << 16)) & 0x0000_FFFF_0000_FFFFL;
    digits = (digits | (digits << 8)) & 0x00FF_00FF_00FF_00FFL;
    digits = (digits | (digits << 4)) & (0x0F * EACH);
    long letters = ((digits + 6 * EACH) >>> 4) & EACH;
    return digits + '0' * EACH + letters * ('a' - '0' - 10);
  }

  /** The top bit of each ASCII byte that lies from {@code first} to {@code last}. */
  private static long between(long text, char first, char last) {
    return (text + (0x80 - first) * EACH) & ~(text + (0x7F - last) * EACH) & TOP_BITS;
  }

  private static long bigEndian(ByteBuffer key, int at) {
    return key.order() == ByteOrder.BIG_ENDIAN
        ? key.getLong(at)
        : Long.reverseBytes(key.getLong(at));
  }

  /** No cell has under 17 digits. Java writes half of S2's with a minus sign. */
  private static long decimal(ByteBuffer key, int from, int to) {
    if (to - from < 17 || to - from > 20) {
      return Cells.NONE;
    }
    boolean negative = key.get(from) == '-';
    long value = 0;
    for (int at = negative ? from + 1 : from; at < to; at++) {
      int digit = key.get(at) - '0';
      if (digit < 0
          || digit > 9
          || (value == 0 && digit == 0)
          || Long.compareUnsigned(value, MOST_BEFORE_A_DIGIT) > 0) {
        return Cells.NONE;
      }
      value = value * 10 + digit;
    }
    return negative ? -value : value;
  }

  /** A cell takes nine bytes, or in S2 ten. */
  private static long varint(ByteBuffer key, int from, int to) {
    if (to - from != 9 && to - from != 10) {
      return Cells.NONE;
    }
    long value = 0;
    for (int at = from; at < to; at++) {
      byte part = key.get(at);
      if (at + 1 < to ? part >= 0 : part <= 0 || (at - from == 9 && part > 1)) {
        return Cells.NONE;
      }
      value |= (long) (part & 0x7F) << (7 * (at - from));
    }
    return value;
  }

  private static byte[] varint(long value) {
    byte[] bytes = new byte[(Long.SIZE - Long.numberOfLeadingZeros(value) + 6) / 7];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (((value >>> (7 * i)) & 0x7F) | (i + 1 < bytes.length ? 0x80 : 0));
    }
    return bytes;
  }
}
