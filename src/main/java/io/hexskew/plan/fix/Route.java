package io.hexskew.plan.fix;

import io.hexskew.plan.traffic.ProducerModel;
import io.hexskew.routing.internal.RoutingTable;
import java.util.function.LongFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;

/**
 * Where an option sends each cell or key.
 *
 * @param finer it tells apart the finer cells within one of the run's
 * @param unit the largest cell around a given one that it keeps together
 * @param partitions as a routing table lists them, or {@link ProducerModel#STAY}
 */
public record Route(boolean finer, LongUnaryOperator unit, LongFunction<int[]> partitions) {
  static Route of(RoutingTable table, ProducerModel producer) {
    return new Route(producer.needsFinerCells(table), table::unit, id -> producer.route(table, id));
  }

  static Route hashing(boolean finer, LongUnaryOperator unit, LongToIntFunction hash) {
    return new Route(finer, unit, id -> new int[] {hash.applyAsInt(unit.applyAsLong(id))});
  }
}
