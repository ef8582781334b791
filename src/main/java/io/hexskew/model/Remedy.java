package io.hexskew.model;

import org.jspecify.annotations.Nullable;

/**
 * Why a partition is hot and what ends that. The words hold no key and no measured figure, so they
 * stay true while an incident lasts.
 *
 * @param reason what follows "because"; empty where the cause is unknown
 * @param resolution the finer resolution that the step names, if it names one
 */
public record Remedy(String reason, String step, @Nullable Integer resolution) {}
