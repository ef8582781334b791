package io.hexskew.model;

import org.jspecify.annotations.Nullable;

/**
 * A busy cell: its busiest partition, its events, their share of the window, and its centre.
 *
 * @param shareInterval present where the share is an estimate
 */
public record TopCell(
    String cell,
    int partition,
    long events,
    double share,
    double lat,
    double lng,
    @Nullable Interval shareInterval) {}
