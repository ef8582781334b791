package io.hexskew.page;

import io.hexskew.place.Box;
import io.hexskew.place.Contours;
import io.hexskew.place.Gazetteer;
import io.hexskew.place.Gazetteer.Town;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * The coasts, borders and place names under a page's maps. It is made of sheets: one in detail
 * around the cells, and ever wider and coarser ones for zooming out, as far as the cells reach and
 * at least to their country. Sheets lie on round degrees, so maps of one city share them.
 */
public final class BaseMap {
  /** A sheet's height, in degrees. */
  private static final double SMALLEST = 0.5;

  private static final double COUNTRY = 16;
  private static final double WORLD = 256;
  private static final int WIDENING = 8;

  /** A sheet's steps from south to north, which are about a pixel each where it is first seen. */
  private static final int STEPS = 2048;

  /** A sheet names the largest town in each of so many rows and columns. */
  private static final int TOWN_ROWS = 32;

  private final Set<Area> areas = new LinkedHashSet<>();

  /** {@code size} is the height before the poles cut it. */
  private record Area(Box box, double size) {
    static Area around(double lat, double lng, double size) {
      if (size >= WORLD) {
        return new Area(Box.WORLD, WORLD);
      }
      double round = size / 8;
      double y = round * Math.rint(lat / round);
      double x = round * Math.rint(lng / round);
      double half = Math.min(180, size / 2 / Math.cos(Math.toRadians(Math.min(89, Math.abs(y)))));
      return new Area(
          new Box(x - half, Math.max(-90, y - size / 2), x + half, Math.min(90, y + size / 2)),
          size);
    }
  }

  /** See {@link Contours#within}. */
  record Sheet(Box box, double step, Map<Contours.Layer, List<int[]>> layers) {}

  record Label(String name, double lat, double lng, long population) {}

  /** Coarse sheets and large towns come first. */
  record Drawing(List<Sheet> sheets, List<Label> towns) {}

  /** Adds what a map of these cells needs. */
  public void cover(CellLayer layer) {
    Box opening = layer.opening();
    for (double size = sizeFor(opening); ; size *= WIDENING) {
      Area area = Area.around(opening.middleLat(), opening.middleLng(), size);
      areas.add(area);
      if (size >= WORLD || (size >= COUNTRY && area.box().holds(layer.all()))) {
        return;
      }
    }
  }

  /** Adds detail for zooming in on one cell of a wide map. */
  public void detail(CellLayer layer, long cell) {
    Box box = Shape.of(cell).box();
    Box surroundings = Box.around(box.middleLat(), box.middleLng(), 10 * box.height());
    double widest = sizeFor(layer.opening()) / 4;
    for (double size = sizeFor(surroundings); size <= widest; size *= WIDENING) {
      areas.add(Area.around(box.middleLat(), box.middleLng(), size));
    }
  }

  public boolean isEmpty() {
    return areas.isEmpty();
  }

  Drawing drawing() {
    Contours contours = new Contours();
    List<Sheet> sheets = new ArrayList<>();
    Set<Town> towns = new LinkedHashSet<>();
    for (Area area : areas.stream().sorted(Comparator.comparing(Area::size).reversed()).toList()) {
      double step = area.size() / STEPS;
      sheets.add(new Sheet(area.box(), step, contours.within(area.box(), step)));
      towns.addAll(towns(area));
    }
    return new Drawing(
        sheets,
        towns.stream()
            .sorted(Comparator.comparing(Town::population).reversed().thenComparing(Town::name))
            .map(t -> new Label(t.name(), t.lat(), t.lng(), Math.round(t.population())))
            .toList());
  }

  /** A wide window shows far more than the box that it was opened on. */
  private static double sizeFor(Box box) {
    double across = box.width() * Math.cos(Math.toRadians(box.middleLat()));
    double needed = Math.max(SMALLEST, Math.max(3.2 * box.height(), 1.6 * across));
    return Math.pow(2, Math.ceil(Math.log(needed) / Math.log(2)));
  }

  private static List<Town> towns(Area area) {
    Box box = area.box();
    Map<Long, Town> largest = new HashMap<>();
    // A village would never find room on a wide sheet.
    for (Town town : Gazetteer.within(box, area.size() < 2 ? 1 : 500 * area.size())) {
      long row = (long) ((town.lat() - box.south()) / box.height() * TOWN_ROWS);
      double east = Box.nearest(town.lng(), box.middleLng()) - box.west();
      long column = (long) (east / box.width() * TOWN_ROWS);
      largest.merge(
          row * TOWN_ROWS + column,
          town,
          BinaryOperator.maxBy(Comparator.comparingDouble(Town::population)));
    }
    return List.copyOf(largest.values());
  }
}
