package io.hexskew.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What decides the partition of a record where its key does not. It takes the key's role in causes,
 * top keys and plans.
 *
 * @param field the path of a field of the key or the value
 * @param grid with {@code resolution}: the cell of the record's position
 * @param table the version of a published routing table
 */
public record PlacedBy(
    @Nullable String field,
    @Nullable String header,
    @Nullable String grid,
    @Nullable Integer resolution,
    @Nullable String table)
    implements Serializable {

  public static PlacedBy ofField(String path) {
    return new PlacedBy(path, null, null, null, null);
  }

  public static PlacedBy ofHeader(String name) {
    return new PlacedBy(null, name, null, null, null);
  }

  public static PlacedBy ofCell(String grid, int resolution) {
    return new PlacedBy(null, null, grid, resolution, null);
  }

  public static PlacedBy ofTable(String version) {
    return new PlacedBy(null, null, null, null, version);
  }

  /** As a sentence names it after "placed by". */
  public String name() {
    if (field != null) {
      return "field " + field;
    }
    if (header != null) {
      return "header " + header;
    }
    return table != null
        ? "routing table " + table
        : "their %s cell at resolution %s".formatted(grid, resolution);
  }
}
