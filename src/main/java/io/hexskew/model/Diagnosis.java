package io.hexskew.model;

import org.jspecify.annotations.Nullable;

/**
 * Why a window breaches.
 *
 * @param partition the busiest partition
 * @param cell that partition's busiest cell, by its count there
 */
public record Diagnosis(Cause cause, int partition, @Nullable TopCell cell) {}
