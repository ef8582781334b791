package io.hexskew.grid;

import com.uber.h3core.H3Core;
import com.uber.h3core.util.LatLng;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;

/** Between cells and places on Earth. The only caller of H3's native library. */
public final class Geo {
  private static final H3Core H3 = load();
  private static final long[] NULL_ISLAND =
      IntStream.rangeClosed(0, Cells.MAX_RESOLUTION).mapToLong(r -> cellAt(0, 0, r)).toArray();

  /** Degrees north and east. */
  public record Point(double lat, double lng) {}

  private Geo() {}

  /** The cell at a position, or {@link Cells#NONE} where that is not on Earth. */
  public static long cellAt(double lat, double lng, int resolution) {
    // H3 itself would wrap latitude 91 over the pole.
    boolean onEarth = Math.abs(lat) <= 90 && Math.abs(lng) <= 180;
    return onEarth ? H3.latLngToCell(lat, lng, resolution) : Cells.NONE;
  }

  public static Point centre(long cell) {
    return point(H3.cellToLatLng(cell));
  }

  /** The cell's corners, counter-clockwise. */
  public static List<Point> boundary(long cell) {
    return H3.cellToBoundary(cell).stream().map(Geo::point).toList();
  }

  /** Whether the cell holds 0°, 0°, where failed position fixes land. */
  public static boolean isNullIsland(long cell) {
    return cell == NULL_ISLAND[Cells.resolution(cell)];
  }

  private static Point point(LatLng position) {
    return new Point(position.lat, position.lng);
  }

  private static H3Core load() {
    try {
      return H3Core.newInstance();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot unpack H3's native library", e);
    }
  }
}
