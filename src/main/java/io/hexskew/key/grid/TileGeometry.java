package io.hexskew.key.grid;

import io.hexskew.key.grid.Geo.Point;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Geohashes and quadkeys. Both halve a rectangular map again and again, so a cell's path is its
 * column and its row with their bits interleaved. A geohash starts with the column and counts rows
 * from the south; a quadkey starts with the row and counts them from the north of a Mercator map.
 */
enum TileGeometry implements Geometry {
  GEOHASH(Grid.GEOHASH, 5),
  QUADKEY(Grid.QUADKEY, 2);

  /** A larger tile with a corner at 0°, 0° takes in real cities. */
  private static final int COLUMN_BITS_AT_SEA = 7;

  private final Grid grid;
  private final int stepBits;

  private record Tile(long column, long row, int resolution) {}

  TileGeometry(Grid grid, int stepBits) {
    this.grid = grid;
    this.stepBits = stepBits;
  }

  @Override
  public long cellAt(double lat, double lng, int resolution) {
    double sine = Math.sin(Math.toRadians(lat));
    double y =
        this == GEOHASH
            ? (lat + 90) / 180
            : 0.5 - Math.log((1 + sine) / (1 - sine)) / (4 * Math.PI);
    return cell(
        index((lng + 180) / 360, columns(resolution)), index(y, rows(resolution)), resolution);
  }

  @Override
  public Point centre(long cell) {
    return point(tile(cell), 0.5, 0.5);
  }

  @Override
  public List<Point> boundary(long cell) {
    Tile tile = tile(cell);
    int south = this == GEOHASH ? 0 : 1;
    return List.of(
        point(tile, 0, south),
        point(tile, 1, south),
        point(tile, 1, 1 - south),
        point(tile, 0, 1 - south));
  }

  @Override
  public long[] neighbours(long cell) {
    Tile tile = tile(cell);
    int resolution = tile.resolution;
    LongStream beside =
        LongStream.of(tile.column - 1, tile.column + 1)
            .map(column -> cell(Math.floorMod(column, columns(resolution)), tile.row, resolution));
    LongStream aboveAndBelow =
        LongStream.of(tile.row - 1, tile.row + 1)
            .filter(row -> row >= 0 && row < rows(resolution))
            .map(row -> cell(tile.column, row, resolution));
    return LongStream.concat(beside, aboveAndBelow).distinct().toArray();
  }

  /** 0°, 0° is a corner, and libraries differ on the side that it belongs to. */
  @Override
  public boolean isNullIsland(long cell) {
    Tile tile = tile(cell);
    long east = tile.column - columns(tile.resolution) / 2;
    long north = tile.row - rows(tile.resolution) / 2;
    return columns(tile.resolution) >= 1 << COLUMN_BITS_AT_SEA
        && east == north
        && (east == 0 || east == -1);
  }

  private long cell(long column, long row, int resolution) {
    long path = 0;
    int bits = stepBits * resolution;
    long columnBit = columns(resolution);
    long rowBit = rows(resolution);
    for (int bit = 0; bit < bits; bit++) {
      long set = isColumnBit(bit) ? column & (columnBit >>= 1) : row & (rowBit >>= 1);
      path = 2 * path + Long.signum(set);
    }
    return grid.ofPath(path, resolution);
  }

  private Tile tile(long cell) {
    int resolution = grid.resolution(cell);
    int bits = stepBits * resolution;
    long path = grid.path(cell);
    long column = 0;
    long row = 0;
    for (int bit = 0; bit < bits; bit++) {
      long set = (path >>> (bits - 1 - bit)) & 1;
      if (isColumnBit(bit)) {
        column = 2 * column + set;
      } else {
        row = 2 * row + set;
      }
    }
    return new Tile(column, row, resolution);
  }

  private boolean isColumnBit(int bit) {
    return (bit % 2 == 0) == (this == GEOHASH);
  }

  private Point point(Tile tile, double across, double along) {
    double y = (tile.row + along) / rows(tile.resolution);
    return new Point(
        this == GEOHASH
            ? 180 * y - 90
            : Math.toDegrees(Math.atan(Math.sinh(Math.PI * (1 - 2 * y)))),
        360 * (tile.column + across) / columns(tile.resolution) - 180);
  }

  private long columns(int resolution) {
    return 1L << ((stepBits * resolution + 1) / 2);
  }

  private long rows(int resolution) {
    return 1L << (stepBits * resolution / 2);
  }

  private static long index(double share, long count) {
    return Math.max(0, Math.min(count - 1, (long) (share * count)));
  }
}
