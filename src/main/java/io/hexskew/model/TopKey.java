package io.hexskew.model;

import org.jspecify.annotations.Nullable;

/**
 * A busy key that holds no cell: its busiest partition, its events and their share of the window.
 *
 * @param key as a person reads it, or its mask; a fingerprint where its text was not kept
 * @param id what stands for the key in a run's {@code cells/}, and unless it is masked, in routing
 *     tables
 * @param shareInterval present where the share is an estimate
 */
public record TopKey(
    String key,
    String id,
    int partition,
    long events,
    double share,
    long bytes,
    @Nullable Interval shareInterval) {}
