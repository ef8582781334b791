package io.hexskew.key;

import io.hexskew.model.InputException;
import java.io.Serializable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the cell comes from when it is not the key: a field that holds it, or two that hold a
 * position. Fields are dotted paths in a value, or column names.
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

  /** Refuses the combinations that are invalid for any input. */
  public void validate() {
    if (Stream.of(cell, lat, lng).anyMatch(field -> field != null && field.isBlank())) {
      throw new InputException("--cell-field, --lat-field and --lng-field cannot be empty.");
    }
    if (cell != null && (lat != null || lng != null)) {
      throw new InputException(
          "Give either --cell-field, or --lat-field and --lng-field, not both.");
    }
    if ((lat == null) != (lng == null)) {
      throw new InputException(
          "--lat-field and --lng-field go together. Add "
              + (lat == null ? "--lat-field." : "--lng-field."));
    }
    if (lat != null && lat.equals(lng)) {
      throw new InputException(
          "--lat-field and --lng-field both name " + lat + ". Give each its own field.");
    }
    if (lat != null && resolution == null) {
      throw noResolution();
    }
  }

  /** The error for positions without a resolution. */
  public static InputException noResolution() {
    return new InputException(
        "A position becomes a cell only at a resolution. Add --resolution, on H3 from 0 to 15.");
  }
}
