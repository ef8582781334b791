package io.hexskew.key;

import io.hexskew.key.grid.Cells;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields that say where a record is. Each list has one entry unless the sample is
 * ambiguous.
 */
public final class PlaceFields {
  /** Where a GeoJSON point has its coordinates: bare or in a feature, and both in a CloudEvent. */
  public static final List<String> GEOJSON =
      List.of(
          "coordinates", "geometry.coordinates", "data.coordinates", "data.geometry.coordinates");

  private static final Pattern LATITUDE = Pattern.compile("latitude|lat");
  private static final Pattern LONGITUDE = Pattern.compile("longitude|long|lng|lon");
  private static final Pattern BARE = Pattern.compile("(latitude|lat)(deg|degrees|dd)?");

  /** The fields of one position. */
  public record Pair(String lat, String lng) {
    @Override
    public String toString() {
      return Shown.text(lat + " and " + lng);
    }
  }

  private PlaceFields() {}

  /** The fields that mostly hold valid cells, whatever they are called. */
  public static List<String> cells(ValueSample sample) {
    Map<List<Long>, String> distinct = new LinkedHashMap<>();
    for (String name : sample.names().stream().sorted().toList()) {
      if (sample.mostly(name, value -> Location.in(value).cell() != Cells.NONE)) {
        distinct.putIfAbsent(
            sample.column(name).stream().map(value -> Location.in(value).cell()).toList(), name);
      }
    }
    return List.copyOf(distinct.values());
  }

  /** The positions. A bare {@code lat} wins over {@code dest_lat}, and copies count as one. */
  public static List<Pair> positions(ValueSample sample) {
    List<Pair> pairs = pairs(sample.names());
    List<Pair> bare =
        pairs.stream().filter(pair -> isBare(pair) && !sample.values(pair.lat).isEmpty()).toList();
    Map<List<Double>, Pair> distinct = new LinkedHashMap<>();
    for (Pair pair : bare.isEmpty() ? pairs : bare) {
      Stream<String> both =
          Stream.concat(sample.column(pair.lat).stream(), sample.column(pair.lng).stream());
      distinct.putIfAbsent(both.map(Degrees::parse).toList(), pair);
    }
    return List.copyOf(distinct.values());
  }

  /** GeoJSON points, and names that differ only in saying latitude or longitude. */
  public static List<Pair> pairs(List<String> names) {
    Map<String, List<String>> longitudes = new HashMap<>();
    for (String name : names) {
      stems(name, LONGITUDE)
          .forEach(stem -> longitudes.computeIfAbsent(stem, unused -> new ArrayList<>()).add(name));
    }
    List<Pair> pairs = new ArrayList<>();
    for (String name : names) {
      for (String stem : stems(name, LATITUDE)) {
        longitudes.getOrDefault(stem, List.of()).stream()
            .limit(2)
            .forEach(lng -> pairs.add(new Pair(name, lng)));
      }
    }
    for (String name : names) {
      String path = name.substring(0, Math.max(0, name.length() - ".0".length()));
      boolean point = GEOJSON.contains(path) || path.endsWith(".geometry.coordinates");
      if (point && name.endsWith(".0") && names.contains(path + ".1")) {
        pairs.add(new Pair(path + ".1", name));
      }
    }
    return pairs;
  }

  /** The fields that mostly hold two numbers, in either order. */
  public static List<String> joined(ValueSample sample) {
    return sample.names().stream()
        .filter(name -> sample.mostly(name, value -> !Degrees.pair(value).isEmpty()))
        .toList();
  }

  /** The halves of such a field, where numbers too large for latitudes prove their order. */
  public static @Nullable Pair ordered(ValueSample sample, String joined) {
    boolean[] tooLarge = new boolean[2];
    for (int half = 0; half < 2; half++) {
      int at = half;
      tooLarge[half] =
          sample.mostly(
              joined,
              value ->
                  Degrees.pair(value).stream().skip(at).limit(1).anyMatch(PlaceFields::isOver90));
    }
    return tooLarge[0] == tooLarge[1]
        ? null
        : new Pair(joined + (tooLarge[0] ? ".1" : ".0"), joined + (tooLarge[0] ? ".0" : ".1"));
  }

  /** Whether a field holds numbers of the size of H3 cells that are no cells. */
  public static boolean holdsRoundedCells(ValueSample sample, String name) {
    return sample.mostly(
        name,
        value ->
            (long) Degrees.parse(value) >>> 56 == 0x08 && Location.in(value).cell() == Cells.NONE);
  }

  private static boolean isOver90(String degrees) {
    return Math.abs(Degrees.parse(degrees)) > 90;
  }

  /** Whether a topic's values give this position with no field named. */
  public static boolean isGeoJson(Pair pair) {
    return GEOJSON.stream().anyMatch(path -> pair.lat.equals(path + ".1"));
  }

  private static boolean isBare(Pair pair) {
    return isGeoJson(pair) || BARE.matcher(ValueSample.plainEnd(pair.lat)).matches();
  }

  /** The name with the word cut out, once for each place where it stands. */
  private static List<String> stems(String name, Pattern word) {
    String plain = ValueSample.plain(name);
    return word.matcher(plain)
        .results()
        .limit(3)
        .map(at -> plain.substring(0, at.start()) + "/" + plain.substring(at.end()))
        .toList();
  }
}
