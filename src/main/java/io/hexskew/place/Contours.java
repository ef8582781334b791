package io.hexskew.place;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Natural Earth's coasts, lakes and borders, cut to a box and thinned to its scale. */
public final class Contours {
  /** In the resource's order. The first two are rings to fill, and the others lines. */
  public enum Layer {
    LAND,
    LAKES,
    COUNTRIES,
    STATES
  }

  private final byte[] resource = Varints.resource("contours.bin.gz");

  /**
   * What lies in a box, by layer. A contour alternates steps east and north, of so many degrees
   * each, from the box's south-west corner. Outside the box it takes short cuts, so clip to that.
   */
  public Map<Layer, List<int[]>> within(Box box, double step) {
    Map<Layer, List<int[]>> layers = new EnumMap<>(Layer.class);
    for (Layer layer : Layer.values()) {
      layers.put(layer, new ArrayList<>());
    }
    for (Varints in = new Varints(resource); in.hasNext(); ) {
      Layer layer = Layer.values()[in.next()];
      Box extent = new Box(degrees(in), degrees(in), degrees(in), degrees(in));
      int length = in.next();
      int start = in.position();
      boolean speck =
          layer.compareTo(Layer.LAKES) <= 0 && Math.max(extent.width(), extent.height()) < 2 * step;
      for (int turn = -360; turn <= 360 && !speck; turn += 360) {
        if (overlap(extent, turn, box)) {
          in.seek(start);
          layers
              .computeIfAbsent(layer, unused -> new ArrayList<>())
              .add(cut(in, start + length, turn, box, step));
        }
      }
      in.seek(start + length);
    }
    return layers;
  }

  private static double degrees(Varints in) {
    return in.next() / Varints.PER_DEGREE;
  }

  private static boolean overlap(Box extent, int turn, Box box) {
    return extent.east() + turn > box.west()
        && extent.west() + turn < box.east()
        && extent.north() > box.south()
        && extent.south() < box.north();
  }

  /** Drops a point where it and both its neighbours lie beyond the same edge of the box. */
  private static int[] cut(Varints in, int end, int turn, Box box, double step) {
    IntArrayList points = new IntArrayList();
    int lastBeyond = 0;
    int bothBeyond = 0;
    for (int lng = 0, lat = 0; in.position() < end; ) {
      lng += in.next();
      lat += in.next();
      double east = lng / Varints.PER_DEGREE + turn - box.west();
      double north = lat / Varints.PER_DEGREE - box.south();
      int x = (int) Math.round(east / step);
      int y = (int) Math.round(north / step);
      int beyond =
          (east < 0 ? 1 : east > box.width() ? 2 : 0)
              | (north < 0 ? 4 : north > box.height() ? 8 : 0);
      int size = points.size();
      boolean tooClose =
          size > 0
              && in.position() < end
              && Math.abs(x - points.getInt(size - 2)) + Math.abs(y - points.getInt(size - 1)) < 3;
      if ((bothBeyond & beyond) != 0) {
        points.set(size - 2, x);
        points.set(size - 1, y);
        bothBeyond &= beyond;
        lastBeyond = beyond;
      } else if (!tooClose) {
        points.add(x);
        points.add(y);
        bothBeyond = lastBeyond & beyond;
        lastBeyond = beyond;
      }
    }
    int[] steps = points.toIntArray();
    for (int i = steps.length - 1; i >= 2; i--) {
      steps[i] -= steps[i - 2];
    }
    return steps;
  }
}
