package io.hexskew.plan;

import org.jspecify.annotations.Nullable;

/**
 * What the user allows and asks.
 *
 * @param allowSpread hot cells may lose their order
 * @param capacity events a second that one consumer handles; null if not known
 */
public record PlanOptions(boolean allowSpread, @Nullable Double capacity) {
  public static final PlanOptions DEFAULT = new PlanOptions(false, null);
}
