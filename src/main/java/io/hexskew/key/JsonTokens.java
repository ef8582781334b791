package io.hexskew.key;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Steps over JSON's tokens in bytes that end at {@code end}. Each method takes the position of a
 * token's first byte and returns the position after its last, or {@link #BAD}.
 */
final class JsonTokens {
  /** Past any end, so that a fault reads as input that has run out. */
  static final int BAD = Integer.MAX_VALUE;

  /** With those that Python writes for numbers that JSON lacks. */
  private static final byte[][] WORDS =
      Stream.of("null", "true", "false", "NaN", "Infinity", "-Infinity")
          .map(word -> word.getBytes(US_ASCII))
          .toArray(byte[][]::new);

  private JsonTokens() {}

  static boolean is(byte[] json, int at, int end, char wanted) {
    return at < end && json[at] == wanted;
  }

  static int space(byte[] json, int from, int end) {
    int at = from;
    while (at < end && json[at] <= ' ' && isSpace(json[at])) {
      at++;
    }
    return at;
  }

  static int scalar(byte[] json, int at, int end) {
    if (json[at] == '"') {
      return string(json, at, end);
    }
    int after = number(json, at, end);
    return after != BAD ? after : word(json, at, end);
  }

  /** Takes any byte above ASCII as text, since a name in Latin-1 spoils no position beside it. */
  static int string(byte[] json, int from, int end) {
    int at = from + 1;
    while (at < end) {
      int next = json[at++] & 0xFF;
      if (next == '"') {
        return at;
      } else if (next == '\\') {
        at = escape(json, at, end);
      } else if (next < ' ') {
        return BAD;
      }
    }
    return BAD;
  }

  private static int escape(byte[] json, int at, int end) {
    if (!is(json, at, end, 'u')) {
      return at < end && "\"\\/bfnrt".indexOf(json[at]) >= 0 ? at + 1 : BAD;
    }
    for (int digit = at + 1; digit <= at + 4; digit++) {
      if (digit >= end || Character.digit(json[digit], 16) < 0) {
        return BAD;
      }
    }
    return at + 5;
  }

  private static int number(byte[] json, int from, int end) {
    int at = json[from] == '-' ? from + 1 : from;
    at = is(json, at, end, '0') ? at + 1 : digits(json, at, end);
    if (is(json, at, end, '.')) {
      at = digits(json, at + 1, end);
    }
    if (is(json, at, end, 'e') || is(json, at, end, 'E')) {
      boolean signed = is(json, at + 1, end, '-') || is(json, at + 1, end, '+');
      at = digits(json, signed ? at + 2 : at + 1, end);
    }
    return at;
  }

  private static int digits(byte[] json, int from, int end) {
    int at = from;
    while (at < end && json[at] >= '0' && json[at] <= '9') {
      at++;
    }
    return at > from ? at : BAD;
  }

  private static int word(byte[] json, int at, int end) {
    for (byte[] word : WORDS) {
      if (Arrays.equals(json, at, Math.min(end, at + word.length), word, 0, word.length)) {
        return at + word.length;
      }
    }
    return BAD;
  }

  private static boolean isSpace(byte next) {
    return next == ' ' || next == '\n' || next == '\r' || next == '\t';
  }
}
