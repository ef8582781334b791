package io.hexskew.decode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.hexskew.grid.Cells;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cell of a record in its JSON value. Not thread-safe.
 *
 * <p>A value that is not well-formed to its end, or is past {@link JsonPaths#MAX_BYTES} or {@link
 * JsonPaths#MAX_DEPTH}, has no cell.
 */
public final class ValueCells {
  /** Where a GeoJSON point has its coordinates: bare or in a feature, and both in a CloudEvent. */
  public static final List<String> GEOJSON =
      List.of(
          "coordinates", "geometry.coordinates", "data.coordinates", "data.geometry.coordinates");

  private final @Nullable Integer resolution;
  private final JsonPaths paths;
  private final JsonPaths.Visitor visitor;

  /** A latitude and a longitude for each place where a position may stand. */
  private final double[] degrees;

  private Spot spot = Spot.NOWHERE;

  public ValueCells(CellFields fields) {
    fields.validate();
    resolution = fields.resolution();
    if (fields.cell() != null) {
      paths = new JsonPaths(List.of(fields.cell()));
      degrees = new double[0];
      visitor = (path, parser) -> spot = Spot.in(parser.getText());
    } else {
      List<String> positions = positions(fields);
      double[] found = new double[positions.size()];
      paths = new JsonPaths(positions);
      degrees = found;
      visitor = (path, parser) -> found[path] = degreesAt(parser);
    }
  }

  /**
   * The cell of the buffer's remaining bytes, or {@link Cells#NONE}. Leaves the buffer as it is.
   */
  public long cellOf(@Nullable ByteBuffer value) {
    spot = Spot.NOWHERE;
    if (value == null || value.remaining() > JsonPaths.MAX_BYTES) {
      return Cells.NONE;
    }
    Arrays.fill(degrees, Double.NaN);
    try (JsonParser parser = open(value)) {
      paths.read(parser, visitor);
    } catch (IOException malformed) {
      spot = Spot.NOWHERE;
      return Cells.NONE;
    }
    for (int i = 0; i < degrees.length; i += 2) {
      if (!Double.isNaN(degrees[i]) && !Double.isNaN(degrees[i + 1])) {
        spot = Spot.at(degrees[i], degrees[i + 1]);
        break;
      }
    }
    return spot.counted(resolution);
  }

  /** The last value's cell so many resolutions finer, or {@link Cells#NONE} where not known. */
  public long finer(int steps) {
    return spot.finer(resolution, steps);
  }

  /** A parser over the remaining bytes, past the schema registry's header if they have one. */
  public static JsonParser open(ByteBuffer value) throws IOException {
    int length = value.remaining();
    int header =
        length > Key.REGISTRY_HEADER && value.get(value.position()) == 0 ? Key.REGISTRY_HEADER : 0;
    if (value.hasArray()) {
      return JsonPaths.FACTORY.createParser(
          value.array(), value.arrayOffset() + value.position() + header, length - header);
    }
    byte[] copy = new byte[length - header];
    value.get(value.position() + header, copy);
    return JsonPaths.FACTORY.createParser(copy);
  }

  private static List<String> positions(CellFields fields) {
    if (fields.resolution() == null) {
      throw CellFields.noResolution();
    }
    if (fields.lat() != null && fields.lng() != null) {
      return List.of(fields.lat(), fields.lng());
    }
    return GEOJSON.stream().flatMap(path -> Stream.of(path + ".1", path + ".0")).toList();
  }

  private static double degreesAt(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.VALUE_STRING) {
      return Degrees.parse(parser.getText());
    }
    return token.isNumeric() ? parser.getDoubleValue() : Double.NaN;
  }
}
