package io.hexskew.model;

import org.jspecify.annotations.Nullable;

/**
 * Why a window breaches.
 *
 * @param partition the busiest partition
 * @param cell that partition's busiest cell, by its count there
 * @param key the same, where keys are not cells
 */
public record Diagnosis(Cause cause, int partition, @Nullable TopCell cell, @Nullable TopKey key) {}
