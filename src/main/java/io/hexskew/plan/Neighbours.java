package io.hexskew.plan;

import io.hexskew.key.grid.Geo;
import io.hexskew.plan.traffic.KeyCensus;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

/** The pairs of adjacent cells that both have traffic in the scored windows. */
final class Neighbours {
  /** The numbers of each pair's cells in turn. */
  private final IntArrayList pairs = new IntArrayList();

  Neighbours(KeyCensus census) {
    for (int cell = 0; cell < census.size(); cell++) {
      if (census.id(cell) > 0 && census.isActive(cell)) {
        for (long id : Geo.neighbours(census.id(cell))) {
          int other = census.number(id);
          if (other > cell && census.isActive(other)) {
            pairs.add(cell);
            pairs.add(other);
          }
        }
      }
    }
  }

  /** The share of the pairs that lie on one partition; null without pairs, or without homes. */
  @Nullable Double kept(int @Nullable [] homes) {
    if (homes == null || pairs.isEmpty()) {
      return null;
    }
    int together = 0;
    for (int i = 0; i < pairs.size(); i += 2) {
      int home = homes[pairs.getInt(i)];
      together += home != KeyCensus.SCATTERED && home == homes[pairs.getInt(i + 1)] ? 1 : 0;
    }
    return 2.0 * together / pairs.size();
  }
}
