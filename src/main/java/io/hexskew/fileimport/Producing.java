package io.hexskew.fileimport;

import io.hexskew.routing.KnownPartitioner;
import io.hexskew.routing.RoutingTable;
import org.jspecify.annotations.Nullable;

/**
 * The producer that is imagined for files: it keys each row by its cell in lower-case hex.
 *
 * @param table in a shadow run, what places rows instead of the partitioner
 */
public record Producing(
    int partitions, KnownPartitioner partitioner, @Nullable RoutingTable table) {}
