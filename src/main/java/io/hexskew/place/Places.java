package io.hexskew.place;

import static java.lang.Math.cos;
import static java.lang.Math.sin;
import static java.lang.Math.toRadians;

import io.hexskew.key.grid.Geo;
import io.hexskew.model.Words;
import io.hexskew.place.Gazetteer.Town;
import java.util.ArrayList;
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
        places(centre, reach).stream()
            .filter(town -> !town.district())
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

  /**
   * Where some cells are, in their order. Those that one town's name would not tell apart get their
   * distance and direction from its centre.
   */
  public static List<@Nullable String> apart(List<Long> cells) {
    List<@Nullable String> places = new ArrayList<>();
    cells.forEach(cell -> places.add(of(cell)));
    List<@Nullable String> told = new ArrayList<>(places);
    for (int i = 0; i < cells.size(); i++) {
      String place = places.get(i);
      if (place != null && Collections.frequency(places, place) > 1) {
        Geo.Point centre = Geo.centre(cells.get(i));
        Town town = townOf(centre);
        if (km(centre, town) >= 1 && place.endsWith(" " + town.name())) {
          told.set(i, place + ", " + offset(town, centre) + " of its centre");
        }
      }
    }
    return told;
  }

  /** Where a position is. */
  public static String at(double lat, double lng) {
    Geo.Point point = new Geo.Point(lat, lng);
    Town town = townOf(point);
    double beyond = km(point, town) - radius(town);
    if (beyond <= NEAR_KM) {
      return (beyond <= 0 ? "in " : "near ") + town.name();
    }
    return offset(town, point) + " of " + withCountry(town);
  }

  /** A city ends at the border of its state, and a point is in the state of its nearest place. */
  private static Town townOf(Geo.Point point) {
    List<Town> places = List.of();
    for (double reach = WIDEST_KM; places.stream().allMatch(Town::district); reach *= 2) {
      places = places(point, reach);
    }
    Town nearest = Collections.min(places, Comparator.comparingDouble(place -> km(point, place)));
    List<Town> towns =
        places.stream()
            .filter(town -> !town.district() && town.region() == nearest.region())
            .filter(town -> town.country().equals(nearest.country()))
            .toList();
    List<Town> holding = towns.stream().filter(town -> km(point, town) <= radius(town)).toList();
    return holding.isEmpty()
        ? towns.stream()
            .min(Comparator.comparingDouble(t -> km(point, t) - radius(t)))
            .orElse(nearest)
        : bestKnown(holding, point);
  }

  private static String offset(Town from, Geo.Point to) {
    return Words.number(rounded(km(to, from))) + " km " + direction(from, to);
  }

  /** Of towns that overlap, the one that the point is deepest in. A suburb goes by its city. */
  private static Town bestKnown(List<Town> towns, Geo.Point point) {
    double largest = towns.stream().mapToDouble(Town::population).max().orElseThrow();
    return towns.stream()
        .filter(town -> town.population() >= Math.min(CITY, largest / 20))
        .min(Comparator.comparingDouble(town -> km(point, town) / radius(town)))
        .orElseThrow();
  }

  private static List<Town> places(Geo.Point centre, double reachKm) {
    Box box = Box.around(centre.lat(), centre.lng(), 2 * reachKm / KM_PER_DEGREE);
    return Gazetteer.within(box, 1).stream().filter(town -> km(centre, town) <= reachKm).toList();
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
