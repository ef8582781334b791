package io.hexskew.model;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run folder's {@code run.json}: what was asked for, written before the job starts.
 *
 * @param routing the version of the routing table that a shadow run applied
 */
public record Manifest(
    int schema,
    Duration window,
    Duration grace,
    Rule rule,
    CountMode count,
    @Nullable String routing,
    List<Scope> topics) {}
