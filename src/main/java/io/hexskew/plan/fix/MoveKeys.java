package io.hexskew.plan.fix;

import io.hexskew.model.Words;
import io.hexskew.plan.table.TableFitter;
import io.hexskew.plan.traffic.ProducerModel;
import io.hexskew.routing.internal.RoutingTable;
import java.util.List;
import java.util.function.Function;

/** Tables that move whole cells or keys: a handful, or as many as it takes. */
final class MoveKeys implements Fix {
  @Override
  public List<Candidate> propose(PlanInput input) {
    ProducerModel producer = input.producer();
    if (!producer.knowsKeys()) {
      return List.of();
    }
    String noun = producer.noun();
    Function<RoutingTable, String> few =
        table -> {
          long moved = input.changedBy(table).count();
          return "Move " + (moved == 0 ? "a few " + noun + "s" : Words.count(moved, noun));
        };
    return List.of(
        input.tabled("few_cells", TableFitter::fewMoves, few),
        input.tabled(
            "isolate",
            TableFitter::isolate,
            table -> "Isolate hot " + noun + "s, merge cold ones"));
  }
}
