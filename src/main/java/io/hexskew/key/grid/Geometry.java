package io.hexskew.key.grid;

import io.hexskew.key.grid.Geo.Point;
import java.util.List;

/** Where one grid's cells lie. {@link Geo} says what each method means. */
interface Geometry {
  /** The position is on Earth, with a longitude from -180 to 180. */
  long cellAt(double lat, double lng, int resolution);

  Point centre(long cell);

  List<Point> boundary(long cell);

  long[] neighbours(long cell);

  boolean isNullIsland(long cell);
}
