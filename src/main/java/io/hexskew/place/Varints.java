package io.hexskew.place;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPInputStream;

/** Reads a resource of {@code scripts/places.mjs}, which describes the format. */
final class Varints {
  /** Positions are stored in these parts of a degree. */
  static final double PER_DEGREE = 1000;

  private final byte[] bytes;
  private int position;

  Varints(byte[] bytes) {
    this.bytes = bytes;
  }

  static byte[] resource(String name) {
    try (InputStream in =
        new GZIPInputStream(requireNonNull(Varints.class.getResourceAsStream(name)), 1 << 16)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean hasNext() {
    return position < bytes.length;
  }

  int next() {
    int zigzag = 0;
    for (int shift = 0; ; shift += 7) {
      byte part = bytes[position++];
      zigzag |= (part & 127) << shift;
      if (part >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
  }

  /** The running totals of the next so many numbers. */
  int[] sums(int count) {
    int[] sums = new int[count];
    for (int i = 0, sum = 0; i < count; i++) {
      sum += next();
      sums[i] = sum;
    }
    return sums;
  }

  int position() {
    return position;
  }

  void seek(int to) {
    position = to;
  }

  /** Text that lies so far beyond the present position. */
  String text(int from, int to) {
    return new String(bytes, position + from, to - from, UTF_8);
  }
}
