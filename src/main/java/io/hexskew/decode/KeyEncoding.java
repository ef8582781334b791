package io.hexskew.decode;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hexskew.grid.Cells;
import java.nio.ByteBuffer;

/** The ways in which the cell itself is spelled inside a key. */
enum KeyEncoding {
  HEX,
  DECIMAL,
  LONG_BE,
  LONG_LE,
  /** Avro's zigzag varint. */
  VARINT;

  private static final byte[] HEX_DIGITS = new byte[256];

  static {
    for (int c = 0; c < HEX_DIGITS.length; c++) {
      HEX_DIGITS[c] = (byte) (c < 128 ? Character.digit(c, 16) : -1);
    }
  }

  /** The valid cell that bytes [from, to) spell in this encoding, or {@link Cells#NONE}. */
  long read(ByteBuffer key, int from, int to) {
    long value =
        switch (this) {
          case HEX -> hex(key, from, to);
          case DECIMAL -> decimal(key, from, to);
          case LONG_BE -> to - from == Long.BYTES ? unlessAnId(key.getLong(from)) : Cells.NONE;
          case LONG_LE ->
              to - from == Long.BYTES
                  ? unlessAnId(Long.reverseBytes(key.getLong(from)))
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
    long value = 0;
    int bad = 0;
    for (; at < to; at++) {
      int digit = HEX_DIGITS[key.get(at) & 0xFF];
      bad |= digit;
      value = (value << 4) | digit;
    }
    return bad < 0 ? Cells.NONE : value;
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
