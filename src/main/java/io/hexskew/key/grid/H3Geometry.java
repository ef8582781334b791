package io.hexskew.key.grid;

import io.hexskew.key.grid.Geo.Point;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The only caller of H3's native library. */
final class H3Geometry implements Geometry {
  // As constants, these compile to direct calls.
  private static final MethodHandle CELL_AT =
      NativeH3.method("latLngToCell", double.class, double.class, int.class);
  private static final MethodHandle CENTRE =
      NativeH3.method("cellToLatLng", long.class)
          .asType(MethodType.methodType(Object.class, long.class));
  private static final MethodHandle BOUNDARY = NativeH3.method("cellToBoundary", long.class);
  private static final MethodHandle DISK = NativeH3.method("gridDisk", long.class, int.class);
  private static final MethodHandle LAT = NativeH3.degrees("lat");
  private static final MethodHandle LNG = NativeH3.degrees("lng");

  static final H3Geometry INSTANCE = new H3Geometry();

  private final long[] nullIsland =
      IntStream.rangeClosed(0, Cells.MAX_RESOLUTION).mapToLong(r -> cellAt(0, 0, r)).toArray();

  private H3Geometry() {}

  @Override
  public long cellAt(double lat, double lng, int resolution) {
    try {
      return (long) CELL_AT.invokeExact(lat, lng, resolution);
    } catch (Throwable e) {
      throw ExceptionUtils.<RuntimeException>asRuntimeException(e);
    }
  }

  @Override
  public Point centre(long cell) {
    try {
      return point((Object) CENTRE.invokeExact(cell));
    } catch (Throwable e) {
      throw ExceptionUtils.<RuntimeException>asRuntimeException(e);
    }
  }

  @Override
  public List<Point> boundary(long cell) {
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

  @Override
  public long[] neighbours(long cell) {
    try {
      List<?> disk = (List<?>) DISK.invokeExact(cell, 1);
      return disk.stream().mapToLong(Long.class::cast).filter(other -> other != cell).toArray();
    } catch (Throwable e) {
      throw ExceptionUtils.<RuntimeException>asRuntimeException(e);
    }
  }

  @Override
  public boolean isNullIsland(long cell) {
    return cell == nullIsland[Cells.resolution(cell)];
  }

  private static Point point(Object position) throws Throwable {
    return new Point((double) LAT.invokeExact(position), (double) LNG.invokeExact(position));
  }
}
