package io.hexskew.rollout;

import io.hexskew.diff.Diff;
import io.hexskew.routing.internal.RoutingTable;
import java.time.Instant;
import java.util.Optional;

/** Holds ranges of a topic's history against the guardrail. Empty means too little traffic. */
public interface Comparisons {
  /** Whole windows. */
  record Range(Instant from, Instant to) {}

  /** The range as it was, against the same records as the table would have placed them. */
  Optional<Diff.Topic> shadow(Range baseline, RoutingTable table);

  Optional<Diff.Topic> compare(Range baseline, Range after);
}
