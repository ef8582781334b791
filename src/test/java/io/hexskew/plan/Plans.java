package io.hexskew.plan;

import io.hexskew.model.Plan;
import io.hexskew.routing.internal.RoutingTable;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collectors;

/** Options for {@link Planner}, as the command's flags would give them. */
public final class Plans {
  public static final Path OUT = Path.of("/plans/rides");
  public static final PlanOptions DEFAULT = new PlanOptions(false, null, null, null, OUT);
  public static final PlanOptions SPREAD = new PlanOptions(true, null, null, null, OUT);

  private Plans() {}

  static PlanOptions consumers(int members) {
    return new PlanOptions(false, null, members, null, OUT);
  }

  static PlanOptions inForce(RoutingTable table) {
    return new PlanOptions(false, null, null, table, OUT);
  }

  /** All that an option tells the user to do and to copy. */
  static String steps(Plan.Option option) {
    return option.steps().stream()
        .map(step -> step.text() + "\n" + Objects.toString(step.code(), ""))
        .collect(Collectors.joining("\n"));
  }
}
