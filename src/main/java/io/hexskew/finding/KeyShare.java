package io.hexskew.finding;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.Interval;
import io.hexskew.place.Places;
import org.jspecify.annotations.Nullable;

/**
 * A key or cell and its part of a topic's load.
 *
 * @param id as in a run's {@code cells/}
 * @param key as windows show it
 * @param partition the one that has most of its records
 * @param share of the topic's records
 * @param interval that of {@code share}, where it is an estimate
 * @param bytesShare of the topic's bytes; present where those make the partition hot
 */
public record KeyShare(
    long id,
    String key,
    int partition,
    long records,
    double share,
    @Nullable Interval interval,
    @Nullable Double bytesShare) {

  public boolean isCell() {
    return id > Cells.NONE;
  }

  /** Such as "in Lisbon"; null for a key that is no cell. */
  public @Nullable String place() {
    return isCell() ? Places.of(id) : null;
  }
}
