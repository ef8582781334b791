package io.hexskew.key.grid;

/** What the bits of a cell of any {@link Grid} say by themselves. Nothing here needs a library. */
public final class Cells {
  /** Stands for "no cell"; no valid cell is 0. */
  public static final long NONE = 0;

  /** H3's. */
  public static final int MAX_RESOLUTION = 15;

  private static final long DIGITS = (1L << 45) - 1;
  private static final long LOW_BIT_OF_EACH_DIGIT = DIGITS / 7;
  private static final long RESOLUTION = 0xFL << 52;
  private static final int BASE_CELLS = 122;
  private static final int[] PENTAGON_BASE_CELLS = {
    4, 14, 24, 38, 49, 58, 63, 72, 83, 97, 107, 117
  };
  private static final boolean[] PENTAGON = new boolean[BASE_CELLS];

  static {
    for (int base : PENTAGON_BASE_CELLS) {
      PENTAGON[base] = true;
    }
  }

  private Cells() {}

  /** Whether a number is an H3 cell. */
  public static boolean isValid(long cell) {
    int base = (int) (cell >>> 45) & 0x7F;
    long unused = unusedDigits(h3Resolution(cell));
    if (cell >>> 56 != 0x08 || base >= BASE_CELLS || (cell & unused) != unused) {
      return false;
    }
    long used = cell & DIGITS & ~unused;
    boolean holdsASeven = (used & (used >>> 1) & (used >>> 2) & LOW_BIT_OF_EACH_DIGIT) != 0;
    // A pentagon has no child in direction 1, so its first digit that is not 0 cannot be 1.
    return !holdsASeven
        && !(PENTAGON[base] && (Long.highestOneBit(used) & LOW_BIT_OF_EACH_DIGIT) != 0);
  }

  public static int resolution(long cell) {
    Grid grid = Grid.of(cell);
    return grid == Grid.H3 ? h3Resolution(cell) : grid.resolution(cell);
  }

  /** The cell's ancestor at {@code resolution}, or the cell itself where it is no finer. */
  public static long parent(long cell, int resolution) {
    if (resolution >= resolution(cell)) {
      return cell;
    }
    if (Grid.of(cell) != Grid.H3) {
      return Grid.of(cell).parent(cell, resolution);
    }
    return (cell & ~RESOLUTION) | ((long) resolution << 52) | unusedDigits(resolution);
  }

  /** The cell as its users write it. */
  public static String text(long cell) {
    return Grid.of(cell).text(cell);
  }

  /** Any id, as hexskew's own files hold it. For H3 that is also its {@link #text}. */
  public static String hex(long cell) {
    return Long.toHexString(cell);
  }

  /** The inverse of {@link #hex}, for text that hexskew wrote. */
  public static long ofHex(String hex) {
    return Long.parseUnsignedLong(hex, 16);
  }

  private static int h3Resolution(long cell) {
    return (int) (cell >>> 52) & 0xF;
  }

  private static long unusedDigits(int resolution) {
    return DIGITS >>> (3 * resolution);
  }
}
