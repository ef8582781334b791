package io.hexskew.model;

/** A busy cell: its busiest partition, its events, their share of the window, and its centre. */
public record TopCell(
    String cell, int partition, long events, double share, double lat, double lng) {}
