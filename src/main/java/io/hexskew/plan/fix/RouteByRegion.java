package io.hexskew.plan.fix;

import io.hexskew.plan.table.TableFitter;
import java.util.List;

/** A table that gives each partition a run of neighbouring cells. */
final class RouteByRegion implements Fix {
  private static final String ID = "regions";
  private static final String CHANGE = "Give each partition a region";

  @Override
  public List<Candidate> propose(PlanInput input) {
    if (!input.producer().hasCells()) {
      return List.of();
    }
    return List.of(
        input.producer().isSalted()
            ? input.option(ID, CHANGE).noting(PlanInput.SALTED)
            : input.tabled(ID, TableFitter::regions, table -> CHANGE));
  }
}
