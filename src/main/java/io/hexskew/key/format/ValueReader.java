package io.hexskew.key.format;

import io.hexskew.key.CellFields;
import io.hexskew.key.FieldReader;
import io.hexskew.key.Location;
import io.hexskew.key.PlaceFields;
import io.hexskew.key.grid.Grid;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Finds a record's place, and the fields to try as its key, in its value. Not thread-safe. */
public final class ValueReader {
  private final Grid grid;
  private final ValueDecoder decoder;

  /** The numbers of one path that holds a cell, or of pairs that may hold a position. */
  private final int[] place;

  private final int[] tried;
  private @Nullable FieldReader fields;

  public ValueReader(DecodingConfig config, SchemaCache schemas) {
    config.validate();
    List<String> places = places(config.fields());
    List<String> paths =
        Stream.concat(places.stream(), config.tryKeys().stream()).distinct().toList();
    grid = config.grid();
    decoder = new ValueDecoder(config, paths, schemas);
    place = places.stream().mapToInt(paths::indexOf).toArray();
    tried = config.tryKeys().stream().mapToInt(paths::indexOf).toArray();
  }

  /** Reads a value as {@link ValueDecoder#read} does, and returns its place. */
  public Location read(@Nullable ByteBuffer value, Headers headers) {
    fields = decoder.read(value, headers);
    if (fields == null) {
      return Location.NOWHERE;
    }
    if (place.length == 1) {
      return Location.in(grid, fields.text(place[0]));
    }
    for (int i = 0; i < place.length; i += 2) {
      double lat = fields.degrees(place[i]);
      double lng = fields.degrees(place[i + 1]);
      if (!Double.isNaN(lat) && !Double.isNaN(lng)) {
        return Location.at(lat, lng);
      }
    }
    return Location.NOWHERE;
  }

  /** See {@link ValueDecoder#problem}. */
  public @Nullable String problem() {
    return decoder.problem();
  }

  /** The last value's fields to try as keys; empty where it lacks one. */
  public String[] tryKeys() {
    String[] texts = new String[tried.length];
    for (int i = 0; i < texts.length; i++) {
      texts[i] = fields == null ? "" : fields.text(tried[i]);
    }
    return texts;
  }

  private static List<String> places(CellFields fields) {
    if (fields.cell() != null) {
      return List.of(fields.cell());
    }
    if (fields.lat() != null && fields.lng() != null) {
      return List.of(fields.lat(), fields.lng());
    }
    return fields.isEmpty()
        ? List.of()
        : PlaceFields.GEOJSON.stream()
            .flatMap(path -> Stream.of(path + ".1", path + ".0"))
            .toList();
  }
}
