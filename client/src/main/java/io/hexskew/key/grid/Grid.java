package io.hexskew.key.grid;

import io.hexskew.model.InputException;
import java.util.Locale;

/**
 * A hierarchy of cells on Earth, as far as bits and text tell it; {@link Geo} has the geometry.
 *
 * <p>A cell is a positive long whose top three bits are its grid's ordinal, so stored cells depend
 * on the order here. An H3 index already has that form. On the other grids a cell is a path down a
 * tree: its steps fill the remaining bits from the left, and a single 1 ends them.
 */
@SuppressWarnings("EnumOrdinal")
public enum Grid {
  H3(Cells.MAX_RESOLUTION, 5, 0, 0, ""),
  /** Levels 29 and 30, of a centimetre or two, do not fit and count as their ancestor. */
  S2(28, 7, 3, 2, "0123456789abcdef"),
  GEOHASH(12, 3, 0, 5, "0123456789bcdefghjkmnpqrstuvwxyz"),
  QUADKEY(30, 7, 0, 2, "0123");

  private static final int PATH_BITS = 60;
  private static final long BELOW_TAG = -1L >>> 3;
  private static final int S2_FACES = 6;
  private static final Grid[] ALL = values();

  private final int maxResolution;
  private final int finerSteps;
  private final int rootBits;
  private final int stepBits;
  private final String digits;

  Grid(int maxResolution, int finerSteps, int rootBits, int stepBits, String digits) {
    this.maxResolution = maxResolution;
    this.finerSteps = finerSteps;
    this.rootBits = rootBits;
    this.stepBits = stepBits;
    this.digits = digits;
  }

  public static Grid of(long cell) {
    return ALL[(int) (cell >>> 61)];
  }

  /** The grid with this {@link #label}, in any letter case. */
  public static Grid named(String name) {
    for (Grid grid : ALL) {
      if (grid.label().equalsIgnoreCase(name.strip())) {
        return grid;
      }
    }
    throw new InputException("There is no grid '" + name + "'. Use h3, s2, geohash or quadkey.");
  }

  /** The name in options and in JSON. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** A geohash and a quadkey have a character for each step, and so at least one. */
  public int minResolution() {
    return this == H3 || this == S2 ? 0 : 1;
  }

  public int maxResolution() {
    return maxResolution;
  }

  /** How many resolutions below the counted one a run looks: to cells some 20,000 times smaller. */
  public int finerSteps() {
    return finerSteps;
  }

  /** Whether an id is a valid cell of this grid. */
  public boolean holds(long id) {
    if (this == H3) {
      return Cells.isValid(id);
    }
    int bits = PATH_BITS - Long.numberOfTrailingZeros(id) - rootBits;
    return id >>> 61 == ordinal()
        && bits >= minResolution() * stepBits
        && bits % stepBits == 0
        && (this != S2 || s2Id(id) >>> 61 < S2_FACES);
  }

  /** The cell as its users write it: H3's hex, an S2 token, a geohash or a quadkey. */
  public String text(long cell) {
    if (this == H3) {
      return Long.toHexString(cell);
    }
    if (this == S2) {
      return String.format("%016x", s2Id(cell)).replaceFirst("0+$", "");
    }
    char[] text = new char[resolution(cell)];
    for (int i = 0; i < text.length; i++) {
      long steps = path(cell) >>> (stepBits * (text.length - 1 - i));
      text[i] = digits.charAt((int) steps & (digits.length() - 1));
    }
    return new String(text);
  }

  /** The inverse of {@link #text}, in any letter case; {@link Cells#NONE} for anything else. */
  public long parse(CharSequence text) {
    boolean hex = this == H3 || this == S2;
    String alphabet = hex ? S2.digits : digits;
    if (text.length() == 0 || text.length() > (hex ? 16 : maxResolution)) {
      return Cells.NONE;
    }
    long value = 0;
    for (int i = 0; i < text.length(); i++) {
      int digit = alphabet.indexOf(Character.toLowerCase(text.charAt(i)));
      if (digit < 0) {
        return Cells.NONE;
      }
      value = value * alphabet.length() + digit;
    }
    return hex
        ? ofNumber(this == S2 ? value << (4 * (16 - text.length())) : value)
        : ofPath(value, text.length());
  }

  /** The cell that an H3 index or an S2 id stands for, or {@link Cells#NONE}. */
  public long ofNumber(long number) {
    if (this != S2) {
      return this == H3 && Cells.isValid(number) ? number : Cells.NONE;
    }
    int zeros = Long.numberOfTrailingZeros(number);
    if (zeros % 2 != 0 || zeros > PATH_BITS || number >>> 61 >= S2_FACES) {
      return Cells.NONE;
    }
    int level = Math.min(maxResolution, (PATH_BITS - zeros) / 2);
    return ofPath(number >>> (Long.SIZE - rootBits - stepBits * level), level);
  }

  /** The inverse of {@link #ofNumber}. */
  public long number(long cell) {
    return this == S2 ? s2Id(cell) : cell;
  }

  int resolution(long cell) {
    return (PATH_BITS - Long.numberOfTrailingZeros(cell) - rootBits) / stepBits;
  }

  long parent(long cell, int resolution) {
    long end = end(Math.max(resolution, minResolution()));
    return (cell & -end) | end;
  }

  /** The steps from the root, as a number. */
  long path(long cell) {
    return (cell & BELOW_TAG) >>> (Long.numberOfTrailingZeros(cell) + 1);
  }

  long ofPath(long path, int resolution) {
    return ((long) ordinal() << 61) | (2 * path + 1) * end(resolution);
  }

  private long end(int resolution) {
    return 1L << (PATH_BITS - rootBits - stepBits * resolution);
  }

  private static long s2Id(long cell) {
    return cell << 3;
  }
}
