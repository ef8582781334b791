package io.hexskew.place;

/** A box of degrees. Its longitudes may run past ±180°, where it crosses that meridian. */
public record Box(double west, double south, double east, double north) {
  public static final Box WORLD = new Box(-180, -90, 180, 90);

  /** A box that is about square on the ground, and so many degrees of latitude high. */
  public static Box around(double lat, double lng, double height) {
    double farthest = Math.min(90, Math.abs(lat) + height / 2);
    double half = Math.min(180, height / 2 / Math.cos(Math.toRadians(farthest)));
    return new Box(
        lng - half, Math.max(-90, lat - height / 2), lng + half, Math.min(90, lat + height / 2));
  }

  /** The same longitude, within half a turn of another. */
  public static double nearest(double lng, double to) {
    return lng + 360 * Math.rint((to - lng) / 360);
  }

  public double width() {
    return east - west;
  }

  public double height() {
    return north - south;
  }

  public double middleLng() {
    return (west + east) / 2;
  }

  public double middleLat() {
    return (south + north) / 2;
  }

  public boolean holds(Box other) {
    double turn = nearest(other.middleLng(), middleLng()) - other.middleLng();
    return other.south >= south
        && other.north <= north
        && (width() >= 360 || (other.west + turn >= west && other.east + turn <= east));
  }

  public boolean holds(double lat, double lng) {
    return lat >= south
        && lat <= north
        && Math.abs(nearest(lng, middleLng()) - middleLng()) <= width() / 2;
  }
}
