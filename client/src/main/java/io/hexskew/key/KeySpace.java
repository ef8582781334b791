package io.hexskew.key;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a topic's keys are read. Each has one id: the cell that it holds, or else that of an {@link
 * OpaqueKey}; a null or empty key has {@link Cells#NONE}. The producer plug-in runs this too.
 */
public final class KeySpace implements Serializable {
  public static final KeySpace H3 = new KeySpace(Grid.H3, null);

  private static final long serialVersionUID = 1L;

  private final Grid grid;
  private final @Nullable String field;

  public KeySpace(Grid grid, @Nullable String field) {
    this.grid = grid;
    this.field = field;
  }

  public Grid grid() {
    return grid;
  }

  /** Which of a structured key's cells counts; null where keys hold only one. */
  public @Nullable String field() {
    return field;
  }

  /**
   * Whether so many records keyed by cells, beside so many with other keys, make a topic of cells.
   * Broken keys may well outnumber good ones, while ids are cells only by rare chance.
   */
  public static boolean areCells(long cellKeyed, long otherwiseKeyed) {
    return cellKeyed > 0 && 9 * cellKeyed >= otherwiseKeyed;
  }

  /** What {@link #field} could be for a key: the paths of a structure, or ranks in a binary one. */
  public static List<String> fields(byte[] key) {
    return KeyLocator.fields(ByteBuffer.wrap(key));
  }

  /**
   * The cell in the buffer's remaining bytes, or {@link Cells#NONE}. Leaves the buffer as it is.
   */
  public long cellOf(@Nullable ByteBuffer key) {
    if (key == null) {
      return Cells.NONE;
    }
    long plain = KeyEncoding.text(grid, key, key.position(), key.limit());
    if (plain != Cells.NONE) {
      return plain;
    }
    KeyLocator.Place place = new KeyLocator(this, key).locate();
    return place == null ? Cells.NONE : place.cell;
  }

  public long idOf(byte @Nullable [] key) {
    if (key == null || key.length == 0) {
      return Cells.NONE;
    }
    long cell = cellOf(ByteBuffer.wrap(key));
    return cell == Cells.NONE ? OpaqueKey.idOf(key) : cell;
  }

  /** Null where the key holds no valid cell. */
  public @Nullable Key parse(byte @Nullable [] key) {
    KeyLocator.Place place =
        key == null ? null : new KeyLocator(this, ByteBuffer.wrap(key)).locate();
    return key == null || place == null ? null : new Key(key, place);
  }

  /** What {@link Key#respell} gives for a key that holds a cell. */
  public byte[] respell(byte[] key, long other) {
    return grid == Grid.H3 && KeyEncoding.isBareHex(key)
        ? KeyEncoding.TEXT.write(other)
        : Objects.requireNonNull(parse(key)).respell(other);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeySpace
        && grid == ((KeySpace) other).grid
        && Objects.equals(field, ((KeySpace) other).field);
  }

  @Override
  public int hashCode() {
    return Objects.hash(grid, field);
  }

  @Override
  public String toString() {
    return field == null ? grid.label() : grid.label() + " in " + field;
  }
}
