package io.hexskew.key.grid;

import com.google.common.geometry.S2Cell;
import com.google.common.geometry.S2CellId;
import com.google.common.geometry.S2LatLng;
import io.hexskew.key.grid.Geo.Point;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The only caller of Google's S2 library. */
final class S2Geometry implements Geometry {
  static final S2Geometry INSTANCE = new S2Geometry();

  /** A larger cell with a corner at 0°, 0° takes in real cities. */
  private static final int FIRST_LEVEL_AT_SEA = 5;

  private S2Geometry() {}

  @Override
  public long cellAt(double lat, double lng, int resolution) {
    return Grid.S2.ofNumber(
        S2CellId.fromLatLng(S2LatLng.fromDegrees(lat, lng)).parent(resolution).id());
  }

  @Override
  public Point centre(long cell) {
    return point(id(cell).toLatLng());
  }

  @Override
  public List<Point> boundary(long cell) {
    S2Cell square = new S2Cell(id(cell));
    return IntStream.range(0, 4).mapToObj(k -> point(new S2LatLng(square.getVertex(k)))).toList();
  }

  @Override
  public long[] neighbours(long cell) {
    S2CellId[] neighbours = new S2CellId[4];
    id(cell).getEdgeNeighbors(neighbours);
    return Stream.of(neighbours).mapToLong(other -> Grid.S2.ofNumber(other.id())).toArray();
  }

  @Override
  public boolean isNullIsland(long cell) {
    int level = Cells.resolution(cell);
    return level >= FIRST_LEVEL_AT_SEA && cell == cellAt(0, 0, level);
  }

  private static S2CellId id(long cell) {
    return new S2CellId(Grid.S2.number(cell));
  }

  private static Point point(S2LatLng position) {
    return new Point(position.latDegrees(), position.lngDegrees());
  }
}
