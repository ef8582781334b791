package io.hexskew.plan.fix;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Plan;
import io.hexskew.plan.traffic.ProducerModel;
import java.util.ArrayList;
import java.util.List;

/** All cells at a finer resolution, or one step coarser. */
final class AnotherResolution implements Fix {
  /** So many finer resolutions are listed even where the run cannot score them. */
  private static final int ALWAYS_FINER = 2;

  @Override
  public List<Candidate> propose(PlanInput input) {
    if (!input.producer().hasCells()) {
      return List.of();
    }
    Grid grid = input.producer().grid();
    int today = input.traffic().rows().resolution();
    int known = input.traffic().rows().finerResolution();
    int finest = Math.min(grid.maxResolution(), Math.max(known, today + ALWAYS_FINER));
    List<Candidate> options = new ArrayList<>();
    for (int resolution = today + 1; resolution <= finest; resolution++) {
      options.add(at(input, "finer_" + (resolution - today), resolution, today, known));
    }
    if (today > grid.minResolution()) {
      options.add(at(input, "coarser", today - 1, today, known));
    }
    return options;
  }

  private static Candidate at(PlanInput input, String id, int resolution, int today, int known) {
    ProducerModel producer = input.producer();
    boolean finer = resolution > today;
    // A partitioner that finds the cell itself leaves the key as it is.
    boolean inKey = producer.placedBy() == null;
    Candidate option =
        input
            .option(id, (inKey ? "Key" : "Place") + " by resolution " + resolution)
            .costing(finer ? Plan.Order.PER_FINER_CELL : Plan.Order.KEPT, inKey);
    if (resolution > known || producer.isSalted()) {
      return option.noting(resolution > known ? PlanInput.NO_FINER_CELLS : PlanInput.SALTED);
    }
    Integer advised = input.finding().resolution();
    if (advised != null && advised != resolution) {
      option.as(
          Candidate.Role.LISTED,
          "resolution "
              + advised
              + ", which the alert names, is the first whose cells are small enough");
    }
    option.step(
        "Let the producers %s each record by its cell at resolution %d, hashed with %s."
            .formatted(inKey ? "key" : "place", resolution, producer.partitioner().label()),
        null);
    return input.hashed(
        option, producer.partitioner(), finer, cell -> Cells.parent(cell, resolution));
  }
}
