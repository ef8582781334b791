package io.hexskew.key;

/**
 * Picks the scalars at some dotted paths out of a value in one encoding. The paths' places in the
 * list that it was made from are their numbers. Not thread-safe.
 */
public interface FieldReader {
  /** Whether bytes [from, to) are exactly one value. If so, the other methods answer for it. */
  boolean read(byte[] bytes, int from, int to);

  /** The scalar at a path. Empty where it is null or missing. */
  String text(int path);

  /** The number at a path, or what {@link Degrees} makes of the text there; otherwise NaN. */
  double degrees(int path);
}
