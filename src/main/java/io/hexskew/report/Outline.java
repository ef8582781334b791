package io.hexskew.report;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Geo;
import java.util.List;
import java.util.stream.DoubleStream;

/** A cell's edge on a flat map of longitude and latitude. */
final class Outline {
  private Outline() {}

  /**
   * Longitude and latitude of each corner in turn. Longitudes run on past ±180° rather than jump,
   * and a cell that holds a pole is closed along the map's edge.
   */
  static double[] of(long cell) {
    List<Geo.Point> corners = Geo.boundary(cell);
    DoubleStream.Builder ring = DoubleStream.builder();
    Geo.Point first = corners.get(0);
    double lng = first.lng();
    for (Geo.Point corner : corners) {
      lng = nearest(corner.lng(), lng);
      ring.add(lng).add(corner.lat());
    }
    double closing = nearest(first.lng(), lng);
    if (Math.abs(closing - first.lng()) > 180) {
      double pole = Math.copySign(90, first.lat());
      ring.add(closing).add(first.lat()).add(closing).add(pole).add(first.lng()).add(pole);
    }
    // Enough decimals to place a corner within about a hundredth of the cell's edge.
    double scale = Math.pow(10, Math.ceil(1.2 + 0.43 * Cells.resolution(cell)));
    return ring.build().map(degrees -> Math.round(degrees * scale) / scale).toArray();
  }

  private static double nearest(double lng, double to) {
    return lng + 360 * Math.rint((to - lng) / 360);
  }
}
