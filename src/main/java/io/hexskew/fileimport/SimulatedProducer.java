package io.hexskew.fileimport;

import io.hexskew.routing.internal.KnownPartitioner;
import io.hexskew.routing.internal.RoutingTable;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of files are placed, as far as the user said.
 *
 * @param partitions null for as many as a dump shows, or else {@link #USUAL_PARTITIONS}
 * @param partitioner null to leave a dump's rows where they are, and to place others by murmur2
 * @param table in a shadow run, what places rows instead of either
 */
public record SimulatedProducer(
    @Nullable Integer partitions,
    @Nullable KnownPartitioner partitioner,
    @Nullable RoutingTable table) {
  static final int USUAL_PARTITIONS = 12;

  boolean placesDumpsAnew() {
    return partitioner != null || table != null;
  }
}
