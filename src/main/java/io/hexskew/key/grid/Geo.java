package io.hexskew.key.grid;

import java.util.List;

/** Between cells of any grid and places on Earth. A grid's library is loaded at its first use. */
public final class Geo {
  /** Degrees north and east. */
  public record Point(double lat, double lng) {}

  private Geo() {}

  /** The H3 cell at a position. */
  public static long cellAt(double lat, double lng, int resolution) {
    return cellAt(Grid.H3, lat, lng, resolution);
  }

  /**
   * The cell at a position, or {@link Cells#NONE} where that is not on Earth. Longitudes from 180
   * to 360 are west.
   */
  public static long cellAt(Grid grid, double lat, double lng, int resolution) {
    // H3 itself would wrap latitude 91 over the pole.
    boolean onEarth = Math.abs(lat) <= 90 && lng >= -180 && lng <= 360;
    return onEarth ? of(grid).cellAt(lat, lng > 180 ? lng - 360 : lng, resolution) : Cells.NONE;
  }

  public static Point centre(long cell) {
    return of(Grid.of(cell)).centre(cell);
  }

  /** The cell's corners, counter-clockwise. */
  public static List<Point> boundary(long cell) {
    return of(Grid.of(cell)).boundary(cell);
  }

  /** The cells of the same resolution that share an edge with this one. */
  public static long[] neighbours(long cell) {
    return of(Grid.of(cell)).neighbours(cell);
  }

  /** Whether the cell holds 0°, 0°, where failed position fixes land. */
  public static boolean isNullIsland(long cell) {
    return of(Grid.of(cell)).isNullIsland(cell);
  }

  private static Geometry of(Grid grid) {
    return switch (grid) {
      case H3 -> H3Geometry.INSTANCE;
      case S2 -> S2Geometry.INSTANCE;
      case GEOHASH -> TileGeometry.GEOHASH;
      case QUADKEY -> TileGeometry.QUADKEY;
    };
  }
}
