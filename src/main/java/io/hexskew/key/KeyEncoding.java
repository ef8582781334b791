package io.hexskew.key;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hexskew.key.grid.Cells;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The ways in which the cell itself is spelled inside a key. */
enum KeyEncoding {
  HEX,
  DECIMAL,
  LONG_BE,
  LONG_LE,
  /** Avro's zigzag varint. */
  VARINT;

  /** Times this, a byte stands in all eight bytes of a long. */
  private static final long EACH = 0x0101_0101_0101_0101L;

  private static final long TOP_BITS = EACH << 7;

  /** The valid cell that bytes [from, to) spell in this encoding, or {@link Cells#NONE}. */
  long read(ByteBuffer key, int from, int to) {
    long value =
        switch (this) {
          case HEX -> hex(key, from, to);
          case DECIMAL -> decimal(key, from, to);
          case LONG_BE -> to - from == Long.BYTES ? unlessAnId(bigEndian(key, from)) : Cells.NONE;
          case LONG_LE ->
              to - from == Long.BYTES
                  ? unlessAnId(Long.reverseBytes(bigEndian(key, from)))
                  : Cells.NONE;
          case VARINT -> varint(key, from, to);
        };
    return Cells.isValid(value) ? value : Cells.NONE;
  }

  /** Spells a cell. Every cell takes the same number of bytes. */
  byte[] write(long cell) {
    return switch (this) {
      case HEX -> Cells.hex(cell).getBytes(US_ASCII);
      case DECIMAL -> Long.toString(cell).getBytes(US_ASCII);
      case LONG_BE -> ByteBuffer.allocate(Long.BYTES).putLong(cell).array();
      case LONG_LE -> LONG_BE.write(Long.reverseBytes(cell));
      case VARINT -> {
        byte[] bytes = new byte[9];
        for (int i = 0; i < bytes.length; i++) {
          bytes[i] = (byte) ((((cell << 1) >>> (7 * i)) & 0x7F) | (i < 8 ? 0x80 : 0));
        }
        yield bytes;
      }
    };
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

  /**
   * The value of the hex digits in a long's bytes, or -1. All eight are read at once, since a loop
   * over a key costs more than counting its record does.
   */
  private static long eightDigits(long text) {
    long letters = between(text | (0x20 * EACH), 'a', 'f');
    if (((between(text, '0', '9') | letters) & ~text) != TOP_BITS) {
      return -1;
    }
    long value = (text & (0x0F * EACH)) + (letters >>> 7) * 9;
    value = (value | (value >>> 4)) & 0x00FF_00FF_00FF_00FFL;
    value = (value | (value >>> 8)) & 0x0000_FFFF_0000_FFFFL;
    return (value | (value >>> 16)) & 0xFFFF_FFFFL;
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

  private static long decimal(ByteBuffer key, int from, int to) {
    if (to - from != 18) {
      return Cells.NONE;
    }
    long value = 0;
    for (int at = from; at < to; at++) {
      int digit = key.get(at) - '0';
      if (digit < 0 || digit > 9) {
        return Cells.NONE;
      }
      value = value * 10 + digit;
    }
    return value;
  }

  private static long varint(ByteBuffer key, int from, int to) {
    if (to - from != 9) {
      return Cells.NONE;
    }
    long zigzag = 0;
    for (int i = 0; i < 9; i++) {
      byte part = key.get(from + i);
      if ((part < 0) != (i < 8)) {
        return Cells.NONE;
      }
      zigzag |= (long) (part & 0x7F) << (7 * i);
    }
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }
}
