package io.hexskew.routing.internal;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Collections;
import java.util.Set;

/**
 * The keys that the old table places on one of {@code sources} and the new table on one of {@code
 * targets}. A partition that was both could wait for another that waits for it.
 */
public final class Move {
  @JsonProperty("givers")
  private final Set<Integer> sources;

  @JsonProperty("takers")
  private final Set<Integer> targets;

  public Move(
      @JsonProperty(value = "givers", required = true) Set<Integer> sources,
      @JsonProperty(value = "takers", required = true) Set<Integer> targets) {
    if (!Collections.disjoint(sources, targets)) {
      throw new IllegalArgumentException("a partition is both source and target of one move");
    }
    this.sources = PartitionNumbers.sorted(sources);
    this.targets = PartitionNumbers.sorted(targets);
  }

  public Set<Integer> sources() {
    return sources;
  }

  public Set<Integer> targets() {
    return targets;
  }

  public boolean covers(int source, int target) {
    return sources.contains(source) && targets.contains(target);
  }

  public Move reversed() {
    return new Move(targets, sources);
  }
}
