package io.hexskew.key;

import io.hexskew.model.Json;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Point;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;

/** The structures that a string may hold, into which a dotted path leads on. */
final class Embedded {
  /** How a point starts in well-known binary of either byte order: in hex, or else in base64. */
  private static final Pattern POINT =
      Pattern.compile(
          "((?:01010000..|00..000001)\\p{XDigit}{32,72})|(?:AQEAA|A...AAE)[\\w+/=]{21,56}");

  private Embedded() {}

  /** Quoted JSON as it is, and a PostGIS point as its {@code lat} and {@code lng}; else null. */
  static @Nullable String named(String text) {
    if (text.startsWith("{") || text.startsWith("[")) {
      return text;
    }
    Matcher binary = POINT.matcher(text);
    if (!binary.matches()) {
      return null;
    }
    try {
      byte[] wkb =
          binary.group(1) == null
              ? Base64.getDecoder().decode(text)
              : HexFormat.of().parseHex(text);
      return new WKBReader().read(wkb) instanceof Point point && !point.isEmpty()
          ? "{\"lat\":" + point.getY() + ",\"lng\":" + point.getX() + "}"
          : null;
    } catch (ParseException | IllegalArgumentException noPoint) {
      return null;
    }
  }

  /** Those, and a pair of numbers as an array. */
  static @Nullable String any(String text) {
    String named = named(text);
    List<String> pair = named == null ? Degrees.pair(text) : List.of();
    return pair.isEmpty() ? named : Json.write(pair);
  }
}
