package io.hexskew.model;

/** The line that a job writes to {@code done/} when it has published a topic's last window. */
public record RunEnd(int schema, String topic, long windows, long alerts) {}
