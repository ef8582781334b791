package io.hexskew.plan;

import io.hexskew.model.Alert.Basis;
import io.hexskew.routing.internal.RoutingTable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the user allows, knows and asks.
 *
 * @param allowSpread hot cells or keys may lose their order
 * @param capacity what one consumer handles
 * @param consumers how many members the consumer group has
 * @param inForce the table that producers apply today
 * @param out the plan's folder, which its commands name
 */
public record PlanOptions(
    boolean allowSpread,
    @Nullable Rate capacity,
    @Nullable Integer consumers,
    @Nullable RoutingTable inForce,
    Path out) {
  /**
   * So many records or bytes a second.
   *
   * @param measuredOn the group whose members were seen to handle that; null where the user said so
   */
  public record Rate(double perSecond, Basis basis, @Nullable String measuredOn) {}
}
