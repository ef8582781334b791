package io.hexskew.plan;

import io.hexskew.model.Plan;
import io.hexskew.model.Rule;
import io.hexskew.page.Shape;
import io.hexskew.routing.internal.RoutingTable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A plan, and what its files hold besides.
 *
 * @param tables by id, the table of each option that is one
 * @param map empty where no cells placed the records
 * @param mapsRecommended the map shows the recommended option, and not today's placement
 */
public record Proposal(
    Plan plan,
    Map<String, RoutingTable> tables,
    Rule rule,
    List<Shape> map,
    boolean mapsRecommended) {
  public @Nullable RoutingTable recommendedTable() {
    return tables.get(plan.recommended());
  }
}
