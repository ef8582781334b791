package io.hexskew.rollout;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.SortedSet;

/**
 * The moves after which the guardrails are judged. All but {@code made} is estimated from a sample.
 *
 * @param made how many of the rollout's moves are in force at its end
 * @param share of the topic's records, those that it moves
 * @param ratio max/mean at its end
 */
public record Stage(
    int made,
    double share,
    double ratio,
    @JsonProperty("givers") SortedSet<Integer> sources,
    @JsonProperty("takers") SortedSet<Integer> targets) {}
