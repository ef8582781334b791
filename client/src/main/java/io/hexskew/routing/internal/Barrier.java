package io.hexskew.routing.internal;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What keeps one switch in order: a consumer stops at {@code holds} until its group has committed
 * {@code fence}. It is all offsets, so a consumer needs neither the tables nor the keys.
 *
 * @param fenceWithin milliseconds after which a record without the fence has been abandoned
 * @param holds the taking partitions' end offsets from before the switch
 * @param fence the giving partitions' end offsets once the switch has settled; null until they are
 *     read
 */
public record Barrier(
    long fenceWithin,
    Map<Integer, Long> holds,
    Set<Integer> givers,
    @Nullable Map<Integer, Long> fence) {

  public Barrier {
    if (fence != null && !fence.keySet().equals(givers)) {
      throw new IllegalArgumentException("a fence is not for the partitions that give");
    }
  }

  public Barrier fencedAt(Map<Integer, Long> ends) {
    return new Barrier(fenceWithin, holds, givers, ends);
  }
}
