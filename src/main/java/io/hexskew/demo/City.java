package io.hexskew.demo;

import io.hexskew.key.grid.Geo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A day of ride requests in an invented city laid over Lisbon. Its night is quiet; a lunchtime
 * match empties a stadium within ten minutes, which must not page; and one district runs hot from
 * 17:00 to 21:00, which must.
 */
public final class City {
  public static final int RESOLUTION = 8;

  private static final long SEED = 20260302;
  private static final Geo.Point CENTRE = new Geo.Point(38.745, -9.165);
  private static final Geo.Point STADIUM = new Geo.Point(38.7527, -9.1847);
  private static final Geo.Point DISTRICT = new Geo.Point(38.7110, -9.1440);

  /** Ordinary requests a minute, by hour of the day. */
  private static final int[] RATE = {
    6, 4, 2, 2, 2, 6, 60, 130, 170, 140, 110, 110, 130, 130, 110, 110, 130, 160, 170, 150, 120, 100,
    70, 40
  };

  private final SplittableRandom random = new SplittableRandom(SEED);

  /** One request, {@code millis} into its minute. */
  public record Ride(int millis, int vehicle, double lat, double lng) {
    public long cell() {
      return cell(RESOLUTION);
    }

    public long cell(int resolution) {
      return Geo.cellAt(lat, lng, resolution);
    }
  }

  /** The requests of one minute of the day, in order. */
  public List<Ride> minute(int ofDay) {
    int hour = ofDay / 60;
    List<Ride> rides = new ArrayList<>();
    scatter(rides, RATE[hour], CENTRE, 0.022);
    if (ofDay >= 14 * 60 && ofDay < 14 * 60 + 10) {
      scatter(rides, 4 * RATE[hour], STADIUM, 0.0008);
    }
    if (hour >= 17 && hour < 21) {
      scatter(rides, RATE[hour], DISTRICT, 0.0016);
    }
    rides.sort(Comparator.comparingInt(Ride::millis));
    return rides;
  }

  private void scatter(List<Ride> rides, int count, Geo.Point around, double degrees) {
    for (int i = 0; i < count; i++) {
      double lat = around.lat() + degrees * random.nextGaussian();
      double lng =
          around.lng() + degrees * random.nextGaussian() / Math.cos(Math.toRadians(around.lat()));
      rides.add(new Ride(random.nextInt(60_000), random.nextInt(2_000), lat, lng));
    }
  }
}
