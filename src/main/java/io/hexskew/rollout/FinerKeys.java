package io.hexskew.rollout;

import io.hexskew.key.grid.Cells;
import io.hexskew.model.InputException;
import io.hexskew.routing.internal.RoutingTable;
import io.hexskew.routing.internal.TopicRoutes;
import java.util.HashSet;
import java.util.Set;

/**
 * A table that splits cells needs finer keys. Under the stock hash those would scatter every cell
 * with no fence, so an interim table comes first, under which a finer key stays with its ancestor.
 */
final class FinerKeys {
  private FinerKeys() {}

  /**
   * Whether producers have yet to key finer. The cells that the table splits may be idle just now,
   * so keys of which none is finer tell that too.
   */
  static boolean areAwaited(RoutingTable table, TrafficSample recent) {
    return table.keyResolution() > table.resolution()
        && table.entries().keySet().stream().anyMatch(cell -> isFiner(cell, table))
        && (areCoarse(table, recent)
            || recent.entries().stream().noneMatch(entry -> isFiner(id(table, entry), table)));
  }

  /** Whether keys name cells that the table splits. */
  static boolean areCoarse(RoutingTable table, TrafficSample sample) {
    if (table.keyResolution() <= table.resolution()) {
      return false;
    }
    Set<Long> split = new HashSet<>();
    for (long cell : table.entries().keySet()) {
      for (int coarser = cell > 0 ? Cells.resolution(cell) - 1 : -1;
          coarser >= table.resolution();
          coarser--) {
        split.add(Cells.parent(cell, coarser));
      }
    }
    return sample.share(entry -> true, entry -> split.contains(id(table, entry)))
        > TrafficSample.NEGLIGIBLE;
  }

  private static boolean isFiner(long id, RoutingTable table) {
    return id > 0 && Cells.resolution(id) > table.resolution();
  }

  private static long id(RoutingTable table, TrafficSample.Entry entry) {
    return table.header().space().idOf(entry.key());
  }

  static RoutingTable interim(RoutingTable table, RoutingTable inForce, TrafficSample recent) {
    RoutingTable interim = table.withEntries(inForce.entries());
    TopicRoutes now = TopicRoutes.of(inForce);
    TopicRoutes then = TopicRoutes.of(interim);
    int partitions = recent.partitions();
    if (inForce.partitions() != partitions
        || recent.entries().stream()
            .anyMatch(
                entry -> entry.placedBy(now, partitions) != entry.placedBy(then, partitions))) {
      throw new InputException(
          "The table needs keys of resolution %d, and does not fit the way that keys are placed now. Plan again, from the table in force."
              .formatted(table.keyResolution()));
    }
    return interim;
  }

  static String advice(RoutingTable table, String published) {
    return ("The table splits cells, and keys do not name their children yet. An interim table"
            + " keeps finer keys on their present partitions. %s Next, let the producers key by"
            + " resolution %d, and run this again once they have for a whole window.")
        .formatted(published, table.keyResolution());
  }
}
