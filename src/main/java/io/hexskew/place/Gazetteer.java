package io.hexskew.place;

import java.util.ArrayList;
import java.util.List;

/** GeoNames' places of 1,000 people or more, from south to north. */
public final class Gazetteer {
  private final int[] lats;
  private final int[] lngs;
  private final short[] sizes;
  private final short[] countries;
  private final short[] regions;
  private final int[] nameEnds;
  private final Varints names;

  /** The JVM initialises this at the first look-up, so a run that names no place reads nothing. */
  private static final class Loaded {
    static final Gazetteer INSTANCE = new Gazetteer();
  }

  /**
   * A populated place.
   *
   * @param country its ISO 3166 code
   * @param region the number of its state or province within the country
   * @param population within a fifth of the true one
   * @param district it is a part of a city
   */
  public record Town(
      String name,
      String country,
      int region,
      double lat,
      double lng,
      double population,
      boolean district) {}

  private Gazetteer() {
    Varints in = new Varints(Varints.resource("gazetteer.bin.gz"));
    int count = in.next();
    lats = in.sums(count);
    lngs = in.sums(count);
    sizes = shorts(in, count);
    countries = shorts(in, count);
    regions = shorts(in, count);
    nameEnds = in.sums(count);
    names = in;
  }

  /** The towns in a box that have at least so many people. */
  public static List<Town> within(Box box, double leastPopulation) {
    return Loaded.INSTANCE.find(box, 2 * Math.log(leastPopulation) / Math.log(2));
  }

  private List<Town> find(Box box, double leastSize) {
    List<Town> towns = new ArrayList<>();
    double north = box.north() * Varints.PER_DEGREE;
    for (int i = firstFrom(box.south()); i < lats.length && lats[i] <= north; i++) {
      int size = Math.abs(sizes[i]);
      double lat = lats[i] / Varints.PER_DEGREE;
      double lng = lngs[i] / Varints.PER_DEGREE;
      if (size >= leastSize && box.holds(lat, lng)) {
        String name = names.text(i == 0 ? 0 : nameEnds[i - 1], nameEnds[i]);
        towns.add(
            new Town(
                name,
                Integer.toString(countries[i], 36),
                regions[i],
                lat,
                lng,
                Math.pow(2, size / 2.0),
                sizes[i] < 0));
      }
    }
    return towns;
  }

  private static short[] shorts(Varints in, int count) {
    short[] column = new short[count];
    for (int i = 0; i < count; i++) {
      column[i] = (short) in.next();
    }
    return column;
  }

  private int firstFrom(double lat) {
    int low = 0;
    for (int high = lats.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (lats[middle] < lat * Varints.PER_DEGREE) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
