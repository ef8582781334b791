package io.hexskew.routing.internal;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What keeps one switch in order: a consumer stops at {@link #holds} until its group has committed
 * the {@link #fence}. It is all offsets, so a consumer needs neither the tables nor the keys.
 */
public final class Barrier {
  @JsonProperty("fence_within_ms")
  private final long fenceWithin;

  @JsonProperty private final Map<Integer, Long> holds;

  @JsonProperty("givers")
  private final Set<Integer> sources;

  @JsonProperty private final @Nullable Map<Integer, Long> fence;

  @JsonProperty
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  private final Set<String> released;

  public Barrier(
      long fenceWithin,
      Map<Integer, Long> holds,
      Set<Integer> sources,
      @Nullable Map<Integer, Long> fence) {
    this(fenceWithin, holds, sources, fence, null);
  }

  @JsonCreator
  private Barrier(
      @JsonProperty(value = "fence_within_ms", required = true) long fenceWithin,
      @JsonProperty(value = "holds", required = true) Map<Integer, Long> holds,
      @JsonProperty(value = "givers", required = true) Set<Integer> sources,
      @JsonProperty("fence") @Nullable Map<Integer, Long> fence,
      @JsonProperty("released") @Nullable Set<String> released) {
    if (fence != null && !fence.keySet().equals(sources)) {
      throw new IllegalArgumentException("a fence is not for the source partitions");
    }
    this.fenceWithin = fenceWithin;
    this.holds = PartitionNumbers.sorted(holds);
    this.sources = PartitionNumbers.sorted(sources);
    this.fence = fence == null ? null : PartitionNumbers.sorted(fence);
    this.released = released == null ? Set.of() : new TreeSet<>(released);
  }

  /**
   * Milliseconds after which no producer can still deliver a record on the old route. Where the
   * fence has not come by then, the rollout has died, and a consumer makes its own.
   */
  public long fenceWithin() {
    return fenceWithin;
  }

  /** The target partitions' end offsets from before the switch. */
  public Map<Integer, Long> holds() {
    return holds;
  }

  public Set<Integer> sources() {
    return sources;
  }

  /**
   * For each source partition, an offset past the last record of every moved key. Null until all
   * producers have acknowledged the switch.
   */
  public @Nullable Map<Integer, Long> fence() {
    return fence;
  }

  /** Whether an operator has given up this group's order to end its hold. */
  public boolean isReleased(String group) {
    return released.contains(group);
  }

  /** Whether keys may have reached one of this barrier's sources by the earlier one's switch. */
  public boolean follows(Barrier earlier) {
    return !Collections.disjoint(sources, earlier.holds.keySet());
  }

  public Barrier fencedAt(Map<Integer, Long> offsets) {
    return new Barrier(fenceWithin, holds, sources, offsets, released);
  }

  public Barrier releasing(Collection<String> groups) {
    Set<String> all = new TreeSet<>(released);
    all.addAll(groups);
    return new Barrier(fenceWithin, holds, sources, fence, all);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof Barrier)) {
      return false;
    }
    Barrier barrier = (Barrier) other;
    return holds.equals(barrier.holds)
        && sources.equals(barrier.sources)
        && Objects.equals(fence, barrier.fence)
        && released.equals(barrier.released);
  }

  @Override
  public int hashCode() {
    return Objects.hash(holds, fence);
  }
}
