package io.hexskew.preflight;

import io.hexskew.key.CellFields;
import io.hexskew.model.CountMode;
import io.hexskew.model.Tumbling;
import java.time.Duration;
import java.time.Instant;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * What a user asks to have covered, of every topic.
 *
 * @param lookBack for a live job, how many finished windows it starts with; null for a backfill
 * @param resuming saved state decides where reading starts
 * @param partitionsAt the user's word on how many partitions there were at given times
 */
public record RangeRequest(
    Tumbling windows,
    Duration grace,
    CountMode count,
    CellFields fields,
    @Nullable Instant from,
    @Nullable Instant to,
    @Nullable Integer lookBack,
    boolean resuming,
    NavigableMap<Instant, Integer> partitionsAt,
    int parallelism,
    Instant now) {

  boolean live() {
    return lookBack != null;
  }

  /** The end of the last window that is over, grace included. */
  public long finished() {
    return windows.start(now.toEpochMilli() - grace.toMillis());
  }
}
