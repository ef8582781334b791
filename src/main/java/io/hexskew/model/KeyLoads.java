package io.hexskew.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The busiest of some keys that hold no cell, without their text. The key with id {@code ids[i]},
 * in hex, and hash {@code fnv1a[i]} had {@code events[i]} records of {@code bytes[i]} bytes on
 * {@code partitions[i]}.
 *
 * @param maskedIds on a masked topic, the ids that windows and alerts show in place of the real
 *     ones
 */
public record KeyLoads(
    List<String> ids,
    int[] fnv1a,
    int[] partitions,
    long[] events,
    long[] bytes,
    @Nullable List<String> maskedIds) {
  /** The ids by which windows know these keys. */
  public List<String> shownIds() {
    return maskedIds == null ? ids : maskedIds;
  }
}
