package io.hexskew.model;

import org.jspecify.annotations.Nullable;

/**
 * The line that a job writes to {@code done/} when it has published a topic's last window.
 *
 * @param problem why the topic could not be read, or not to the end of its range
 */
public record RunEnd(
    int schema, String topic, long windows, long alerts, @Nullable String problem) {}
