package io.hexskew.page;

import io.hexskew.place.Box;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The cells of one map.
 *
 * @param opening what the map opens on. It leaves out distant outliers, such as a few failed fixes
 *     at 0°, 0°, which would shrink a city to a dot; but not the busiest cell, which may be the
 *     cause of the skew
 * @param all the box around every cell
 */
public record CellLayer(List<Shape> shapes, Box opening, Box all) {
  /** Needs at least one shape. */
  public static CellLayer of(List<Shape> shapes) {
    List<Box> boxes = shapes.stream().map(Shape::box).toList();
    Box all = around(boxes);
    List<Box> bulk = new ArrayList<>(withoutOutliers(boxes, all));
    bulk.add(Collections.max(shapes, Comparator.comparingLong(Shape::records)).box());
    return new CellLayer(shapes, around(bulk), all);
  }

  private static List<Box> withoutOutliers(List<Box> boxes, Box all) {
    double lng = quantile(boxes, box -> Box.nearest(box.middleLng(), all.middleLng()), 0.5);
    double lat = quantile(boxes, Box::middleLat, 0.5);
    ToDoubleFunction<Box> reach =
        box ->
            Math.hypot(Box.nearest(box.middleLng(), lng) - lng, box.middleLat() - lat)
                + box.height();
    double limit = 4 * quantile(boxes, reach, 0.9);
    return boxes.stream().filter(box -> reach.applyAsDouble(box) <= limit).toList();
  }

  private static double quantile(List<Box> boxes, ToDoubleFunction<Box> value, double share) {
    return boxes.stream().mapToDouble(value).sorted().toArray()[(int) (share * (boxes.size() - 1))];
  }

  /** It leaves out the widest range of longitude that holds no box. */
  private static Box around(List<Box> boxes) {
    double[] middles =
        boxes.stream().mapToDouble(box -> Box.nearest(box.middleLng(), 0)).sorted().toArray();
    double widest = 0;
    double centre = 0;
    for (int i = 0; i < middles.length; i++) {
      double gap = (i + 1 < middles.length ? middles[i + 1] : middles[0] + 360) - middles[i];
      if (gap > widest) {
        widest = gap;
        centre = Box.nearest(middles[i] + gap / 2 + 180, 0);
      }
    }
    Box all = new Box(Double.MAX_VALUE, 90, -Double.MAX_VALUE, -90);
    for (Box box : boxes) {
      double turn = Box.nearest(box.middleLng(), centre) - box.middleLng();
      all =
          new Box(
              Math.min(all.west(), box.west() + turn),
              Math.min(all.south(), box.south()),
              Math.max(all.east(), box.east() + turn),
              Math.max(all.north(), box.north()));
    }
    return all;
  }
}
