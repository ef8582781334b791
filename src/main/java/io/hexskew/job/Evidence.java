package io.hexskew.job;

import io.hexskew.skew.Summary;
import org.jspecify.annotations.Nullable;

/** What reaches the scoring operator: a summary, or a notice in JSON. Exactly one is set. */
public record Evidence(@Nullable Summary summary, @Nullable String notice) {}
