package io.hexskew.flink.operator;

import io.hexskew.count.WindowSummary;
import org.jspecify.annotations.Nullable;

/** What reaches the scoring operator: a summary, or a notice in JSON. Exactly one is set. */
public record ScorerInput(@Nullable WindowSummary summary, @Nullable String notice) {}
