package io.hexskew.key.grid;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Between cells and places on Earth. The only caller of H3's native library. */
public final class Geo {
  // As constants, these compile to direct calls.
  private static final MethodHandle CELL_AT =
      NativeH3.method("latLngToCell", double.class, double.class, int.class);
  private static final MethodHandle CENTRE =
      NativeH3.method("cellToLatLng", long.class)
          .asType(MethodType.methodType(Object.class, long.class));
  private static final MethodHandle BOUNDARY = NativeH3.method("cellToBoundary", long.class);
  private static final MethodHandle LAT = NativeH3.degrees("lat");
  private static final MethodHandle LNG = NativeH3.degrees("lng");

  private static final long[] NULL_ISLAND =
      IntStream.rangeClosed(0, Cells.MAX_RESOLUTION).mapToLong(r -> cellAt(0, 0, r)).toArray();

  /** Degrees north and east. */
  public record Point(double lat, double lng) {}

  private Geo() {}

  /**
   * The cell at a position, or {@link Cells#NONE} where that is not on Earth. Longitudes from 180
   * to 360 are west.
   */
  public static long cellAt(double lat, double lng, int resolution) {
    // H3 itself would wrap latitude 91 over the pole.
    boolean onEarth = Math.abs(lat) <= 90 && lng >= -180 && lng <= 360;
    try {
      return onEarth
          ? (long) CELL_AT.invokeExact(lat, lng > 180 ? lng - 360 : lng, resolution)
          : Cells.NONE;
    } catch (Throwable e) {
      throw ExceptionUtils.<RuntimeException>asRuntimeException(e);
    }
  }

  public static Point centre(long cell) {
    try {
      return point((Object) CENTRE.invokeExact(cell));
    } catch (Throwable e) {
      throw ExceptionUtils.<RuntimeException>asRuntimeException(e);
    }
  }

  /** The cell's corners, counter-clockwise. */
  public static List<Point> boundary(long cell) {
    try {
      List<Point> corners = new ArrayList<>();
      for (Object corner : (List<?>) BOUNDARY.invokeExact(cell)) {
        corners.add(point(corner));
      }
      return List.copyOf(corners);
    } catch (Throwable e) {
      throw ExceptionUtils.<RuntimeException>asRuntimeException(e);
    }
  }

  /** Whether the cell holds 0°, 0°, where failed position fixes land. */
  public static boolean isNullIsland(long cell) {
    return cell == NULL_ISLAND[Cells.resolution(cell)];
  }

  private static Point point(Object position) throws Throwable {
    return new Point((double) LAT.invokeExact(position), (double) LNG.invokeExact(position));
  }
}
