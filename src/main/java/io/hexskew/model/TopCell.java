package io.hexskew.model;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A busy cell: its busiest partition, its events, their share of the window, and its centre.
 *
 * @param id as in {@code cells/}; absent on H3, where that is the cell as users write it
 * @param shareInterval present where the share is an estimate
 */
public record TopCell(
    String cell,
    @Nullable String id,
    int partition,
    long events,
    double share,
    double lat,
    double lng,
    @Nullable Interval shareInterval) {

  public TopCell {
    requireNonNull(cell);
  }

  public String hex() {
    return id == null ? cell : id;
  }
}
