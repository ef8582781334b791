package io.hexskew.skew;

import io.hexskew.model.CountMode;
import io.hexskew.model.Rule;
import io.hexskew.model.Tumbling;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a job judges each of its topics.
 *
 * @param launched for a live job, the end of the last window that was over at launch; else null
 * @param announceHistory incidents that ended before launch are sent too
 */
public record ScoringConfig(
    Tumbling windows,
    Duration grace,
    Rule rule,
    int topCells,
    CountMode count,
    @Nullable Instant launched,
    boolean announceHistory)
    implements Serializable {

  public boolean live() {
    return launched != null;
  }
}
