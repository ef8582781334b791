package io.hexskew.page;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import io.hexskew.place.Box;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A cell of any grid on a flat map of longitude and latitude.
 *
 * @param cell as its users write it
 * @param ring longitude and latitude of each corner in turn. Longitudes run on past ±180° rather
 *     than jump, and a cell that holds a pole is closed along the map's edge
 * @param on a partition and its records, for each partition in turn that has any
 */
public record Shape(String cell, int resolution, double[] ring, long[] on) {
  public static Shape of(long cell, long... on) {
    return new Shape(Cells.text(cell), Cells.resolution(cell), ring(Geo.boundary(cell)), on);
  }

  long records() {
    return IntStream.range(0, on.length / 2).mapToLong(i -> on[2 * i + 1]).sum();
  }

  Box box() {
    DoubleSummaryStatistics lngs = new DoubleSummaryStatistics();
    DoubleSummaryStatistics lats = new DoubleSummaryStatistics();
    for (int i = 0; i < ring.length; i += 2) {
      lngs.accept(ring[i]);
      lats.accept(ring[i + 1]);
    }
    return new Box(lngs.getMin(), lats.getMin(), lngs.getMax(), lats.getMax());
  }

  private static double[] ring(List<Geo.Point> corners) {
    DoubleStream.Builder ring = DoubleStream.builder();
    Geo.Point first = corners.get(0);
    double lng = first.lng();
    double size = 0;
    for (Geo.Point corner : corners) {
      lng = Box.nearest(corner.lng(), lng);
      ring.add(lng).add(corner.lat());
      size = Math.max(size, Math.abs(corner.lat() - first.lat()));
    }
    double closing = Box.nearest(first.lng(), lng);
    if (Math.abs(closing - first.lng()) > 180) {
      double pole = Math.copySign(90, first.lat());
      ring.add(closing).add(first.lat()).add(closing).add(pole).add(first.lng()).add(pole);
    }
    // Enough decimals to place a corner within about a hundredth of the cell's height.
    double scale = Math.pow(10, Math.max(2, Math.ceil(Math.log10(50 / Math.max(size, 1e-9)))));
    return ring.build().map(degrees -> Math.round(degrees * scale) / scale).toArray();
  }
}
