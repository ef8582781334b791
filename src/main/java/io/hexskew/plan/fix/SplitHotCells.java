package io.hexskew.plan.fix;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.hexskew.key.grid.Cells;
import io.hexskew.key.grid.Grid;
import io.hexskew.model.Plan;
import io.hexskew.model.Words;
import io.hexskew.plan.traffic.ProducerModel;
import io.hexskew.routing.internal.RoutingTable;
import java.util.List;
import java.util.Map;

/** A table that routes hot cells by their descendants, and leaves the others whole. */
final class SplitHotCells implements Fix {
  private static final String ID = "split";
  private static final Plan.Order ORDER = Plan.Order.PER_FINER_CELL_IN_HOT_CELLS;

  @Override
  public List<Candidate> propose(PlanInput input) {
    ProducerModel producer = input.producer();
    if (!producer.hasCells()) {
      return List.of();
    }
    Candidate unscored = input.option(ID, "Split hot cells").costing(ORDER, true);
    if (producer.isSalted()) {
      return List.of(unscored.noting(PlanInput.SALTED));
    }
    int resolution = keyResolution(input);
    if (resolution <= producer.table().resolution()) {
      return List.of(
          unscored
              .noting(PlanInput.NO_FINER_CELLS)
              .as(Candidate.Role.CHOICE, null)
              .step(
                  "Read the topic again and plan from that. LAT and LNG are the fields that hold a record's position.",
                  input
                      .commands()
                      .replan(
                          Map.of(
                              "lat-field",
                              "LAT",
                              "lng-field",
                              "LNG",
                              "resolution",
                              String.valueOf(producer.table().resolution())))));
    }
    Candidate split =
        input.tabled(
            ID,
            fitter -> fitter.split(resolution),
            table -> "Split " + Words.count(cellsSplit(table, input), "hot cell"));
    if (cellsSplit(requireNonNull(split.table()), input) == 0) {
      return List.of(unscored.noting("no cell is hot enough to need it"));
    }
    boolean rekeys = producer.table().keyResolution() < resolution;
    String borders =
        producer.grid() == Grid.H3
            ? ", which puts a few records near borders in the next cell"
            : "";
    return List.of(
        split
            .costing(ORDER, rekeys)
            .noting(rekeys ? "needs keys of resolution " + resolution + borders : null));
  }

  /** That of a table in force that splits cells, else the finding's, else the finest known. */
  private static int keyResolution(PlanInput input) {
    RoutingTable today = input.producer().table();
    int known = input.traffic().rows().finerResolution();
    return today.keyResolution() > today.resolution()
        ? today.keyResolution()
        : Math.min(known, requireNonNullElse(input.finding().resolution(), known));
  }

  private static long cellsSplit(RoutingTable table, PlanInput input) {
    return input
        .changedBy(table)
        .filter(id -> Cells.resolution(id) > table.resolution())
        .map(table::hashedAs)
        .distinct()
        .count();
  }
}
