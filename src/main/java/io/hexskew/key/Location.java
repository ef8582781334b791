package io.hexskew.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.key.grid.Grid;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Where a record is, as its producer gave it: by a cell, or else by a position. */
public record Location(long cell, double lat, double lng) {
  public static final Location NOWHERE = at(Double.NaN, Double.NaN);

  public static Location in(long cell) {
    return new Location(cell, Double.NaN, Double.NaN);
  }

  /** The cell that text spells in any form that a key may have. */
  public static Location in(Grid grid, String text) {
    return in(new KeySpace(grid, null).cellOf(ByteBuffer.wrap(text.strip().getBytes(UTF_8))));
  }

  /** The same on H3, whose cells alone can be told from other text. */
  public static Location in(String text) {
    return in(Grid.H3, text);
  }

  public static Location at(double lat, double lng) {
    return new Location(Cells.NONE, lat, lng);
  }

  /** The cell to count in, or {@link Cells#NONE}. A given cell that is no finer stays as it is. */
  public long counted(Grid grid, @Nullable Integer resolution) {
    if (resolution == null) {
      return cell;
    }
    return cell == Cells.NONE
        ? Geo.cellAt(grid, lat, lng, resolution)
        : Cells.parent(cell, resolution);
  }

  /** The key that its producer would send at a finer resolution; itself where that is not known. */
  public byte[] refine(KeySpace space, byte[] key, int resolution) {
    Key parsed = equals(NOWHERE) ? null : space.parse(key);
    long finer = parsed == null ? Cells.NONE : counted(space.grid(), resolution);
    return parsed != null
            && finer != Cells.NONE
            && Cells.resolution(finer) > Cells.resolution(parsed.cell())
        ? parsed.respell(finer)
        : key;
  }

  /**
   * The finest known cell within {@link Grid#finerSteps} below a counted one, or {@link Cells#NONE}
   * where none is known.
   */
  public long finest(long counted) {
    Grid grid = Grid.of(counted);
    int resolution = Cells.resolution(counted);
    long finest = counted(grid, Math.min(grid.maxResolution(), resolution + grid.finerSteps()));
    return finest != Cells.NONE && Cells.resolution(finest) > resolution ? finest : Cells.NONE;
  }
}
