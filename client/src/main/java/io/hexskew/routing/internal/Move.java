package io.hexskew.routing.internal;

import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/**
 * The keys that the old table places on one of {@code givers} and the new table on one of {@code
 * takers}. A partition that did both could wait for another that waits for it.
 */
public record Move(Set<Integer> givers, Set<Integer> takers) {
  public Move {
    if (!Collections.disjoint(givers, takers)) {
      throw new IllegalArgumentException("a partition both gives and takes in one move");
    }
    givers = Collections.unmodifiableSet(new TreeSet<>(givers));
    takers = Collections.unmodifiableSet(new TreeSet<>(takers));
  }

  public boolean covers(int giver, int taker) {
    return givers.contains(giver) && takers.contains(taker);
  }

  public Move reversed() {
    return new Move(takers, givers);
  }
}
