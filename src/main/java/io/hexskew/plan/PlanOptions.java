package io.hexskew.plan;

import io.hexskew.model.Alert.Basis;
import io.hexskew.routing.internal.RoutingTable;
import org.jspecify.annotations.Nullable;

/**
 * What the user allows, knows and asks.
 *
 * @param allowSpread hot cells or keys may lose their order
 * @param capacity what one consumer handles
 * @param consumers how many members the consumer group has
 * @param inForce the table that producers apply today
 */
public record PlanOptions(
    boolean allowSpread,
    @Nullable Rate capacity,
    @Nullable Integer consumers,
    @Nullable RoutingTable inForce) {
  public static final PlanOptions DEFAULT = new PlanOptions(false, null, null, null);

  /** So many records or bytes a second. */
  public record Rate(double perSecond, Basis basis) {}
}
