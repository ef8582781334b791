package io.hexskew.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexskew.key.grid.Cells;
import java.nio.ByteBuffer;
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

  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

  private final @Nullable Integer resolution;
  private final JsonPaths paths;

  /** The places where a position may stand, each with two paths. None if a field holds the cell. */
  private final int positions;

  private Spot spot = Spot.NOWHERE;

  public ValueCells(CellFields fields) {
    fields.validate();
    List<String> wanted = fields.cell() != null ? List.of(fields.cell()) : positions(fields);
    resolution = fields.resolution();
    paths = new JsonPaths(wanted);
    positions = wanted.size() / 2;
  }

  /**
   * The cell of the buffer's remaining bytes, or {@link Cells#NONE}. Leaves the buffer as it is.
   */
  public long cellOf(@Nullable ByteBuffer value) {
    boolean readable = value != null && value.remaining() <= JsonPaths.MAX_BYTES && read(value);
    spot = readable ? found() : Spot.NOWHERE;
    return spot.counted(resolution);
  }

  /** The last value's cell so many resolutions finer, or {@link Cells#NONE} where not known. */
  public long finer(int steps) {
    return spot.finer(resolution, steps);
  }

  /** The document in a value. */
  public static String json(ByteBuffer value) {
    return UTF_8.decode(value.duplicate().position(start(value))).toString();
  }

  /** Past the schema registry's header and the mark that .NET puts before text. */
  private static int start(ByteBuffer value) {
    int at = value.position();
    if (value.remaining() > KeyLocator.REGISTRY_HEADER && value.get(at) == 0) {
      at += KeyLocator.REGISTRY_HEADER;
    }
    for (int i = 0; i < BYTE_ORDER_MARK.length; i++) {
      if (at + i >= value.limit() || value.get(at + i) != BYTE_ORDER_MARK[i]) {
        return at;
      }
    }
    return at + BYTE_ORDER_MARK.length;
  }

  private boolean read(ByteBuffer value) {
    int start = start(value);
    if (value.hasArray()) {
      int offset = value.arrayOffset();
      return paths.read(value.array(), offset + start, offset + value.limit());
    }
    byte[] copy = new byte[value.limit() - start];
    value.get(start, copy);
    return paths.read(copy, 0, copy.length);
  }

  private Spot found() {
    if (positions == 0) {
      return Spot.in(paths.text(0));
    }
    for (int i = 0; i < positions; i++) {
      double lat = paths.degrees(2 * i);
      double lng = paths.degrees(2 * i + 1);
      if (!Double.isNaN(lat) && !Double.isNaN(lng)) {
        return Spot.at(lat, lng);
      }
    }
    return Spot.NOWHERE;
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
}
