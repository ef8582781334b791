package io.hexskew.decode;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Where the cell comes from when it is not the key: a field that holds it, or two that hold a
 * position. Fields are dotted paths in JSON, or column names.
 *
 * @param resolution the resolution to count at; a finer cell in {@code cell} counts as its ancestor
 */
public record CellFields(
    @Nullable String cell, @Nullable String lat, @Nullable String lng, @Nullable Integer resolution)
    implements Serializable {

  /** Nothing is set: on a topic, the key is the cell. */
  public boolean isEmpty() {
    return cell == null && lat == null && lng == null && resolution == null;
  }
}
