package io.hexskew.place;

import static java.lang.Math.cos;
import static java.lang.Math.sin;
import static java.lang.Math.toRadians;

import io.hexskew.key.grid.Geo;
import io.hexskew.model.Words;
import io.hexskew.place.Gazetteer.Town;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Says where something is: "in Lisbon", "near Sintra", "140 km west of Peniche, Portugal". */
public final class Places {
  private static final double KM_PER_DEGREE = 111.195;

  /** Up to so far beyond a town's edge is near it. */
  private static final double NEAR_KM = 5;

  /** No town reaches farther from its centre. */
  private static final double WIDEST_KM = 45;

  /** With so many people a town keeps its own name beside a larger one. */
  private static final double CITY = 50_000;

  private static final List<String> DIRECTIONS =
      List.of(
          "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west");

  private Places() {}

  /**
   * Where a cell is. One that is wider than its towns is "around" the largest. Null for the cell of
   * failed position fixes, whose records were never there.
   */
  public static @Nullable String of(long cell) {
    if (Geo.isNullIsland(cell)) {
      return null;
    }
    Geo.Point centre = Geo.centre(cell);
    double reach =
        Geo.boundary(cell).stream().mapToDouble(corner -> km(centre, corner)).min().orElse(0);
    Town largest =
        towns(centre, reach).stream()
            .max(Comparator.comparingDouble(Town::population))
            .orElse(null);
    return largest != null && reach > Math.max(NEAR_KM, radius(largest))
        ? "around " + (largest.population() < CITY ? withCountry(largest) : largest.name())
        : at(centre.lat(), centre.lng());
  }

  /** The same with the cell's centre: "in Lisbon (38.7139, -9.1394)". */
  public static String withPosition(long cell) {
    Geo.Point centre = Geo.centre(cell);
    String position = Words.decimal(centre.lat(), 4) + ", " + Words.decimal(centre.lng(), 4);
    String place = of(cell);
    return place == null ? "at " + position : place + " (" + position + ")";
  }

  /** Where a position is. */
  public static String at(double lat, double lng) {
    Geo.Point point = new Geo.Point(lat, lng);
    List<Town> towns = List.of();
    for (double reach = WIDEST_KM; towns.isEmpty(); reach *= 2) {
      towns = towns(point, reach);
    }
    List<Town> holding = towns.stream().filter(town -> km(point, town) <= radius(town)).toList();
    if (!holding.isEmpty()) {
      return "in " + bestKnown(holding, point).name();
    }
    Town nearest =
        Collections.min(towns, Comparator.comparingDouble(t -> km(point, t) - radius(t)));
    double km = km(point, nearest);
    return km <= radius(nearest) + NEAR_KM
        ? "near " + nearest.name()
        : "%s km %s of %s"
            .formatted(Words.number(rounded(km)), direction(nearest, point), withCountry(nearest));
  }

  /** Of towns that overlap, the one that the point is deepest in. A suburb goes by its city. */
  private static Town bestKnown(List<Town> towns, Geo.Point point) {
    double largest = towns.stream().mapToDouble(Town::population).max().orElseThrow();
    return towns.stream()
        .filter(town -> town.population() >= Math.min(CITY, largest / 20))
        .min(Comparator.comparingDouble(town -> km(point, town) / radius(town)))
        .orElseThrow();
  }

  private static List<Town> towns(Geo.Point centre, double reachKm) {
    Box box = Box.around(centre.lat(), centre.lng(), 2 * reachKm / KM_PER_DEGREE);
    return Gazetteer.within(box, 1).stream()
        .filter(town -> !town.district() && km(centre, town) <= reachKm)
        .toList();
  }

  /** GeoNames has no outlines. This gives a village 1.5 km, and a million people 11. */
  private static double radius(Town town) {
    return Math.max(1.5, 0.045 * Math.pow(town.population(), 0.4));
  }

  private static String withCountry(Town town) {
    Locale country = new Locale.Builder().setRegion(town.country()).build();
    return town.name() + ", " + country.getDisplayCountry(Locale.ENGLISH);
  }

  private static long rounded(double km) {
    return km < 100 ? Math.round(km) : 10 * Math.round(km / 10);
  }

  private static double km(Geo.Point from, Town town) {
    return km(from, new Geo.Point(town.lat(), town.lng()));
  }

  /** Along the great circle. */
  private static double km(Geo.Point a, Geo.Point b) {
    double north = sin(toRadians(b.lat() - a.lat()) / 2);
    double east = sin(toRadians(b.lng() - a.lng()) / 2);
    double chord = north * north + cos(toRadians(a.lat())) * cos(toRadians(b.lat())) * east * east;
    return KM_PER_DEGREE * Math.toDegrees(2 * Math.asin(Math.min(1, Math.sqrt(chord))));
  }

  private static String direction(Town from, Geo.Point to) {
    double east = (Box.nearest(to.lng(), from.lng()) - from.lng()) * cos(toRadians(from.lat()));
    double turns = Math.atan2(east, to.lat() - from.lat()) / (2 * Math.PI);
    return DIRECTIONS.get(Math.floorMod(Math.round(turns * DIRECTIONS.size()), DIRECTIONS.size()));
  }
}
